// Draws the view that the route names, and the details beside it.

/**
 * @typedef {object} View
 * @property {string} id
 * @property {string} label
 * @property {number} [count]
 * @property {() => (() => Child[]) | undefined} draw gives what builds the details, if it has any
 * @property {(step: number) => void} [move] moves the selection
 */

/** @type {View[]} */
const views = [
  {
    id: "edits",
    label: "Edits",
    count: run.edits.length,
    draw: drawEdits,
    move: (step) => editList.move(step),
  },
  { id: "mutants", label: "Mutants", draw: drawMutants, move: (step) => mutantList.move(step) },
  { id: "source", label: "Source", draw: drawSource, move: moveInSource },
  { id: "scores", label: "Scores", draw: drawScores },
  { id: "evidence", label: "Evidence", draw: drawEvidence },
  ...(run.oracles.length ? [{ id: "oracles", label: "Oracles", draw: drawOracles }] : []),
];

function currentView() {
  return views.find(({ id }) => id === route.view) ?? views[0];
}

/**
 * The filters go along, and so does the selected mutant where there is room for it.
 * @param {string} view
 */
function toView(view) {
  const keeps = !narrow.matches && ["mutants", "source"].includes(view);
  return { view, edit: "", sort: "", rows: "", ...(!keeps && { id: "" }) };
}

function draw() {
  const focused = document.activeElement;
  const view = currentView();
  fill(part("tabs"), [narrow.matches], () => views.map(tab));
  for (const { id } of views) {
    part(id).hidden = id !== view.id;
    part(`tab-${id}`).ariaCurrent = id === view.id ? "page" : null;
  }
  const isAlone = view.id === "edits" && run.edits.length <= (narrow.matches ? 1 : 0);
  part("main").className = isAlone ? "alone" : view.id;
  drawDetail(view.draw(), isAlone);
  keepFocus(focused);
}

/**
 * @param {View} view
 * @param {number} index
 */
function tab({ id, label, count }, index) {
  const attributes = { id: `tab-${id}`, title: `Press ${index + 1}` };
  return link(toView(id), attributes, label, !!count && make("small", {}, figure(count)));
}

/**
 * @param {(() => Child[]) | undefined} build
 * @param {boolean} isAlone whether there is no list to go back to
 */
function drawDetail(build, isAlone) {
  const pane = part("detail");
  pane.hidden = !build;
  document.body.classList.toggle("detailed", !!build && !isAlone);
  if (!build) return;
  const { view, id, edit, rows } = route;
  const subject = JSON.stringify([view, id || edit || (view === "mutants" && listed.filters)]);
  const back = link(NO_SELECTION, { class: "link back" }, `← ${currentView().label}`);
  const content = () => [!isAlone && back, make("article", {}, build())];
  if (!fill(pane, [subject, rows, isAlone], content)) return;
  if (pane.dataset.subject !== subject) pane.scrollTop = 0;
  pane.dataset.subject = subject;
  pane.querySelectorAll(".excerpt").forEach(revealMark);
}

/** The elements that can stand in for one that has gone, the nearest first. */
function focusTargets() {
  const view = part(route.view);
  return [...view.querySelectorAll(".scroll"), view, part("detail"), searchField];
}

/**
 * If drawing removed or hid the focused element, moves the focus to its successor, or else to the view.
 * @param {Element | null} focused
 */
function keepFocus(focused) {
  if (focused && focused !== document.body && isVisible(focused)) return;
  const successor = focused?.id ? document.getElementById(focused.id) : null;
  for (const target of [successor, ...focusTargets()]) {
    if (!(target instanceof HTMLElement) || !isVisible(target)) continue;
    target.focus({ preventScroll: true });
    if (document.activeElement === target) return;
  }
}

/** @param {Element} element */
function isVisible(element) {
  return element.checkVisibility({ visibilityProperty: true });
}
