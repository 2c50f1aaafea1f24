// The list of the mutants that pass the filters.

/** @param {Mutant} mutant */
function briefChange(mutant) {
  const { goes, comes } = changeOf(mutant);
  return [
    make("del", {}, goes.slice(0, 100)),
    make("span", {}, "→"),
    make("ins", {}, comes.slice(0, 100)),
  ];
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
    make(
      "div",
      { class: key },
      make("i", { class: "dot" }),
      make("b", {}, mutant.id),
      make("small", {}, label),
    ),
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
  const rows = new Rows(part("list"), 54, listRow);
  events.addEventListener("filter", () => {
    part("shown").textContent = `${figure(state.shown.length)} of ${figure(run.mutants.length)}`;
  });
  events.addEventListener("select", () => {
    const row = selectedRow();
    rows.show(state.shown.length, row);
    part("list").setAttribute("aria-activedescendant", row < 0 ? "" : `option-${row}`);
  });
}
