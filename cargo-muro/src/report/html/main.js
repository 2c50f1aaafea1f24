// Starts the views, and ties them to the keyboard and the address bar.

/** The mutant that the address names. */
function linkedMutant() {
  const id = new URLSearchParams(`id=${location.hash.slice(1)}`).get("id");
  return run.mutants.find((mutant) => mutant.id === id);
}

/** @type {Record<string, () => void>} */
const pageKeys = {
  j: () => moveSelection(1),
  k: () => moveSelection(-1),
  c: () => part("detail").querySelector("#suggestion button")?.dispatchEvent(new Event("click")),
  t: switchTheme,
  "/": () => filters.text.focus(),
  ...Object.fromEntries(tabs.map(({ id }, at) => [at + 1, () => showTab(id)])),
};

/** @type {Record<string, () => void>} */
const listKeys = {
  ArrowDown: () => moveSelection(1),
  ArrowUp: () => moveSelection(-1),
  PageDown: () => moveSelection(10),
  PageUp: () => moveSelection(-10),
  End: () => moveSelection(Infinity),
  Home: () => moveSelection(-Infinity),
};

/** @type {Record<string, () => void>} */
const filterKeys = { Enter: () => part("list").focus(), Escape: () => part("list").focus() };

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  let keys = event.target === part("list") ? { ...pageKeys, ...listKeys } : pageKeys;
  if (event.target instanceof HTMLSelectElement) keys = {};
  if (event.target === filters.text) keys = filterKeys;
  if (!(event.key in keys)) return;
  event.preventDefault();
  keys[event.key]();
}

showSummary();
showFilters();
showList();
showDetail();
const sourceView = new SourceView();
showTabs();

state.selected = linkedMutant();
const startsOnFindings = state.selected ? kindOf(state.selected).finding : run.tally.findings > 0;
setFilters(startsOnFindings ? { outcome: "findings" } : {});

events.addEventListener("select", () => {
  // Browsers limit how often the address may change, and a held key can pass that limit.
  try {
    if (state.selected) history.replaceState(null, "", linkTo(state.selected));
  } catch {}
});
addEventListener("hashchange", () => select(linkedMutant() ?? state.selected));
addEventListener("keydown", onKey);
part("theme").addEventListener("click", switchTheme);
part("list").focus({ preventScroll: true });
