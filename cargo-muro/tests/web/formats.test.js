// The other formats, read by the programs that they are for.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import Ajv from "ajv";
import addFormats from "ajv-formats";
import markdown from "markdown-it";
import { schema } from "mutation-testing-report-schema";

import { HOSTILE_NAME, book, here, open, report } from "./support.js";

const HOSTILE_STRING = '"</script><b>]]>%0A```😀"';
const clock = report({ "clock.muro": book("clock.muro") });
const hostile = report({ [HOSTILE_NAME]: book("hostile.muro") }, "--operators=all");
const both = report({ "clock.muro": book("clock.muro"), [HOSTILE_NAME]: book("hostile.muro") });

async function viewer(t, run) {
  const page = await open(t, "about:blank");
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

test("Stryker's viewer gives our score", async (t) => {
  const page = await viewer(t, clock);
  const ours = Number(clock.read("report.md").match(/score ([\d.]+)%/)[1]);
  const theirs = Number(
    (await page.locator("tbody tr").first().textContent()).match(/\d+\.\d\d/)[0],
  );
  assert.ok(Math.abs(ours - theirs) <= 0.1, `${ours} and ${theirs}`);
});

test("Stryker's viewer marks the replaced text, after wide characters too", async (t) => {
  // The viewer cannot open a file whose name holds a percent escape.
  const run = report({ "é b.muro": book("hostile.muro") }, "--operators=all");
  const page = await viewer(t, run);
  await page.locator("tbody a").click();
  await page.locator("mte-file code").waitFor();
  const marks = await page
    .locator("span.mutant")
    .evaluateAll((spans) =>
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

test("a browser's XML parser reads junit.xml, and finds the book's text", async (t) => {
  const page = await open(t, "about:blank");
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

test("rendered, report.md shows markup as text", async (t) => {
  const page = await open(t, "about:blank");
  for (const run of [hostile, both]) {
    await page.setContent(markdown({ html: true }).render(run.read("report.md")));
    assert.equal(await page.locator("b, script, a, img").count(), 0);
    assert.ok((await page.textContent("h2")).includes(HOSTILE_NAME));
    assert.ok(
      (await page.locator("pre").allTextContents()).some((text) => text.includes(HOSTILE_STRING)),
    );
    const scores = await page.locator("td:last-child").allTextContents();
    assert.ok(scores.length > 0 && scores.every((score) => /%$/.test(score)), `${scores}`);
  }
});
