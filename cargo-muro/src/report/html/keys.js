// The keyboard.

/** @typedef {Record<string, () => void>} Keys */

/** @param {number} step */
const stepBy = (step) => () => currentView().move?.(step);

/** @type {Keys} */
const pageKeys = {
  j: stepBy(1),
  k: stepBy(-1),
  c: copyEvidence,
  x: () => route.view === "mutants" && go(LIFTED),
  t: switchTheme,
  "/": startSearch,
  "?": () => part("help").togglePopover(),
  ...Object.fromEntries(views.map(({ id }, at) => [at + 1, () => go(toView(id))])),
};

/** @type {Keys} */
const listKeys = {
  ArrowDown: stepBy(1),
  ArrowUp: stepBy(-1),
  PageDown: stepBy(10),
  PageUp: stepBy(-10),
  End: stepBy(Infinity),
  Home: stepBy(-Infinity),
  Enter: () => (part("detail").hidden ? stepBy(1)() : part("detail").focus()),
};

/** @type {Keys} */
const searchKeys = { Enter: returnToList, Escape: returnToList };

/** @type {[keys: string[], action: string][]} */
const KEY_HELP = [
  [["j", "k"], "Next and previous. In a list, so are the arrows"],
  [["Enter", "Esc"], "From the list to the details, and back"],
  [["c"], "Copy the evidence"],
  [["/"], "Search the mutants"],
  [["x"], "Clear the filters"],
  [["1", `${views.length}`], "The first view, up to the last"],
  [["t"], "Switch between light and dark"],
];

function copyEvidence() {
  const button = part("detail").querySelector(".primary .copy");
  if (button instanceof HTMLElement && isVisible(button)) button.click();
}

function startSearch() {
  if (!isVisible(searchField)) go(toView("mutants"));
  searchField.focus();
}

function returnToList() {
  if (narrow.matches) go(NO_SELECTION);
  /** @type {HTMLElement | null} */ (part(route.view).querySelector(".scroll"))?.focus();
}

/**
 * @param {EventTarget | null} target
 * @returns {Keys}
 */
function keysFor(target) {
  if (target === searchField) return searchKeys;
  if (document.querySelector(":popover-open")) return pageKeys;
  const inList = target instanceof Element && target.role === "listbox";
  return { ...pageKeys, ...(inList && listKeys), Escape: returnToList };
}

function listenToKeys() {
  const caps = (/** @type {string[]} */ keys) => keys.map((key) => make("kbd", {}, key));
  part("keys").append(...terms(KEY_HELP.map(([keys, action]) => [caps(keys), action])));
  addEventListener("keydown", (event) => {
    if (["Tab", "Enter"].includes(event.key)) document.body.classList.add("tabbing");
    const action = keysFor(event.target)[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    // This also keeps a focused drop-down from taking the letter for the start of an option.
    event.preventDefault();
    action();
  });
}
