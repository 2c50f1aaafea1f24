// The run, and what the reader has chosen in it. Views listen for `filter` and `select`.

/** @type {Run} */
const run = JSON.parse(part("run").textContent ?? "");

const events = new EventTarget();

const state = {
  /** The mutants that pass the filters, findings first. @type {Mutant[]} */
  shown: [],
  /** @type {Mutant | undefined} */
  selected: undefined,
};

/** @param {Mutant | undefined} mutant */
function select(mutant) {
  state.selected = mutant;
  events.dispatchEvent(new Event("select"));
}

/** @param {Mutant} mutant */
function kindOf(mutant) {
  return run.kinds[mutant.kind];
}

/** @param {Mutant} mutant */
function fileOf(mutant) {
  return run.definitions[mutant.definition].file;
}

/** @param {Mutant} mutant */
function linkTo(mutant) {
  return `#${encodeURIComponent(mutant.id)}`;
}

/**
 * The text that goes and the text that comes, and the rest of the mutated node's lines.
 * @param {Mutant} mutant
 */
function changeOf(mutant) {
  const { from, to, mutated, shared } = mutant;
  const lines = run.files[fileOf(mutant)].lines.slice(from[0], to[0] + 1);
  const text = lines.join("\n");
  const start = from[1] + shared[0];
  const end = text.length - lines[lines.length - 1].length + to[1] - shared[1];
  const comes = mutated.slice(shared[0], mutated.length - shared[1]);
  return {
    before: text.slice(0, start),
    goes: text.slice(start, end),
    comes,
    after: text.slice(end),
  };
}

/** Mutants by file, then line, then column; at each place the worst comes first. */
const sites = run.files.map(() => /** @type {Map<number, Map<number, Mutant[]>>} */ (new Map()));
for (const mutant of run.mutants.toSorted((a, b) => a.kind - b.kind)) {
  const [line, column] = mutant.from;
  const lines = sites[fileOf(mutant)];
  const columns = lines.get(line) ?? new Map();
  lines.set(line, columns);
  if (!columns.get(column)?.push(mutant)) columns.set(column, [mutant]);
}
