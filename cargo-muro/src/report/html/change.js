// What a mutant changes, in a line and as a diff.

/** How many characters stand on each side of a change, and how many of it fit in a line. */
const MOST_CONTEXT = 200;
const MOST_BRIEF = 100;

/**
 * The text that goes and the text that comes, and the rest of the mutated node's lines.
 * @param {Mutant} mutant
 */
function changeOf({ file, from, to, mutated, shared }) {
  const lines = run.files[file].lines.slice(from[0], to[0] + 1);
  const text = lines.join("\n");
  const start = from[1] + shared[0];
  const end = text.length - lines[lines.length - 1].length + to[1] - shared[1];
  const comes = mutated.slice(shared[0], mutated.length - shared[1]);
  const [before, goes, after] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
  return { before, goes, comes, after };
}

/** @param {Mutant} mutant */
function briefChange(mutant) {
  const { goes, comes } = changeOf(mutant);
  return make(
    "div",
    { class: "change" },
    make("del", {}, goes.slice(0, MOST_BRIEF)),
    make("span", {}, "→"),
    make("ins", {}, comes.slice(0, MOST_BRIEF)),
  );
}

/** @param {Mutant} mutant */
function changeBlock(mutant) {
  const { before, goes, comes, after } = changeOf(mutant);
  // Only the lines that change are shown.
  const lead = before.slice(before.lastIndexOf("\n") + 1);
  const trail = goes.endsWith("\n") ? "" : after.split("\n", 1)[0];
  const indent = new RegExp(`\\n[ \\t]{0,${lead.search(/\S|$/)}}`, "g");
  /** @param {string} text */
  const code = (text) => highlighted(text.replace(indent, "\n"));
  /**
   * @param {"del" | "ins"} tag
   * @param {string} text
   */
  const side = (tag, text) =>
    make(
      "pre",
      { class: tag },
      code(lead.trimStart().slice(-MOST_CONTEXT)),
      make(tag, {}, code(text)),
      code(trail.slice(0, MOST_CONTEXT)),
    );
  return make("div", { class: "diff" }, side("del", goes), side("ins", comes));
}
