// A file's text, with a mark on the first token of each mutated node.

class SourceView {
  constructor() {
    this.file = 0;
    /** The line that the reader jumped to, or -1. */
    this.visited = -1;
    /** @type {Set<Mutant>} */
    this.shown = new Set();
    this.rows = new Rows(part("source"), 22, (line) => this.line(line), 400);
    this.picker = query("#file", HTMLSelectElement);
    for (const { path } of run.files) this.picker.add(new Option(path));
    this.picker.addEventListener("input", () => this.visit(this.picker.selectedIndex, 0));
    events.addEventListener("filter", () => (this.shown = new Set(state.shown)));
    events.addEventListener("select", () => this.follow());
    events.addEventListener("tab", () => this.follow());
  }

  follow() {
    const mutant = state.selected;
    this.visited = -1;
    this.open(mutant ? fileOf(mutant) : this.file, mutant?.from[0] ?? -1);
    const view = part("source");
    view.scrollLeft = 0;
    const left = (view.querySelector("mark")?.offsetLeft ?? 0) - view.offsetLeft;
    if (left > view.clientWidth - 80) view.scrollLeft = left - view.clientWidth / 2;
  }

  /**
   * Brings the source to the front, at a line.
   * @param {number} file
   * @param {number} line
   */
  visit(file, line) {
    showTab("source");
    this.visited = line;
    this.open(file, line);
  }

  /**
   * @param {number} file
   * @param {number} line
   */
  open(file, line) {
    this.file = this.picker.selectedIndex = file;
    if (!part("source").hidden) this.rows.show(run.files[file]?.lines.length ?? 0, line);
  }

  /** @param {number} line */
  line(line) {
    const text = run.files[this.file].lines[line];
    const here = sites[this.file].get(line);
    const [start, end] = this.selectedColumns(line, text);
    const code = make("code", {});
    const selection = make("mark", {});
    for (const token of tokens(text)) {
      const mutants = here?.get(token.start);
      const inside = token.start >= start && token.start < end;
      if (inside && !selection.parentNode) code.append(selection);
      (inside ? selection : code).append(mutants ? this.mark(token, mutants) : painted(token));
    }
    const current = line === this.visited || start < end;
    return make(
      "div",
      { class: current ? "line current" : "line", "data-line": `${line + 1}` },
      code,
    );
  }

  /**
   * The part of a line that the selected mutant replaces.
   * @param {number} line
   * @param {string} text
   */
  selectedColumns(line, text) {
    const mutant = state.selected;
    if (!mutant || fileOf(mutant) !== this.file) return [0, 0];
    const { from, to } = mutant;
    if (line < from[0] || line > to[0]) return [0, 0];
    return [line === from[0] ? from[1] : text.search(/\S|$/), line === to[0] ? to[1] : text.length];
  }

  /**
   * A click selects the next mutant at this place.
   * @param {Token} token
   * @param {Mutant[]} mutants
   */
  mark(token, mutants) {
    const passing = mutants.filter((mutant) => this.shown.has(mutant));
    const offered = passing.length ? passing : mutants;
    const next =
      offered[(offered.findIndex((mutant) => mutant === state.selected) + 1) % offered.length];
    const attributes = {
      class: `site ${kindOf(offered[0]).key}${passing.length ? " passing" : ""}`,
      title: offered
        .slice(0, 10)
        .map((mutant) => `${mutant.id}: ${kindOf(mutant).label}`)
        .join("\n"),
      "data-count": passing.length > 1 ? `${passing.length}` : "",
    };
    const mark = make("span", attributes, painted(token));
    mark.addEventListener("click", () => select(next));
    return mark;
  }
}
