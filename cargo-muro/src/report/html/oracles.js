// How each oracle compares with the evidence.

function drawOracles() {
  fill(part("oracles"), [route.rows], () => run.oracles.map(oracleArticle));
  return undefined;
}

/** @param {Oracle} oracle */
function oracleArticle({ name, figures, gaps, missed }) {
  const cards = figures.map(([label, value, meaning]) => card(value, label, meaning));
  const traces = new Map(gaps.map(([at, trace]) => [run.mutants[at], trace]));
  const meaning =
    "An oracle is a second judge: it compares each mutant with a model, or with your Rust code.";
  return make(
    "article",
    {},
    make("h2", {}, "Oracle ", make("code", {}, name)),
    make("p", { class: "quiet" }, meaning),
    make("ul", { class: "cards" }, cards),
    gaps.length > 0 &&
      section(
        "Gaps in the evidence: only the oracle kills these",
        mutantRows([...traces.keys()], (mutant) => [traces.get(mutant) ?? ""]),
      ),
    missed.length > 0 &&
      section(
        "Blind spots of the oracle: only the evidence kills these",
        mutantRows(
          missed.map((at) => run.mutants[at]),
          ({ killers }) => [killers.map((at) => run.entries[at].name).join(", ")],
        ),
      ),
  );
}

/**
 * The states of both sides, with the failing step first, since a trace may be long.
 * @param {Trace} trace
 */
function traceSection({ other, last, steps }) {
  const items = steps.map((step, at) => {
    const back = steps.length - 1 - at;
    const states = terms([
      [last === null ? "Call" : `Step ${last - back}`, highlighted(step.call)],
      ["Your book", highlighted(step.book)],
      ...(back
        ? []
        : [/** @type {[Child[], Child[]]} */ ([heading([other]), highlighted(step.other)])]),
    ]);
    return make("dl", { class: back ? "witness" : "witness failure" }, states);
  });
  const earlier = items.slice(0, -1);
  return make(
    "div",
    { class: "trace" },
    section("Where they disagree", items.slice(-1)),
    earlier.length > 0 && section("The steps before it, on which they agree", earlier),
  );
}
