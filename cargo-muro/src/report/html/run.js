// The run, and the ways in which the views look things up in it.

/** @type {Run} */
const run = JSON.parse(part("run").textContent ?? "");

const hasSeveralBooks = run.books.length > 1;

const mutantsById = new Map(run.mutants.map((mutant) => [mutant.id, mutant]));

/** For each entry, the first at its place: books that import one file all list its entries. */
const firstEntries = run.entries.map((_, at) => at);
const entriesByPlace = Map.groupBy(run.entries.keys(), (at) => {
  const { name, file, line } = run.entries[at];
  return `${name} ${file} ${line}`;
});
for (const alike of entriesByPlace.values()) for (const at of alike) firstEntries[at] = alike[0];

// A change that several books share is one mutant, with the judges of them all.
for (const mutant of run.mutants) {
  const first = mutantsById.get(mutant.duplicateOf ?? mutant.id) ?? mutant;
  mutantsById.set(mutant.id, first);
  for (const role of /** @type {const} */ (["killers", "broken", "reachers"])) {
    first[role] = [...new Set([...first[role], ...mutant[role]].map((at) => firstEntries[at]))];
  }
}

/** Findings first and discarded mutants last; otherwise in book order. */
const listOrder = run.mutants.filter((it) => !it.duplicateOf).sort((a, b) => rank(a) - rank(b));

/** The mutants that start on each line of each file, the worst first. */
const mutantsByLine = run.files.map(() => /** @type {Map<number, Mutant[]>} */ (new Map()));
for (const mutant of listOrder.toSorted((a, b) => rank(a) - rank(b) || a.kind - b.kind)) {
  const lines = mutantsByLine[mutant.file];
  if (!lines.get(mutant.from[0])?.push(mutant)) lines.set(mutant.from[0], [mutant]);
}

/** The index of the edit that closes each finding. */
const editOf = new Map(
  run.edits.flatMap((edit, index) => edit.mutants.map((at) => [run.mutants[at], index])),
);

/** @param {Mutant} mutant */
function rank(mutant) {
  const { viable, key } = kindOf(mutant);
  return mutant.finding ? 0 : viable ? 1 : key === "discarded" ? 3 : 2;
}

/** @param {Mutant} mutant */
function kindOf(mutant) {
  return run.kinds[mutant.kind];
}

/** @param {Mutant} mutant */
function definitionOf(mutant) {
  return run.definitions[mutant.definition];
}

/** @param {Mutant} mutant */
function bookOf(mutant) {
  return run.books[definitionOf(mutant).book];
}
