import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { HOSTILE_NAME, book, here, open, report, reportIn } from "./support.js";

const clock = report({ "clock.muro": book("clock.muro") });
const findings = clock.records.filter(({ status }) => ["SURVIVED", "NO_COVERAGE"].includes(status));
const ids = (records) => records.map(({ id }) => id);
const listed = (page) => page.locator("[role=option] b").allTextContents();
const selected = (page) => page.textContent("#detail h2 a");
const linkTo = (run, { id }) => `${run.address}#${encodeURIComponent(id)}`;

test("opens on the score and the findings", async (t) => {
  const page = await open(t, clock.address);
  const killed = clock.records.filter(({ outcome }) => outcome === "killed").length;
  const score = Math.floor((1000 * killed) / (killed + findings.length)) / 10;
  assert.equal(await page.textContent("#score"), `${score}%`);
  assert.deepEqual(await listed(page), ids(findings));
  assert.equal(await selected(page), findings[0].id);
});

test("each mutant has a link, which shows its change in place", async (t) => {
  const page = await open(t, linkTo(clock, clock.records.at(-1)));
  assert.equal(await selected(page), clock.records.at(-1).id);
  const squeezed = (text) => text.replace(/\s+/g, "");
  for (const record of clock.records) {
    await page.goto(linkTo(clock, record));
    await page.getByRole("heading").getByText(record.id, { exact: true }).waitFor();
    const marked = await page.locator("#source mark").allTextContents();
    assert.equal(squeezed(marked.join("")), squeezed(record.original));
    assert.ok(squeezed(record.mutated).includes(squeezed(await page.textContent("#detail ins"))));
    assert.ok(
      squeezed(record.diff.replace(/^\+/gm, "")).includes(
        squeezed(await page.textContent("#detail .ins")),
      ),
    );
  }
});

test("a survivor shows its witness, and its suggestion is copied", async (t) => {
  const record = findings.find(({ suggestion }) => suggestion);
  const page = await open(t, linkTo(clock, record));
  assert.deepEqual(
    await page.locator(".witness dd").allTextContents(),
    Object.values(record.witness),
  );
  await page.keyboard.press("c");
  await page.getByText("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), record.suggestion);
});

test("a killer leads to its line", async (t) => {
  const record = clock.records.find(({ status }) => status === "KILLED");
  const page = await open(t, linkTo(clock, record));
  const { name } = record.killed_by[0];
  await page.locator("#detail").getByRole("button", { name, exact: true }).click();
  assert.match(
    await page.locator(".line.current").last().textContent(),
    new RegExp(`^def ${name} `),
  );
});

test("filters narrow the list together", async (t) => {
  const page = await open(t, clock.address);
  const { def, operator } = clock.records.findLast(({ status }) => status === "KILLED");
  await page.selectOption("[name=outcome]", "killed");
  await page.selectOption("[name=operator]", operator);
  await page.selectOption("[name=definition]", { label: def });
  const passing = clock.records.filter(
    (it) => it.status === "KILLED" && it.def === def && it.operator === operator,
  );
  assert.deepEqual(await listed(page), ids(passing));
  await page.fill("[name=text]", "no such text");
  assert.deepEqual(await listed(page), []);
});

test("the keyboard moves the selection and the address", async (t) => {
  const page = await open(t, clock.address);
  for (const [key, record] of [
    ["j", findings[1]],
    ["ArrowUp", findings[0]],
    ["End", findings.at(-1)],
  ]) {
    await page.keyboard.press(key);
    assert.equal(await selected(page), record.id);
    assert.equal(page.url(), linkTo(clock, record));
  }
  await page.keyboard.press("/");
  await page.keyboard.type("jk");
  assert.equal(await page.inputValue("[name=text]"), "jk");
});

test("a mark in the source selects a mutant there", async (t) => {
  const page = await open(t, clock.address);
  const last = findings.at(-1);
  await page.locator(`[data-line="${last.line}"] .site.passing`).last().click();
  const chosen = await selected(page);
  assert.equal(findings.find(({ id }) => id === chosen).line, last.line);
});

test("the matrix draws what each piece of evidence kills", async (t) => {
  const page = await open(t, clock.address);
  await page.getByRole("tab", { name: "Reach and kills" }).click();
  const { name } = clock.records.find(({ status }) => status === "KILLED").killed_by[0];
  const row = page.locator("#matrix .evidence", {
    has: page.getByRole("button", { name, exact: true }),
  });
  const kills = clock.records.filter(({ killed_by }) => killed_by.some((by) => by.name === name));
  const drawn = await row.locator(".kill").evaluateAll((cells) => cells.map((cell) => cell.title));
  assert.deepEqual(drawn.sort(), ids(kills).sort());
});

test("a definition leads to its mutants", async (t) => {
  const page = await open(t, clock.address);
  await page.keyboard.press("2");
  await page
    .locator("#definitions")
    .getByRole("button", { name: findings[0].def, exact: true })
    .click();
  const own = clock.records.filter(({ def }) => def === findings[0].def);
  assert.deepEqual((await listed(page)).sort(), ids(own).sort());
});

test("an oracle's figures are shown, with the mutants that only it kills", async (t) => {
  const folder = join(here, "../../../examples/bank");
  const bank = reportIn(folder, "--operators=classic");
  const caught = bank.records.filter(
    ({ outcome, oracles }) => outcome === "surviving" && oracles.bank.killed,
  );
  const page = await open(t, bank.address);
  await page.getByRole("tab", { name: "Oracles" }).click();
  assert.deepEqual(await page.locator("#oracles .chip").allTextContents(), ids(caught));
  assert.match(
    await page.locator(".cards div", { hasText: "gap" }).textContent(),
    new RegExp(`^${caught.length} of`),
  );
  await page.locator("#oracles .chip").last().click();
  await page.locator("#detail").getByText(caught.at(-1).oracles.bank.trace).waitFor();
  assert.ok(bank.read("report.md").includes(`test-spec gap: ${caught.length} of`));
});

test("follows the system's theme until it is switched", async (t) => {
  const page = await open(t, clock.address, { colorScheme: "dark" });
  const brightness = () =>
    page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
  assert.ok((await brightness()) < 64);
  await page.click("#theme");
  assert.ok((await brightness()) > 192);
});

test("markup in a book and in its name stays text", async (t) => {
  const hostile = report({ [HOSTILE_NAME]: book("hostile.muro") });
  const page = await open(t, hostile.address);
  assert.equal(await page.textContent("h1"), HOSTILE_NAME);
  const lines = await page.locator("#source .line").allTextContents();
  const visible = (text) =>
    text.replace(/[\0-\x08\x0b-\x1f]/g, (c) => String.fromCharCode(0x2400 + c.charCodeAt(0)));
  assert.deepEqual(
    lines,
    book("hostile.muro").toString().replace("\ufeff", "").trimEnd().split("\r\n").map(visible),
  );
  assert.equal(await page.textContent("#source mark"), hostile.records[0].original);
  assert.equal(await page.locator("script").count(), 2);
});

test("20,000 mutants make no more of a page than a screen needs", async (t) => {
  const binders = (word) => [..."abcde"].map((name) => `${word} (+${name} : Nat) → `).join("");
  const entry = (n) =>
    `def f${n} : run ${binders("Π")}Nat × Nat × Nat × Nat × Nat :=\n  ${binders("λ")}((((a, b), c), d), e)\n` +
    `def e${n} : evidence {f${n} 1 1 2 3 4 ≡ ((((1, 1), 2), 3), 4) : Nat × Nat × Nat × Nat × Nat} := refl\n`;
  const large = report({ "large.muro": Array.from({ length: 800 }, (_, n) => entry(n)).join("") });
  assert.ok(large.records.length >= 20_000);
  const page = await open(t, large.address);
  await page.selectOption("[name=outcome]", "killed");
  await page.keyboard.press("End");
  assert.equal(
    await selected(page),
    large.records.findLast(({ status }) => status === "KILLED").id,
  );
  assert.ok(
    await page
      .locator("#source mark")
      .evaluate((mark) => mark.getBoundingClientRect().bottom < innerHeight),
  );
  for (const tab of "23") await page.keyboard.press(tab);
  assert.ok((await page.locator("*").count()) < 20_000);
});
