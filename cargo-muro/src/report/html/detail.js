// Everything that is known of the selected mutant.

/** How many names a list shows. */
const MOST_NAMES = 40;

/**
 * What builds the details of the selected mutant, or of an id that the run lacks.
 * @param {Mutant | undefined} mutant
 */
function detailOf(mutant) {
  if (mutant) return () => mutantDetail(mutant);
  return route.id ? () => missing("mutant", route.id) : undefined;
}

/**
 * @param {string} noun
 * @param {string} name
 */
function missing(noun, name) {
  const title = make("h2", {}, `This report has no ${noun} `, make("code", {}, name));
  const cause = "The link may be from another run: ids change when a definition does.";
  return [make("div", { class: "empty", role: "alert" }, title, make("p", {}, cause))];
}

/** @param {Mutant} mutant */
function mutantDetail(mutant) {
  const { key, label, meaning, viable } = kindOf(mutant);
  const [line, column] = mutant.from;
  const onLine = mutantsByLine[mutant.file].get(line) ?? [];
  const neighbours = onLine.filter((other) => other !== mutant && other.from[1] === column);
  const judges = new Set([...mutant.killers, ...mutant.broken]);
  const bystanders = mutant.reachers.filter((entry) => !judges.has(entry));
  const place = `${run.files[mutant.file].path}:${line + 1}`;
  const toPlace = link({ view: "source", id: mutant.id }, { class: "link" }, place);
  return [
    make("p", { class: "eyebrow" }, toPlace, ` · ${mutant.operator}`),
    make(
      "div",
      { class: "title" },
      make("h2", {}, mutant.name),
      make("span", { class: `badge ${key}` }, label),
    ),
    make("p", { class: "verdict" }, sentence(mutant.verdict)),
    changeBlock(mutant),
    notes(viable ? mutant.notes : [...mutant.notes, [meaning]]),
    mutant.witness && witnessSection(mutant.witness),
    mutant.proof && section("The proof", copyable(mutant.proof, highlighted(mutant.proof))),
    mutant.suggestion && suggestionSection(mutant, mutant.suggestion),
    chipSection("Killed by", mutant.killers, entryChip),
    notes(mutant.killers.flatMap(axiomNote)),
    chipSection("Proofs that break", mutant.broken, entryChip),
    ...mutant.commands.map(commandSection),
    route.view !== "source" && section("In its definition", excerpt(mutant, [])),
    viable && chipSection("Reached, and not noticed, by", bystanders, entryChip),
    chipSection("Other mutants of this term", neighbours, mutantChip),
  ];
}

/** @param {NonNullable<Mutant["witness"]>} witness */
function witnessSection({ call, original, mutant }) {
  const rows = Object.entries({ Call: call, "Your book": original, "The mutant": mutant });
  const cells = terms(rows.map(([label, term]) => [label, highlighted(term)]));
  return section("Where the two differ", make("dl", { class: "witness" }, cells));
}

/**
 * @param {Mutant} mutant
 * @param {string} suggestion
 */
function suggestionSection(mutant, suggestion) {
  const edit = editOf.get(mutant);
  const others = edit === undefined ? 0 : run.edits[edit].mutants.length - 1;
  const more = link(toEdit(edit ?? 0), { class: "link" }, counted(others, "other finding"));
  return section(
    "If your book's answer is right, add this evidence",
    copyable(suggestion, highlighted(suggestion), "primary"),
    others > 0 && make("p", { class: "notes" }, "It also closes ", more, "."),
  );
}

/** @param {Command} command */
function commandSection([purpose, command]) {
  // A line would otherwise break at a hyphen, even in the middle of `--write`.
  const words = command.split(/( )/).map((word) => (word === " " ? word : make("span", {}, word)));
  return section(purpose, copyable(command, words, "command"));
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
function axiomNote(index) {
  const { axiom } = run.entries[index];
  return axiom ? [axiom] : [];
}

/** @param {number} index */
function entryChip(index) {
  const entry = run.entries[index];
  const content = [entry.name, entry.axiom && make("small", {}, "axiom")];
  if (entry.file === null) return make("span", { class: "chip" }, content);
  return link(toLine(entry), { class: "chip" }, content);
}

/** @param {Mutant} mutant */
function mutantChip(mutant) {
  const kind = kindOf(mutant);
  return link({ id: mutant.id }, { class: "chip", title: kind.label }, dot(kind), mutant.name);
}
