// The score of each definition, those with the most findings first.

function showDefinitions() {
  const order = [...run.definitions.keys()];
  order.sort((a, b) => run.definitions[b].tally.findings - run.definitions[a].tally.findings);
  const heads = ["Definition", "Mutants", "Findings", "Score"].map((head) =>
    make("span", {}, head),
  );
  part("definitions").append(make("div", { class: "definition head" }, heads));
  const rows = new Rows(part("definitions"), 34, (row) => definitionRow(order[row]), 400);
  rows.show(order.length);
}

/** @param {number} index */
function definitionRow(index) {
  const { name, file, line, capped, tally } = run.definitions[index];
  const open = () => {
    setFilters({ definition: `${index}` });
    sourceView.visit(file, line);
  };
  const segments = shares(tally);
  const cap = capped && make("small", { title: "The cap left some of its mutants out" }, " capped");
  return make(
    "div",
    { class: "definition" },
    make("span", {}, button(name, open), cap),
    segments.length
      ? make("div", { class: "bar" }, segments)
      : make("small", {}, "no viable mutant"),
    make("span", { class: tally.findings ? "alert" : "quiet" }, figure(tally.findings)),
    make("span", {}, tally.score),
  );
}
