// The first view: the edits that close the findings, those that close the most first.

/** How many of an edit's mutants are listed until the reader asks for all. */
const MOST_CLOSED = 50;

const editList = new Listbox(part("edit-list"), 62, editRow, (/** @type {Edit} */ edit) =>
  toEdit(run.edits.indexOf(edit)),
);

/** @param {number} index */
function toEdit(index) {
  return { view: "edits", id: "", edit: `${index + 1}`, rows: "" };
}

function drawEdits() {
  const lines = run.edits.filter(({ evidence }) => evidence);
  const closed = lines.reduce((sum, { mutants }) => sum + mutants.length, 0);
  const findings = counted(run.tally.findings, "finding");
  part("edits-lead").textContent = closed
    ? `${counted(lines.length, "line")} of evidence would close ${figure(closed)} of ${findings}`
    : `${counted(run.edits.length, "edit")} to make`;
  const first = narrow.matches && run.edits.length > 1 ? undefined : run.edits[0];
  const edit = route.edit ? run.edits[Number(route.edit) - 1] : first;
  editList.show(run.edits, edit);
  if (edit) return () => editDetail(edit);
  if (route.edit) return () => missing("edit", route.edit);
  return run.edits.length ? undefined : nothingToDo;
}

/** @param {Edit} edit */
function editRow({ title, book, evidence, mutants }) {
  const count = mutants.length;
  const closes = count ? `Closes ${counted(count, "finding")}` : "Fails the run";
  const words = make("span", { class: "clamped" }, heading(title));
  // A title with a book under it has one line, and ends in a name.
  const what = evidence ? briefClaim(evidence) : book === null ? words : fitted(words.textContent);
  const where = book !== null && fitted(run.books[book].path, "quiet");
  const style = evidence ? "count" : count ? "count undecided" : "count failure";
  return [
    make(
      "span",
      { class: style, role: "img", title: closes, "aria-label": closes },
      count ? figure(count) : "!",
    ),
    make("div", { class: "what" }, what, where),
  ];
}

/**
 * What a line of evidence states, without its name, its type and its proof.
 * @param {string} evidence
 */
function briefClaim(evidence) {
  const claim = evidence.match(/ : evidence\s+\{(.*) : .*\}\s+:=/s)?.[1] ?? evidence;
  const [name] = claim.split(" ", 1);
  const rest = highlighted(claim.slice(name.length, name.length + MOST_CONTEXT));
  return make("code", { class: "claim" }, fitted(name), make("span", {}, rest));
}

/** @param {Edit} edit */
function editDetail(edit) {
  const mutants = edit.mutants.map((at) => run.mutants[at]);
  const position = `Edit ${figure(run.edits.indexOf(edit) + 1)} of ${figure(run.edits.length)}`;
  const closes = mutants.length ? `closes ${counted(mutants.length, "finding")}` : "fails the run";
  const title = edit.evidence ? `It kills ${counted(mutants.length, "mutant")}` : "The findings";
  return [
    make("p", { class: "eyebrow" }, `${position} · ${closes}`),
    make("h2", {}, heading(edit.title)),
    edit.evidence && copyable(edit.evidence, highlighted(edit.evidence), "primary"),
    notes(edit.advice),
    edit.trace && traceSection(edit.trace),
    ...edit.commands.map(commandSection),
    mutants.length > 0 &&
      section("Where the evidence has a gap", excerpt(typical(mutants), mutants)),
    mutants.length > 0 &&
      section(
        title,
        mutantRows(mutants, (mutant) => outcomeUnder(edit, mutant)),
      ),
  ];
}

/**
 * The first mutant of the definition that has the most.
 * @param {Mutant[]} mutants
 */
function typical(mutants) {
  const groups = [...Map.groupBy(mutants, definitionOf).values()];
  return groups.reduce((most, group) => (group.length > most.length ? group : most))[0];
}

/**
 * What the mutant computes where the evidence states something else.
 * @param {Edit} edit
 * @param {Mutant} mutant
 */
function outcomeUnder({ evidence }, mutant) {
  const { witness } = mutant;
  if (!witness || !evidence?.includes(`{${witness.call} ≡`)) return [kindOf(mutant).label];
  return ["gives ", make("code", {}, witness.mutant.slice(0, MOST_BRIEF))];
}

/**
 * Mutants as links, each with its change and a remark.
 * @param {Mutant[]} mutants
 * @param {(mutant: Mutant) => Child[]} remark
 */
function mutantRows(mutants, remark) {
  const rows = limited(mutants, MOST_CLOSED).map((mutant) => {
    const name = make("div", { class: "name" }, dot(kindOf(mutant)), fitted(mutant.name));
    const cells = [name, briefChange(mutant), make("small", {}, remark(mutant))];
    return make("li", {}, link(toMutant(mutant), {}, cells));
  });
  return [make("ul", { class: "mutant-rows" }, rows), showAll(mutants, MOST_CLOSED)];
}

function nothingToDo() {
  const { kills, counts, percent } = run.tally;
  const viable = counts.reduce((sum, count, at) => sum + (run.kinds[at].viable ? count : 0), 0);
  const [sign, title, text] =
    percent < 0
      ? ["–", "Nothing was tested", "No mutant is viable, so no evidence was put to the test."]
      : ["✓", "No findings", `${figure(kills)} of ${counted(viable, "viable mutant")} killed.`];
  const rest = percent >= 0 && kills < viable && " The ledger accepts the rest as known gaps.";
  return [
    make(
      "div",
      { class: percent < 0 ? "empty" : "empty done" },
      make("span", { class: "sign", "aria-hidden": "true" }, sign),
      make("h2", {}, title),
      make("p", {}, text, rest),
      link(
        { ...START, view: "evidence" },
        { class: "link" },
        "See what each piece of evidence does",
      ),
    ),
  ];
}
