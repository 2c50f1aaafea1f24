// Runs the real binary on small books, and reads what it writes.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const here = fileURLToPath(new URL(".", import.meta.url));
const binary = resolve(process.env.CARGO_MURO ?? join(here, "../../../target/debug/cargo-muro"));

export const book = (name) => readFileSync(join(here, "../books", name));

/** A file name that means something in every format. */
export const HOSTILE_NAME = "<b>`a`|%0A, é]]>.muro";

const scratchRoot = mkdtempSync(join(tmpdir(), "muro-web-"));
process.on("exit", () => rmSync(scratchRoot, { recursive: true }));

const scratch = () => mkdtempSync(join(scratchRoot, "run-"));

export function copyOf(project) {
  const copy = scratch();
  cpSync(project, copy, { recursive: true });
  return copy;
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
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(project, name)), { recursive: true });
    writeFileSync(join(project, name), text);
  }
  return reportIn(project, ...flags);
}

export const ids = (records) => records.map(({ id }) => id);

/** A record's id within its book. */
export const nameOf = ({ id }) => id.split("::").at(-1);

export const linkTo = (run, { id }) => `${run.address}#${encodeURIComponent(id)}`;

/** Four books whose paths, definitions and evidence have long names that differ only at the end. */
export function longNamedReport() {
  const binders = (word) => [..."abcde"].map((name) => `${word} (+${name} : Nat) → `).join("");
  const type = "Nat × Nat × Nat × Nat × Nat";
  const entry = (n) => {
    const name = `reconcile-outstanding-balances-of-the-settlement-window-${n}`;
    const claim = `{${name} 1 1 2 3 4 ≡ ((((1, 1), 2), 3), 4) : ${type}}`;
    const evidence = n % 4 ? `def ${name}-keeps-its-arguments : evidence ${claim} := refl\n` : "";
    return `def ${name} : run ${binders("Π")}${type} :=\n  ${binders("λ")}((((a, b), c), d), e)\n${evidence}\n`;
  };
  const regions = ["north", "south", "east", "west"].map((region, at) => [
    `specs/payments/international-settlement-and-reconciliation-${region}.muro`,
    Array.from({ length: 12 + at }, (_, n) => entry(n)).join(""),
  ]);
  return report(Object.fromEntries(regions));
}
