// The list of the mutants that pass the filters.

const mutantList = new Listbox(part("mutant-list"), hasSeveralBooks ? 74 : 56, mutantRow, toMutant);

/** The list is worked out again only when a filter has changed. */
let listed = { filters: "", mutants: listOrder };

function drawMutants() {
  const filters = JSON.stringify(FILTERS.map((name) => route[name]));
  if (filters !== listed.filters) listed = { filters, mutants: passing(route) };
  const { mutants } = listed;
  drawFilters();
  fill(part("shown"), [filters], () => [
    `${figure(mutants.length)} of ${counted(listOrder.length, "mutant")}`,
    route.killer && make("span", {}, " killed by ", make("code", {}, route.killer)),
    route.reacher && make("span", {}, " reached by ", make("code", {}, route.reacher)),
  ]);
  fill(part("clear"), [filters], () => [
    activeFilters(route).length > 0 && link(LIFTED, { class: "link" }, "Clear filters"),
  ]);
  part("no-match").hidden = mutants.length > 0;
  if (!mutants.length) fill(part("no-match"), [filters], noMatch);
  const selected = route.id ? mutantsById.get(route.id) : narrow.matches ? undefined : mutants[0];
  mutantList.show(mutants, selected);
  return detailOf(selected);
}

function noMatch() {
  const others = passing({ ...route, outcome: "all" }).length;
  const offer = `Show ${counted(others, "mutant")} with other outcomes`;
  return [
    make("p", {}, "No mutant passes the filters."),
    others > 0 && link({ outcome: "all" }, { class: "link" }, offer),
  ];
}

/** @param {Mutant} mutant */
function mutantRow(mutant) {
  const kind = kindOf(mutant);
  const label = make("small", { class: `label ${kind.key}` }, kind.label);
  return [
    make("div", { class: "name" }, dot(kind), fitted(mutant.name), label),
    briefChange(mutant),
    hasSeveralBooks && fitted(bookOf(mutant).path, "quiet"),
  ];
}
