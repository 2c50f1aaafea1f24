// The figures of each oracle, and the mutants that only it kills.

function showOracles() {
  for (const { name, figures, gaps } of run.oracles) {
    const cards = figures.map(([label, value]) =>
      make("div", {}, make("dd", {}, value), make("dt", {}, label)),
    );
    const rows = gaps.map(([mutant, trace]) =>
      make("li", {}, mutantChip(run.mutants[mutant]), make("span", {}, trace)),
    );
    const gap =
      rows.length > 0 &&
      section("Killed by the oracle and not by the evidence", make("ul", {}, rows));
    part("oracles").append(
      make("article", {}, make("h2", {}, name), make("dl", { class: "cards" }, cards), gap),
    );
  }
}
