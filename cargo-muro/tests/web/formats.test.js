// The other formats, read by the programs that they are for.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import Ajv from "ajv";
import addFormats from "ajv-formats";
import markdown from "markdown-it";
import { schema } from "mutation-testing-report-schema";

import { inBrowsers, text, texts } from "./browsers.js";
import { HOSTILE_NAME, book, here, report } from "./support.js";

const HOSTILE_STRING = '"</script><b>]]>%0A```😀"';
const clock = report({ "clock.muro": book("clock.muro") });
const hostile = report({ [HOSTILE_NAME]: book("hostile.muro") }, "--operators=all");
const both = report({ "clock.muro": book("clock.muro"), [HOSTILE_NAME]: book("hostile.muro") });

async function viewer(open, run) {
  const page = await open("about:blank");
  await page.addScriptTag({
    path: join(here, "node_modules/mutation-testing-elements/dist/mutation-test-elements.js"),
  });
  await page.evaluate((json) => {
    const app = document.body.appendChild(document.createElement("mutation-test-report-app"));
    app.report = JSON.parse(json);
  }, run.read("stryker.json"));
  return page;
}

test("stryker.json follows the schema", () => {
  const validate = addFormats(new Ajv()).compile(schema);
  for (const run of [clock, hostile, both]) {
    assert.ok(validate(JSON.parse(run.read("stryker.json"))), JSON.stringify(validate.errors));
  }
});

function readers(test) {
  test("Stryker's viewer gives our score", async (open) => {
    const page = await viewer(open, clock);
    const ours = Number(clock.read("report.md").match(/score ([\d.]+)%/)[1]);
    const row = await page.waitForSelector("pierce/tbody tr");
    const theirs = Number((await row.evaluate((it) => it.textContent)).match(/\d+\.\d\d/)[0]);
    assert.ok(Math.abs(ours - theirs) <= 0.1, `${ours} and ${theirs}`);
  });

  test("Stryker's viewer marks the replaced text, after wide characters too", async (open) => {
    // The viewer cannot open a file whose name holds a percent escape.
    const run = report({ "é b.muro": book("hostile.muro") }, "--operators=all");
    const page = await viewer(open, run);
    await page.locator("pierce/tbody a").click();
    await page.waitForSelector("pierce/span.mutant");
    const marks = await page.$$eval("pierce/span.mutant", (spans) =>
      spans.map((span) => [decodeURIComponent(span.dataset.mutantId), span.textContent]),
    );
    for (const { id, original } of run.records) {
      assert.equal(
        marks
          .filter(([marked]) => marked === id)
          .map(([, text]) => text)
          .join(""),
        original,
      );
    }
  });

  test("a browser's XML parser reads junit.xml, and finds the book's text", async (open) => {
    const page = await open("about:blank");
    const cases = await page.evaluate((xml) => {
      const found = new DOMParser()
        .parseFromString(xml, "text/xml")
        .querySelectorAll("testcase, parsererror");
      return [...found].map((it) => ({
        name: it.getAttribute("name"),
        file: it.getAttribute("file"),
        text: it.textContent,
      }));
    }, hostile.read("junit.xml"));
    assert.deepEqual(
      cases.map(({ name }) => name),
      hostile.records.map(({ id }) => id),
    );
    assert.equal(cases[0].file, HOSTILE_NAME);
    assert.ok(cases[0].text.includes(HOSTILE_STRING));
  });

  test("rendered, report.md shows markup as text", async (open) => {
    const page = await open("about:blank");
    for (const run of [hostile, both]) {
      await page.setContent(markdown({ html: true }).render(run.read("report.md")));
      assert.equal((await page.$$("b, script, a, img")).length, 0);
      assert.ok((await text(page, "h2")).includes(HOSTILE_NAME));
      assert.ok((await texts(page, "h3 code")).includes(HOSTILE_NAME));
      assert.ok((await texts(page, "pre")).some((text) => text.includes(HOSTILE_STRING)));
      const scores = await texts(page, "td:last-child");
      assert.ok(scores.length > 0 && scores.every((score) => /%$/.test(score)), `${scores}`);
    }
  });
}

inBrowsers(readers, ["chromium"]);
