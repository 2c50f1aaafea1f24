// The page on a phone and on a desktop, on a run of several books with long names.

import assert from "node:assert/strict";

import axe from "axe-core";

import { DESKTOP, PHONE, back, click, eventually, focused, inBrowsers } from "./browsers.js";
import { press, text, texts, visit } from "./browsers.js";
import { book, linkTo, longNamedReport, nameOf, report } from "./support.js";

const run = longNamedReport();
const varied = report({ "fees.muro": book("fees.muro"), "clock.muro": book("clock.muro") });
const findings = run.records.filter(({ finding }) => finding);

/** An address for each kind of screen. */
function screens(run, records) {
  const views = ["mutants", "source", "scores", "evidence"].map((view) => `#?view=${view}`);
  const details = records.map((record) => linkTo(run, record));
  const others = [...views, "#?edit=2"].map((hash) => run.address + hash);
  return [...others, ...details, `${details[0]}?view=source`, `${run.address}#`];
}

/** What scrolls sideways, though only source text should. */
const overflowing = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("html, header, #tabs, .scroll:not(#lines), td")]
      .filter((it) => it.scrollWidth > it.clientWidth + 1)
      .map((it) => it.id || it.tagName),
  );

/** Whether the end of each name in a list is within its row. */
const endsAreShown = (page) =>
  page.evaluate(() =>
    [...document.querySelectorAll("[role=option] .fitted")].every((name) => {
      const end = name.lastElementChild;
      const fits = end.getBoundingClientRect().right <= name.getBoundingClientRect().right + 1;
      return fits && end.scrollWidth <= end.clientWidth + 1 && end.textContent.length > 10;
    }),
  );

const inView = async (page, selector) =>
  (await page.$(selector)).isIntersectingViewport({ threshold: 0.99 });

inBrowsers((test) => {
  for (const viewport of [PHONE, DESKTOP]) {
    test(`at ${viewport.width} px, every screen fits and names keep their ends`, async (open) => {
      const page = await open(run.address, viewport);
      assert.ok(await inView(page, "#edit-list-0"));
      assert.ok(await endsAreShown(page));
      for (const address of screens(run, [findings[0]])) {
        await visit(page, address);
        assert.deepEqual(await overflowing(page), [], address);
      }
      await click(page, "#tab-mutants");
      assert.ok((await texts(page, "#mutant-list .fitted")).length > 10);
      assert.ok(await endsAreShown(page));
    });
  }

  test("at 1280 px, the first edit can be copied without scrolling", async (open) => {
    assert.ok(await inView(await open(run.address), ".primary .copy"));
  });

  test("on a phone, a tap opens the details in the list's place, and Back returns", async (open) => {
    const page = await open(`${run.address}#?view=mutants`, PHONE);
    assert.deepEqual(await texts(page, "#detail"), []);
    await click(page, "#mutant-list-12");
    assert.equal(await text(page, "#detail h2"), nameOf(findings[12]));
    assert.ok(await inView(page, "#detail h2"));
    assert.deepEqual([await texts(page, "#mutant-list"), await focused(page)], [[], "detail"]);
    await back(page);
    assert.ok(await inView(page, "#mutant-list-12"));
    assert.equal(await focused(page), "mutant-list");

    await click(page, "#tab-edits");
    await click(page, "#edit-list-0");
    assert.ok(await inView(page, ".primary .copy"));
    await click(page, ".back");
    assert.deepEqual(await texts(page, "#detail"), []);
    await page.setViewport(DESKTOP);
    await eventually(async () => (await texts(page, "#edit-list, #detail")).length, 2);
  });

  test("follows the system's theme until it is switched", async (open) => {
    const page = await open(varied.address);
    const isDark = () =>
      page.evaluate(() => getComputedStyle(document.body).backgroundColor.match(/\d+/) < 128);
    assert.ok(await isDark());
    await click(page, "#theme");
    await eventually(isDark, false);
  });
});

inBrowsers(
  (test) =>
    test("every screen meets WCAG AA, contrast included, in both themes", async (open) => {
      const page = await open(varied.address);
      await page.evaluate(axe.source);
      const ofEachStanding = new Map(varied.records.map((record) => [record.standing, record]));
      const faults = async () => {
        const { violations } = await axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21aa"] });
        return violations.flatMap(({ nodes }) => nodes.map((it) => it.html + it.failureSummary));
      };
      for (const theme of ["dark", "light"]) {
        for (const address of screens(varied, [...ofEachStanding.values()])) {
          await visit(page, address);
          assert.deepEqual(await page.evaluate(faults), [], `${theme} ${address}`);
        }
        await press(page, "t");
      }
    }),
  ["chromium"],
);
