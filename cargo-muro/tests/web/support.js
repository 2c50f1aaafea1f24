// Runs the real binary on small books, and opens what it writes in Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

export const here = fileURLToPath(new URL(".", import.meta.url));
const binary = resolve(process.env.CARGO_MURO ?? join(here, "../../../target/debug/cargo-muro"));

export const book = (name) => readFileSync(join(here, "../books", name));

/** A file name that means something in every format. */
export const HOSTILE_NAME = "<b>`a`|%0A, é]]>.muro";

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "muro-web-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}

/** Judges a project, and gives readers of what `report` wrote. */
export function reportIn(project, ...flags) {
  const out = scratch();
  const words = ["report", "--out", out, "--format=html,stryker,junit,markdown", ...flags];
  const done = spawnSync(binary, words, { cwd: project, stdio: ["ignore", "ignore", "pipe"] });
  assert.ok([0, 1].includes(done.status), `${done.error ?? done.stderr}`);
  const read = (name) => readFileSync(join(out, name), "utf8");
  const records = read("results.jsonl")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return { read, records, address: pathToFileURL(join(out, "report.html")).href };
}

/** The same, for a new project with these files. */
export function report(files, ...flags) {
  const project = scratch();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(project, name), text);
  return reportIn(project, ...flags);
}

const folders = process.env.PATH.split(delimiter);
const installed = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => folders.map((folder) => join(folder, name)))
  .find(existsSync);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? installed });
after(() => browser.close());

/** A page that fails its test on an error, or on a request for anything but its own file. */
export async function open(test, address, options = {}) {
  const viewport = { width: 1440, height: 900 };
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await browser.newPage({ viewport, permissions, offline: true, ...options });
  page.setDefaultTimeout(15_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || faults.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return page;
}
