// Reach against kills: a row for each piece of evidence, a column for each viable mutant.

/** The most columns that a strip has. With more mutants than that, neighbours share one. */
const MOST_COLUMNS = 400;

class MatrixView {
  constructor() {
    this.mutants = run.mutants.filter((mutant) => kindOf(mutant).viable);
    this.columns = Math.max(1, Math.min(this.mutants.length, MOST_COLUMNS));
    const all = run.entries.map((entry) => ({
      entry,
      reaches: /** @type {number[]} */ ([]),
      kills: /** @type {number[]} */ ([]),
    }));
    this.mutants.forEach((mutant, at) => {
      for (const entry of mutant.reachers) all[entry].reaches.push(at);
      for (const entry of mutant.killers) all[entry].kills.push(at);
    });
    this.evidence = all.filter(({ entry }) => entry.evidence);
    part("matrix").append(this.head());
    new Rows(part("matrix"), 24, (row) => this.row(row)).show(this.evidence.length);
  }

  head() {
    const keys = [
      ["reach", "reaches"],
      ["kill", "kills"],
    ].map(([key, label]) => make("li", {}, make("i", { class: `dot ${key}` }), label));
    const unit = this.mutants.length > this.columns ? "a run of mutants" : "a mutant";
    const hint = make("li", {}, `Each column is ${unit}, in book order.`);
    // Each layer also holds the worse outcomes, which cover it, so a shared column is a stack.
    const layers = run.kinds.flatMap(({ key, viable }, kind) => {
      const mutants = [...this.mutants.keys()].filter((at) => this.mutants[at].kind <= kind);
      mutants.sort((a, b) => this.mutants[a].kind - this.mutants[b].kind);
      return viable && run.tally.counts[kind] ? [{ key, mutants }] : [];
    });
    return make(
      "div",
      { class: "head" },
      make("ul", { class: "legend" }, keys, hint),
      make("div", { class: "evidence" }, make("span", {}), this.bands(), make("span", {})),
      make(
        "div",
        { class: "evidence" },
        make("span", {}, "Outcome"),
        this.strip(layers.reverse()),
        make("span", {}, "Kills / reach"),
      ),
    );
  }

  /** The names of the definitions that are wide enough to label, over their columns. */
  bands() {
    const bands = make("div", { class: "bands" });
    const share = 100 / this.mutants.length;
    let start = 0;
    this.mutants.forEach(({ definition }, at) => {
      if (this.mutants[at + 1]?.definition === definition) return;
      const { name } = run.definitions[definition];
      const width = (at + 1 - start) * share;
      const style = `left: ${start * share}%; width: ${width}%`;
      if (width >= 1) bands.append(make("span", { style, title: name }, width >= 6 && name));
      start = at + 1;
    });
    return bands;
  }

  /** @param {number} row */
  row(row) {
    const { entry, reaches, kills } = this.evidence[row];
    const { name, file, line } = entry;
    const idle = reaches.length > 0 && kills.length === 0;
    const count = {
      class: idle ? "alert" : "",
      title: idle ? "It reaches mutants and kills none" : "",
    };
    return make(
      "div",
      { class: "evidence" },
      make(
        "span",
        { title: name },
        file === null ? name : button(name, () => sourceView.visit(file, line)),
      ),
      this.strip([
        { key: "reach", mutants: reaches },
        { key: "kill", mutants: kills },
      ]),
      make("span", count, `${figure(kills.length)} / ${figure(reaches.length)}`),
    );
  }

  /**
   * Later layers cover earlier ones. A cell is as high as its share of the column's mutants.
   * @param {{ key: string, mutants: number[] }[]} layers
   */
  strip(layers) {
    const strip = make("div", { class: "strip", style: `--columns: ${this.columns}` });
    const perColumn = this.mutants.length / this.columns;
    for (const { key, mutants } of layers) {
      for (const [column, held] of Map.groupBy(mutants, (at) => Math.floor(at / perColumn))) {
        const mutant = this.mutants[held[held.length - 1]];
        const style = `--at: ${column}; --share: ${held.length / Math.floor(perColumn)}`;
        strip.append(
          make("a", { class: key, style, href: linkTo(mutant), title: mutant.id, tabindex: "-1" }),
        );
      }
    }
    return strip;
  }
}
