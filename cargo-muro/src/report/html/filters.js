// Narrows the mutants, and keeps the controls in step with the route.

/** @typedef {keyof typeof NO_FILTERS} Filter */

/** The filters that let every mutant pass. */
const LIFTED = { ...NO_FILTERS, outcome: "all" };
const FILTERS = /** @type {Filter[]} */ (Object.keys(NO_FILTERS));

/** @type {Record<Filter, (mutant: Mutant, value: string) => boolean>} */
const PASSES = {
  outcome: (mutant, key) => (key === "findings" ? mutant.finding : key === kindOf(mutant).key),
  operator: (mutant, name) => mutant.operator === name,
  book: (mutant, path) => bookOf(mutant).path === path,
  definition: (mutant, key) => definitionOf(mutant).key === key,
  killer: (mutant, key) => mutant.killers.some((at) => run.entries[at].key === key),
  reacher: (mutant, key) =>
    kindOf(mutant).viable && mutant.reachers.some((at) => run.entries[at].key === key),
  text: (mutant, text) =>
    `${mutant.id} ${changeOf(mutant).goes} ${mutant.mutated}`
      .toLowerCase()
      .includes(text.trim().toLowerCase()),
};

/**
 * @param {Route} route
 * @param {Filter} name
 */
function filterValue(route, name) {
  return route[name] || (name === "outcome" ? (run.tally.findings ? "findings" : "all") : "");
}

/** @param {Route} route */
function activeFilters(route) {
  return FILTERS.filter((name) => filterValue(route, name) !== LIFTED[name]);
}

/**
 * @param {Mutant} mutant
 * @param {Route} route
 */
function filtersAgainst(mutant, route) {
  return activeFilters(route).filter((name) => !PASSES[name](mutant, filterValue(route, name)));
}

/** @param {Route} route */
function passing(route) {
  return activeFilters(route).reduce((mutants, name) => {
    const value = filterValue(route, name);
    return mutants.filter((mutant) => PASSES[name](mutant, value));
  }, listOrder);
}

const searchField = query("[name=text]", HTMLInputElement);

function listenToFilters() {
  part("filters").addEventListener("submit", (event) => event.preventDefault());
  part("filters").addEventListener("input", ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    const change = { [name]: value, ...(name === "book" && { definition: "" }) };
    const selected = mutantsById.get(route.id);
    const stays = selected && !filtersAgainst(selected, { ...route, ...change }).length;
    go({ ...change, id: stays ? route.id : "" }, { replace: name === "text" && !!route.text });
  });
}

function drawFilters() {
  if (searchField.value !== route.text) searchField.value = route.text;
  drawSelect("outcome", () => [
    ...(run.tally.findings ? [new Option("Findings", "findings")] : []),
    new Option("All outcomes", "all"),
    ...presentKinds().map(({ key, label }) => new Option(label, key)),
  ]);
  drawSelect("operator", () => [
    new Option("All operators", ""),
    ...[...new Set(run.mutants.map(({ operator }) => operator))].sort().map((it) => new Option(it)),
  ]);
  drawSelect("book", () => [
    new Option("All books", ""),
    ...run.books.map(({ path }) => new Option(path, path)),
  ]).hidden = !hasSeveralBooks && !route.book;
  drawSelect("definition", () => [new Option("All definitions", ""), ...definitionGroups()]);
}

function definitionGroups() {
  const byBook = Map.groupBy(
    run.definitions.filter(({ shown }) => shown),
    ({ book }) => run.books[book].path,
  );
  const offered = [...byBook].filter(([path]) => !route.book || path === route.book);
  return offered.map(([label, definitions]) => {
    const options = definitions.map(({ name, key }) => new Option(name, key));
    return make("optgroup", { label }, options);
  });
}

/**
 * @param {Filter} name
 * @param {() => HTMLElement[]} options
 */
function drawSelect(name, options) {
  const select = query(`[name=${name}]`, HTMLSelectElement);
  const value = filterValue(route, name);
  fill(select, [route.book], options);
  // A link from another run may name what this one lacks. The control still shows what it filters by.
  if (![...select.options].some((it) => it.value === value)) select.add(new Option(value, value));
  select.value = value;
  select.classList.toggle("active", value !== LIFTED[name]);
  return select;
}
