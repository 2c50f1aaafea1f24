// What the page shows, against the records of the same run.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { click, eventually, inBrowsers, press, text, texts, visit } from "./browsers.js";
import { HOSTILE_NAME, book, copyOf, here, ids, linkTo, report, reportIn } from "./support.js";

const clock = report({ "clock.muro": book("clock.muro") });
const fees = report({ "fees.muro": book("fees.muro") });
const hostile = report({ [HOSTILE_NAME]: book("hostile.muro") });
const bank = reportIn(join(here, "../../../examples/bank"), "--operators=classic");
const findings = clock.records.filter(({ finding }) => finding);
const squeezed = (text) => text.replace(/\s+/g, "");
const listed = (page) => texts(page, "#mutant-list .name .fitted");

/** The findings of each suggested line, those of the line that closes the most first. */
const lines = [...new Set(findings.flatMap(({ suggestion }) => suggestion ?? []))]
  .map((line) => ({ line, closes: findings.filter(({ suggestion }) => suggestion === line) }))
  .sort((a, b) => b.closes.length - a.closes.length);

inBrowsers((test) => {
  test("opens on the score and the line that closes the most", async (open) => {
    const page = await open(clock.address);
    const killed = clock.records.filter(({ status }) => status === "KILLED").length;
    const score = Math.floor((1000 * killed) / (killed + findings.length)) / 10;
    assert.equal(await text(page, "#score"), `${score}%`);
    for (const { line, closes } of lines) {
      await eventually(() => text(page, ".primary pre"), line);
      assert.deepEqual(await texts(page, ".mutant-rows .name"), ids(closes));
      await press(page, "j");
    }
    const counts = (await texts(page, "#edit-list .count")).map(Number);
    assert.equal(
      counts.reduce((sum, count) => sum + count),
      findings.length,
    );
  });

  test("each mutant has a link, which shows its change in place", async (open) => {
    const page = await open(clock.address);
    for (const record of clock.records) {
      await visit(page, linkTo(clock, record));
      assert.equal(await text(page, "#detail h2"), record.id);
      assert.equal(await text(page, "[aria-selected=true] .name .fitted"), record.id);
      assert.equal(squeezed((await texts(page, "mark")).join("")), squeezed(record.original));
      const added = squeezed(record.diff.replace(/^\+/gm, ""));
      assert.ok(added.includes(squeezed(await text(page, "#detail .ins"))), record.id);
    }
  });

  test("a survivor shows its witness, and its line is copied", async (open) => {
    const record = findings.find(({ suggestion }) => suggestion && !suggestion.includes("\n"));
    const page = await open(linkTo(clock, record));
    assert.deepEqual(await texts(page, ".witness dd"), Object.values(record.witness));
    await press(page, "c");
    await eventually(() => text(page, ".primary .copy"), "Copied");
    await press(page, "/");
    await page.keyboard.down("Control");
    await press(page, "v");
    await page.keyboard.up("Control");
    await eventually(() => page.$eval("[name=text]", (it) => it.value), record.suggestion);
  });

  test("a killer leads to its line, and a mark to its mutant", async (open) => {
    const record = clock.records.find(({ status }) => status === "KILLED");
    const page = await open(linkTo(clock, record));
    const { name } = record.killed_by[0];
    await click(page, "#detail .chip", name);
    assert.match(await text(page, "#lines .current"), new RegExp(`^def ${name} `));
    const first = Math.min(...findings.map(({ line }) => line));
    const onFirst = findings.filter(({ line }) => line === first);
    const count = await page.$eval(`#lines [data-line="${first}"] i`, (it) => it.dataset.count);
    assert.equal(Number(count), onFirst.length);
    await click(page, "#lines .site.finding");
    assert.ok(ids(onFirst).includes(await text(page, "#detail h2")));
  });

  test("filters narrow the list together, and clear together", async (open) => {
    const page = await open(`${clock.address}#?view=mutants`);
    const { def, operator } = clock.records.findLast(({ status }) => status === "KILLED");
    await page.select("[name=outcome]", "killed");
    await page.select("[name=operator]", operator);
    await page.select("[name=definition]", def);
    const passes = (it) => it.status === "KILLED" && it.def === def && it.operator === operator;
    assert.deepEqual(await listed(page), ids(clock.records.filter(passes)));
    await page.type("[name=text]", "zz");
    await eventually(() => text(page, "#no-match p"), "No mutant passes the filters.");
    await click(page, "#clear a");
    const { length } = clock.records;
    assert.equal(await text(page, "#shown"), `${length} of ${length} mutants`);
  });

  test("idle evidence comes first, and each count leads to its mutants", async (open) => {
    const page = await open(`${clock.address}#?view=evidence`);
    assert.deepEqual(await texts(page, "#work tr:has(.idle) .name"), ["smoke"]);
    assert.equal(await text(page, "#work .name"), "smoke");
    const name = await text(page, "#work tr:has(.needed) .name");
    await click(page, "#work tr:has(.needed) td:nth-child(4) a");
    const kills = clock.records.filter(({ killed_by }) => killed_by.some((by) => by.name === name));
    assert.deepEqual(await listed(page), ids(kills));
  });

  test("shows why a mutant is the same, a broken proof, and a tested axiom", async (open) => {
    const same = fees.records.find(({ same }) => same?.proof);
    const page = await open(linkTo(fees, same));
    assert.ok((await texts(page, "#detail pre")).includes(same.same.proof));
    assert.ok((await text(page, "#detail")).includes(same.same.reason.replaceAll("`", "")));

    const broken = fees.records.find((it) => it.status === "KILLED_BY_ERROR" && it.finding);
    await visit(page, linkTo(fees, broken));
    assert.equal(await text(page, "#detail .badge"), "broken proof");
    assert.ok((await texts(page, "#detail h3")).includes("Proofs that break"));

    await click(page, "#tab-evidence");
    assert.deepEqual(await texts(page, "#work tr:has(.axiom):has(.needed) .name"), ["twice-adds"]);
    assert.deepEqual(await texts(page, "#work tr:has(.idle) .name"), ["rebate-unfolds"]);
  });

  test("a false axiom comes first, with its instance", async (open) => {
    const wrong = "axiom wrong : evidence Π (fee : Nat) → {twice fee ≡ fee : Nat}\n";
    const run = report({ "fees.muro": book("fees.muro") + wrong }, "--only=twice");
    const page = await open(run.address);
    assert.match(await text(page, "#detail h2"), /^fees\.muro:\d+:1: the axiom wrong is false$/);
    assert.match(await text(page, "#detail .notes"), /^wrong 1 claims/);
    assert.match(run.read("junit.xml"), /name="muro" tests="1" failures="1"/);
  });

  test("a run without findings says so, and opens on no discarded mutant", async (open) => {
    const { records, address } = report({ "fees.muro": book("fees.muro") }, "--only=twice");
    assert.ok(records.some(({ status }) => status === "DISCARDED"));
    const page = await open(address);
    assert.equal(await text(page, "main h2"), "No findings");
    await press(page, "2");
    await eventually(() => text(page, "#detail .badge"), "killed");
  });

  test("an oracle's figures are explained, with the mutants that only it kills", async (open) => {
    const caught = bank.records.filter((it) => it.status !== "KILLED" && it.oracles.bank?.killed);
    const page = await open(`${bank.address}#?view=oracles&rows=all`);
    assert.deepEqual(await texts(page, "#oracles section:first-of-type .name"), ids(caught));
    const cards = await texts(page, ".cards li");
    assert.match(cards[1], new RegExp(`^test-spec gap${caught.length} of .*evidence`));
    await click(page, "#oracles .mutant-rows a");
    assert.ok((await text(page, "#detail")).includes(caught[0].oracles.bank.trace));
  });

  test("an oracle that fails on the unchanged book comes first, with its states", async (open) => {
    const project = copyOf(join(here, "../../../examples/bank"));
    const file = join(project, "bank.muro");
    const source = readFileSync(file, "utf8").replace(/^def [\w-]+ : evidence[^]*?:= refl$/gm, "");
    writeFileSync(file, source.replace("(less balance amount) pending", "balance pending"));
    const run = reportIn(project, "--only=pay");
    const [{ headline, trace, step, steps }] = JSON.parse(run.read("books.jsonl")).disagreements;
    const page = await open(run.address);
    assert.equal((await text(page, "#detail h2")).toLowerCase(), headline.replaceAll("`", ""));
    assert.ok((await text(page, "#detail .notes")).includes(trace));
    assert.deepEqual(await texts(page, ".trace .failure dd"), Object.values(steps.at(-1)));
    assert.equal(await text(page, ".trace .failure dt"), `Step ${step}`);
    assert.equal((await texts(page, ".trace dl")).length, steps.length);
    assert.ok(run.read("report.md").includes(steps.at(-1).other));
  });

  test("markup in a book and in its name stays text", async (open) => {
    const page = await open(hostile.address);
    assert.equal(await text(page, "h1"), HOSTILE_NAME);
    assert.ok((await text(page, "#detail h2")).includes(HOSTILE_NAME));
    await visit(page, `${linkTo(hostile, hostile.records[0])}?view=source`);
    const visible = (line) =>
      line.replace(/[\0-\x08\x0b-\x1f]/g, (c) => String.fromCharCode(0x2400 + c.charCodeAt(0)));
    const source = book("hostile.muro").toString().replace("\ufeff", "").trimEnd();
    assert.deepEqual(await texts(page, "#lines .line"), source.split("\r\n").map(visible));
    assert.equal(await text(page, "#lines mark"), hostile.records[0].original);
    await visit(page, `${hostile.address}#<img src=x>?view=mutants&definition=<img src=x>`);
    await press(page, "4", "5");
    assert.equal((await page.$$("script, img")).length, 2);
  });
});

inBrowsers(
  (test) =>
    test("20,000 mutants make no more of a page than a screen needs", async (open) => {
      const binders = (word) => [..."abcde"].map((name) => `${word} (+${name} : Nat) → `).join("");
      const type = "Nat × Nat × Nat × Nat × Nat";
      const entry = (n) =>
        `def f${n} : run ${binders("Π")}${type} :=\n  ${binders("λ")}((((a, b), c), d), e)\n` +
        `def e${n} : evidence {f${n} 1 1 2 3 4 ≡ ((((1, 1), 2), 3), 4) : ${type}} := refl\n`;
      const source = Array.from({ length: 800 }, (_, n) => entry(n)).join("");
      const large = report({ "large.muro": source }, "--operators=classic");
      assert.ok(large.records.length >= 20_000);
      const page = await open(`${large.address}#?view=mutants&outcome=killed`);
      await press(page, "End", "3");
      const last = large.records.findLast(({ status }) => status === "KILLED");
      await eventually(() => text(page, "#detail h2"), last.id);
      assert.ok(await (await page.$("#lines mark")).isIntersectingViewport());
      await press(page, "1", "4", "5");
      assert.ok((await page.evaluate(() => document.querySelectorAll("*").length)) < 20_000);
    }),
  ["chromium"],
);
