// The list of the mutants that pass the filters.

/**
 * A change in one short line, without the words that both sides begin with.
 * @param {Mutant} mutant
 */
function briefChange(mutant) {
  const [before, after] = [siteText(mutant).original, mutant.mutated].map((text) => text.split(/\s+/));
  const same = before.findIndex((word, at) => word !== after[at]);
  const skipped = before.length > 6 && same > 2 ? same - 2 : 0;
  /** @param {string[]} words */
  const brief = (words) => (skipped ? "… " : "") + words.slice(skipped, skipped + 12).join(" ").slice(0, 80);
  return [make("del", {}, brief(before)), make("span", {}, "→"), make("ins", {}, brief(after))];
}

/** @param {number} index */
function listRow(index) {
  const mutant = state.shown[index];
  const { key, label } = kindOf(mutant);
  const row = make(
    "div",
    {
      id: `option-${index}`,
      role: "option",
      "aria-selected": `${mutant === state.selected}`,
      "aria-posinset": `${index + 1}`,
      "aria-setsize": `${state.shown.length}`,
    },
    make("div", { class: key }, make("i", { class: "dot" }), make("b", {}, mutant.id), make("small", {}, label)),
    make("div", { class: "change" }, briefChange(mutant)),
  );
  row.addEventListener("click", () => select(mutant));
  return row;
}

/** The place of the selected mutant in the list, or -1. */
function selectedRow() {
  return state.selected ? state.shown.indexOf(state.selected) : -1;
}

/** @param {number} step */
function moveSelection(step) {
  const row = Math.max(0, Math.min(state.shown.length - 1, selectedRow() + step));
  if (state.shown.length) select(state.shown[row]);
}

function showList() {
  const rows = new Rows(part("list"), 54, 20, listRow);
  events.addEventListener("filter", () => {
    part("shown").textContent = `${figure(state.shown.length)} of ${figure(run.mutants.length)}`;
  });
  events.addEventListener("select", () => {
    const row = selectedRow();
    rows.show(state.shown.length, row);
    part("list").setAttribute("aria-activedescendant", row < 0 ? "" : `option-${row}`);
  });
}
