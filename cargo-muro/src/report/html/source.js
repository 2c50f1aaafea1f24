// Muro text, with a mark on the first token of each mutated term: a whole file, or a definition.

/** How many lines of a long definition are shown on each side of a change. */
const EXCERPT_MARGIN = 10;
/** A file of up to this many lines is built whole, so that the browser can search it. */
const SEARCHABLE_LINES = 400;

const filePicker = query("#file", HTMLSelectElement);
const sourceRows = new Rows(part("lines"), 22, fileLine, SEARCHABLE_LINES);

function shownFile() {
  const named = run.files.findIndex(({ path }) => path === route.file);
  return mutantsById.get(route.id)?.file ?? (named < 0 ? (listOrder[0]?.file ?? 0) : named);
}

function drawSource() {
  const [file, selected] = [shownFile(), mutantsById.get(route.id)];
  fill(filePicker, [], () => run.files.map(({ path }) => new Option(path, path)));
  filePicker.selectedIndex = file;
  const line = selected?.from[0] ?? Number(route.line) - 1;
  sourceRows.show(run.files[file]?.lines.length ?? 0, line);
  if (!selected) part("lines").scrollLeft = 0;
  revealMark(part("lines"));
  return detailOf(selected);
}

function listenToFilePicker() {
  filePicker.addEventListener("input", () => {
    part("lines").scrollTop = 0;
    go({ id: "", file: filePicker.value, line: "" });
  });
}

/**
 * Goes through the file's findings from top to bottom, or through its mutants if it has none.
 * @param {number} step
 */
function moveInSource(step) {
  const [file, selected] = [shownFile(), mutantsById.get(route.id)];
  const inFile = listOrder.filter((mutant) => mutant.file === file);
  const hasFindings = inFile.some(({ finding }) => finding);
  const stops = inFile.filter((mutant) => mutant.finding || !hasFindings || mutant === selected);
  stops.sort((a, b) => a.from[0] - b.from[0] || a.from[1] - b.from[1]);
  const next = stepped(stops, selected ? stops.indexOf(selected) : -1, step);
  if (next) go(toMark(next), { replace: !!selected });
}

/** @param {Mutant} mutant */
function toMark(mutant) {
  if (route.view !== "source") return toMutant(mutant);
  return { id: mutant.id, file: run.files[mutant.file].path, line: "" };
}

/**
 * Scrolls sideways to the selected term.
 * @param {Element} view
 */
function revealMark(view) {
  const mark = view.querySelector("mark")?.getBoundingClientRect();
  const { left, right, width } = view.getBoundingClientRect();
  if (mark && (mark.left < left || mark.left > right - width / 5)) {
    view.scrollLeft += mark.left - left - width / 2;
  }
}

/** @param {number} line */
function fileLine(line) {
  const [file, selected] = [shownFile(), mutantsById.get(route.id)];
  const element = sourceLine(file, line, mutantsByLine[file].get(line) ?? [], selected);
  if (!selected && `${line + 1}` === route.line) element.classList.add("current");
  return element;
}

/**
 * The lines of a mutant's definition around it. Either it is selected, or `marked` are marked.
 * @param {Mutant} mutant
 * @param {Mutant[]} marked
 */
function excerpt(mutant, marked) {
  const { file, from, to } = mutant;
  const { lines } = run.files[file];
  const first = Math.max(Math.min(definitionOf(mutant).line, from[0]), from[0] - EXCERPT_MARGIN);
  const rows = [];
  for (let line = first; line < Math.min(lines.length, from[0] + 2 * EXCERPT_MARGIN); line++) {
    if (line > to[0] && !/^\s+\S|^\|/.test(lines[line])) break;
    const here = mutantsByLine[file].get(line) ?? [];
    const shown = marked.length ? here.filter((other) => marked.includes(other)) : here;
    rows.push(sourceLine(file, line, shown, marked.length ? undefined : mutant));
  }
  const attributes = { class: "excerpt", tabindex: "0", role: "group", "aria-label": "Source" };
  return make("div", attributes, make("div", {}, rows));
}

/**
 * @param {number} file
 * @param {number} line
 * @param {Mutant[]} mutants those to mark, the worst first
 * @param {Mutant | undefined} selected
 */
function sourceLine(file, line, mutants, selected) {
  const text = run.files[file].lines[line];
  const byColumn = Map.groupBy(mutants, ({ from }) => from[1]);
  const [start, end] = selected ? replacedColumns(selected, line, text) : [0, 0];
  const [code, selection] = [make("code", {}), make("mark", {})];
  for (const token of tokens(text)) {
    const here = byColumn.get(token.start);
    const inside = token.start >= start && token.start < end;
    if (inside && !selection.parentNode) code.append(selection);
    (inside ? selection : code).append(here ? site(token, here, selected) : painted(token));
  }
  const findings = mutants.filter(({ finding }) => finding).length;
  const count = { "data-count": `${findings}`, title: counted(findings, "finding") };
  const margin = make("span", { class: "margin", "data-line": `${line + 1}` });
  if (findings) margin.append(make("i", count));
  return make("div", { class: start < end ? "line current" : "line" }, margin, code);
}

/**
 * The part of a line that a mutant replaces.
 * @param {Mutant} mutant
 * @param {number} line
 * @param {string} text
 */
function replacedColumns({ from, to }, line, text) {
  if (line < from[0] || line > to[0]) return [0, 0];
  return [line === from[0] ? from[1] : text.search(/\S|$/), line === to[0] ? to[1] : text.length];
}

/**
 * A mark. Each click selects the next mutant there.
 * @param {Token} token
 * @param {Mutant[]} mutants
 * @param {Mutant | undefined} selected
 */
function site(token, mutants, selected) {
  const [worst] = mutants;
  const next = mutants[(mutants.findIndex((mutant) => mutant === selected) + 1) % mutants.length];
  const outcomes = Map.groupBy(mutants, (mutant) => kindOf(mutant).label);
  const title = [...outcomes].map(([label, { length }]) => `${length} ${label}`).join(", ");
  const style = `site ${kindOf(worst).key}${worst.finding ? " finding" : ""}`;
  const mark = make("span", { class: style, title }, painted(token));
  mark.addEventListener("click", () => go(toMark(next)));
  return mark;
}
