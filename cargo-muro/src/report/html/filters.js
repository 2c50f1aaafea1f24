// Narrows the mutants by outcome, operator, definition and text.

const filters = {
  outcome: query("[name=outcome]", HTMLSelectElement),
  operator: query("[name=operator]", HTMLSelectElement),
  definition: query("[name=definition]", HTMLSelectElement),
  text: query("[name=text]", HTMLInputElement),
};

function showFilters() {
  const { counts, findings } = run.tally;
  filters.outcome.add(new Option(`Findings (${figure(findings)})`, "findings"));
  filters.outcome.add(new Option(`All (${figure(run.mutants.length)})`, ""));
  run.kinds.forEach(({ key, label }, at) => {
    if (counts[at]) filters.outcome.add(new Option(`${label} (${figure(counts[at])})`, key));
  });
  filters.operator.add(new Option("All operators", ""));
  for (const name of [...new Set(run.mutants.map((mutant) => mutant.operator))].sort()) {
    filters.operator.add(new Option(name));
  }
  filters.definition.add(new Option("All definitions", ""));
  run.definitions.forEach(({ name }, at) => filters.definition.add(new Option(name, `${at}`)));
  part("filters").addEventListener("input", applyFilters);
  part("filters").addEventListener("submit", (event) => event.preventDefault());
}

/**
 * Sets the given filters and clears the others.
 * @param {Record<string, string>} values
 */
function setFilters(values) {
  for (const [name, control] of Object.entries(filters)) control.value = values[name] ?? "";
  applyFilters();
}

function applyFilters() {
  const [outcome, operator, definition, text] = Object.values(filters).map(({ value }) => value);
  const sought = text.trim().toLowerCase();
  /** @param {Mutant} mutant */
  const passes = (mutant) =>
    (!outcome ||
      outcome === kindOf(mutant).key ||
      (outcome === "findings" && kindOf(mutant).finding)) &&
    (!operator || operator === mutant.operator) &&
    (!definition || Number(definition) === mutant.definition) &&
    (!sought ||
      `${mutant.id} ${changeOf(mutant).goes} ${mutant.mutated}`.toLowerCase().includes(sought));
  /** @param {Mutant} mutant */
  const rank = (mutant) => (kindOf(mutant).finding ? 0 : 1);
  state.shown = run.mutants.filter(passes).sort((a, b) => rank(a) - rank(b));
  events.dispatchEvent(new Event("filter"));
  select(state.selected && passes(state.selected) ? state.selected : state.shown[0]);
}
