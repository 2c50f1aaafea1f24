// All that the reader has chosen is in the address, as `#ID?view=…&outcome=…`. The page is drawn
// from that alone, so Back, a reload and a shared link all show what the address says.

const NO_FILTERS = {
  outcome: "",
  operator: "",
  book: "",
  definition: "",
  killer: "",
  reacher: "",
  text: "",
};
const NO_SELECTION = { id: "", edit: "" };
const START = { view: "", ...NO_SELECTION, ...NO_FILTERS, file: "", line: "", sort: "", rows: "" };

/** @typedef {typeof START} Route */

let route = START;

/** On a narrow screen, the details take the place of the list. `layout.css` has the same width. */
const narrow = matchMedia("(max-width: 860px)");

/** @param {string} id */
function usualView(id) {
  return id ? "mutants" : "edits";
}

/** @param {Route} route */
function addressOf({ id, view, ...rest }) {
  const fields = Object.entries({ view: view === usualView(id) ? "" : view, ...rest });
  const query = new URLSearchParams(fields.filter(([, value]) => value)).toString();
  return `#${encodeURIComponent(id)}${query && "?"}${query}`;
}

/** @returns {Route} */
function addressedRoute() {
  const fields = new URLSearchParams(`id=${location.hash.slice(1).replace("?", "&")}`);
  const known = [...fields].filter(([name]) => Object.hasOwn(START, name));
  const found = { ...START, ...Object.fromEntries(known) };
  if (!views.some(({ id }) => id === found.view)) found.view = usualView(found.id);
  return found;
}

/**
 * Changes the route. Steps that come in a run, such as typing, replace each other in the history.
 * @param {Partial<Route>} change
 */
function go(change, { replace = false } = {}) {
  const before = addressOf(route);
  route = withSelectionListed({ ...route, ...change });
  const address = addressOf(route);
  try {
    if (address !== before) history[replace ? "replaceState" : "pushState"](null, "", address);
  } catch {
    // Browsers limit the rate of these calls, which a held key can pass. The next one catches up.
  }
  draw();
}

function followAddress() {
  route = addressedRoute();
  go({}, { replace: true });
}

/**
 * Drops the filters that would hide the selected mutant from the list.
 * @param {Route} route
 */
function withSelectionListed(route) {
  const mutant = mutantsById.get(route.id);
  if (!mutant || route.view !== "mutants") return route;
  const lifted = filtersAgainst(mutant, route).map((name) => [name, LIFTED[name]]);
  return { ...route, ...Object.fromEntries(lifted) };
}

/**
 * A link that changes the route as it is when the link is followed.
 * @param {Partial<Route>} change
 * @param {Record<string, string>} attributes
 * @param {...(Child | Child[])} content
 */
function link(change, attributes, ...content) {
  const element = make("a", attributes, ...content);
  const aim = () => (element.href = addressOf({ ...route, ...change }));
  aim();
  element.addEventListener("pointerenter", aim);
  element.addEventListener("focus", aim);
  element.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(change);
  });
  return element;
}

/**
 * The change that lists the mutants that pass these filters, and no other filter.
 * @param {Partial<typeof NO_FILTERS>} filters
 */
function toList(filters) {
  return { ...START, view: "mutants", ...filters };
}

/** @param {Mutant} mutant */
function toMutant({ id }) {
  return { view: "mutants", ...NO_SELECTION, id, sort: "" };
}

/** @param {{ file: number | null, line: number }} place */
function toLine({ file, line }) {
  const path = file === null ? "" : run.files[file].path;
  return { view: "source", ...NO_SELECTION, file: path, line: `${line + 1}`, sort: "" };
}
