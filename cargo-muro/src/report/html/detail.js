// Everything that is known of the selected mutant.

/** How many names a list shows, and how many characters stand on each side of a change. */
const MOST_NAMES = 40;
const MOST_CONTEXT = 200;

/**
 * @param {string} title
 * @param {...(Child | Child[])} content
 */
function section(title, ...content) {
  return make("section", {}, make("h3", {}, title), ...content);
}

/**
 * @param {string} text
 * @param {Child | Child[]} content
 */
function copyable(text, content) {
  const block = make("pre", {}, content);
  return make("div", { class: "copyable" }, block, copyButton(text, block));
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

/**
 * @template Item
 * @param {string} title
 * @param {Item[]} items
 * @param {(item: Item) => Child} chip
 */
function chipSection(title, items, chip) {
  const more = items.length - MOST_NAMES;
  const chips = [...items.slice(0, MOST_NAMES).map(chip), more > 0 && `and ${figure(more)} more`];
  return items.length > 0 && section(title, make("div", { class: "chips" }, chips));
}

/** @param {number} index */
function entryChip(index) {
  const { name, file, line } = run.entries[index];
  if (file === null) return make("span", { class: "chip" }, name);
  return button(name, () => sourceView.visit(file, line), "chip");
}

/** @param {Mutant} mutant */
function mutantChip(mutant) {
  const dot = make("i", { class: `dot ${kindOf(mutant).key}` });
  return make(
    "a",
    { class: "chip", href: linkTo(mutant), title: kindOf(mutant).label },
    dot,
    mutant.id,
  );
}

/** @param {NonNullable<Mutant["witness"]>} witness */
function witnessSection({ call, original, mutant }) {
  const rows = Object.entries({ Call: call, "Your book": original, "The mutant": mutant });
  const cells = rows.flatMap(([label, term]) => [
    make("dt", {}, label),
    make("dd", {}, highlighted(term)),
  ]);
  return section("Witness", make("dl", { class: "witness" }, cells));
}

/** @param {string} suggestion */
function suggestionSection(suggestion) {
  const caution =
    "It records what the book does today. If that is right, add it: it kills this mutant.";
  const block = copyable(suggestion, highlighted(suggestion));
  block.id = "suggestion";
  return section("Suggested evidence", block, make("p", { class: "quiet" }, caution));
}

/** @param {Mutant} mutant */
function detailOf(mutant) {
  const { key, label } = kindOf(mutant);
  const [file, [line, column]] = [fileOf(mutant), mutant.from];
  const killers = new Set(mutant.killers);
  const neighbours =
    sites[file]
      .get(line)
      ?.get(column)
      ?.filter((other) => other !== mutant) ?? [];
  const place = button(`${run.files[file].path}:${line + 1}`, () => sourceView.visit(file, line));
  const link = make("a", { href: linkTo(mutant), title: "Link to this mutant" }, mutant.id);
  return [
    make("h2", {}, link, make("span", { class: `badge ${key}` }, label)),
    make("p", { class: "quiet" }, place, ` · ${mutant.operator}`),
    changeBlock(mutant),
    make(
      "ul",
      { class: "notes" },
      mutant.notes.map((note) => make("li", {}, sentence(note))),
    ),
    chipSection("Killed by", mutant.killers, entryChip),
    mutant.witness && witnessSection(mutant.witness),
    mutant.suggestion && suggestionSection(mutant.suggestion),
    ...mutant.commands.map(([purpose, command]) => section(purpose, copyable(command, command))),
    chipSection(
      "Reached, and not killed, by",
      mutant.reachers.filter((entry) => !killers.has(entry)),
      entryChip,
    ),
    chipSection("Also at this place", neighbours, mutantChip),
  ];
}

function showDetail() {
  events.addEventListener("select", () => {
    const nothing = make("p", { class: "quiet" }, "No mutant passes the filters.");
    part("detail").replaceChildren(
      make("div", {}, state.selected ? detailOf(state.selected) : nothing),
    );
  });
}
