// History and the keyboard, on a run of several books.

import assert from "node:assert/strict";

import { back, click, eventually, focused, forward, inBrowsers } from "./browsers.js";
import { press, text, texts, visit } from "./browsers.js";
import { linkTo, longNamedReport, nameOf } from "./support.js";

const run = longNamedReport();
const findings = run.records.filter(({ finding }) => finding);
const killed = run.records.findLast(({ status }) => status === "KILLED");
const mutants = `${run.address}#?view=mutants`;
const shown = (count) =>
  `${count.toLocaleString("en")} of ${run.records.length.toLocaleString("en")} mutants`;

const filters = (page) => page.$$eval("#filters > *", (all) => all.map(({ value }) => value));

/** All that the reader has chosen, as the page shows it. */
const state = async (page) => ({
  tab: await text(page, "[aria-current]"),
  filters: await texts(page, "#filters").then(({ length }) => length && filters(page)),
  shown: await text(page, "#shown"),
  row: await text(page, "[aria-selected=true]"),
  detail: await text(page, "#detail article"),
});

inBrowsers((test) => {
  test("Back and Forward retrace every step, and a reload keeps it", async (open) => {
    const page = await open(run.address);
    const steps = [
      () => click(page, "#edit-list-1"),
      () => click(page, ".mutant-rows a"),
      () => page.select("[name=book]", killed.book),
      () => page.select("[name=outcome]", "killed"),
      () => click(page, "#mutant-list-2"),
      () => click(page, "#tab-source"),
      () => click(page, "#tab-scores"),
      () => click(page, "#definitions .name"),
    ];
    const states = [await state(page)];
    for (const step of steps) {
      await step();
      states.push(await state(page));
      assert.notDeepEqual(states.at(-1), states.at(-2));
    }
    for (const earlier of states.slice(0, -1).reverse()) {
      await back(page);
      assert.deepEqual(await state(page), earlier);
    }
    for (const later of states.slice(1, 6)) {
      await forward(page);
      assert.deepEqual(await state(page), later);
    }
    await page.reload();
    assert.deepEqual(await state(page), states[5]);
  });

  test("typing a search and moving by key are one step each", async (open) => {
    const page = await open(mutants);
    const start = await state(page);
    await press(page, "/", ..."w-11", "Enter");
    const matching = findings.filter(({ id }) => id.includes("w-11"));
    await eventually(() => text(page, "#shown"), shown(matching.length));
    await press(page, "j", "j");
    await eventually(() => text(page, "#detail h2"), nameOf(matching[2]));
    await back(page);
    assert.deepEqual(await state(page), start);
  });

  test("a link lifts only the filters that would hide its mutant", async (open) => {
    const page = await open(`${linkTo(run, killed)}?book=${killed.book}&text=nothing`);
    assert.deepEqual(await filters(page), ["", "all", "", killed.book, ""]);
    assert.equal(await text(page, "[aria-selected=true] .name .fitted"), nameOf(killed));
    assert.ok(await (await page.$("[aria-selected=true]")).isIntersectingViewport());
  });

  test("a link to what the run lacks says so", async (open) => {
    const page = await open(linkTo(run, { id: "gone#1" }));
    assert.equal(await text(page, "#detail h2"), "This report has no mutant gone#1");
    assert.deepEqual(await texts(page, "[aria-selected=true]"), []);
    await visit(page, `${run.address}#?edit=9999`);
    assert.equal(await text(page, "#detail h2"), "This report has no edit 9999");
    await visit(page, `${mutants}&definition=gone`);
    assert.deepEqual([(await filters(page))[4], await text(page, "#shown")], ["gone", shown(0)]);
    await visit(page, `${run.address}#%E0?view=nowhere&sort=%`);
    assert.match(await text(page, "#detail h2"), /^This report has no mutant/);
  });

  test("keys move the selection and the address, and the details start at their top", async (open) => {
    const page = await open(mutants, { width: 1280, height: 500 });
    const moves = { j: 1, ArrowUp: 0, PageDown: 10, End: findings.length - 1, Home: 0 };
    for (const [key, index] of Object.entries(moves)) {
      assert.ok(await page.$eval("#detail", (it) => (it.scrollTop = 200) && it.scrollTop > 0));
      await press(page, key);
      const address = () => page.evaluate(() => location.href);
      await eventually(address, linkTo(run, findings[index]));
      assert.equal(await text(page, "#detail h2"), nameOf(findings[index]));
      assert.equal(await page.$eval("#detail", (it) => it.scrollTop), 0);
      assert.equal(await focused(page), "mutant-list");
    }
    await press(page, "Enter");
    await eventually(() => focused(page), "detail");
    await press(page, "Escape");
    await eventually(() => focused(page), "mutant-list");
  });

  test("shortcuts leave a focused drop-down alone, and are text in the search", async (open) => {
    const page = await open(mutants);
    const before = await filters(page);
    await page.focus("[name=outcome]");
    // `k` begins "killed".
    await press(page, "j", "j", "k", "c");
    await eventually(() => text(page, "#detail h2"), nameOf(findings[1]));
    assert.deepEqual([await filters(page), await focused(page)], [before, "outcome"]);
    await press(page, "/", "j", "k", "x");
    await eventually(async () => (await filters(page))[0], "jkx");
    await page.focus("[name=operator]");
    await press(page, "x");
    await eventually(() => filters(page), ["", "all", "", "", ""]);
  });

  test("columns sort both ways from the keyboard, and keep the focus", async (open) => {
    const page = await open(`${run.address}#?view=scores`);
    const books = [...new Set(run.records.map(({ book }) => book))];
    const sizes = books.map((book) => run.records.filter((it) => it.book === book).length);
    const column = async () => (await texts(page, "#books td:nth-child(2)")).map(Number);
    await page.focus("#books-by-mutants");
    for (const sign of [-1, 1]) {
      await press(page, "Enter");
      await eventually(
        column,
        sizes.toSorted((a, b) => sign * (a - b)),
      );
      assert.equal(await focused(page), "books-by-mutants");
    }
  });

  test("choosing a definition keeps to its findings", async (open) => {
    const page = await open(`${run.address}#?view=scores&sort=-name`);
    const [name, book] = await texts(page, "#definitions tr:first-child td:first-child > *");
    await click(page, "#definitions .name");
    const own = findings.filter((it) => it.def === name && it.book === book);
    assert.deepEqual(await texts(page, "#mutant-list .name .fitted"), own.map(nameOf));
    assert.equal(await focused(page), "mutant-list");
  });

  test("Tab passes a long list in one stop", async (open) => {
    const page = await open(mutants);
    await page.focus("[name=definition]");
    await press(page, "Tab", "Tab");
    await eventually(() => focused(page), "mutant-list");
    await press(page, "Tab");
    await eventually(() => focused(page), "detail");
  });
});
