// The score of each book and of each definition.

/** @typedef {{ name: string, note: Child[], tally: Tally, scope: Partial<typeof NO_FILTERS> }} Scored */

/**
 * @param {string} title
 * @returns {Column<Scored>[]}
 */
function scoreColumns(title) {
  return [
    { key: "name", title, value: ({ name }) => name, cell: scoredName },
    {
      key: "mutants",
      title: "Mutants",
      style: "number",
      value: ({ tally }) => tally.mutants,
      cell: ({ tally, scope }) => countLink(tally.mutants, { ...scope, outcome: "all" }),
    },
    {
      key: "kills",
      title: "Killed",
      style: "number wide",
      value: ({ tally }) => tally.kills,
      cell: ({ tally }) => figure(tally.kills),
    },
    {
      key: "findings",
      title: "Findings",
      style: "number",
      value: ({ tally }) => tally.findings,
      cell: ({ tally, scope }) => countLink(tally.findings, scope, "alert"),
    },
    {
      key: "score",
      title: "Score",
      style: "gauge",
      // What has no score needs no work, so it goes with the best.
      value: ({ tally }) => (tally.percent < 0 ? 101 : tally.percent),
      cell: ({ tally }) =>
        make(
          "div",
          {},
          make("div", { class: "bar" }, shares(tally)),
          make("span", {}, tally.score),
        ),
    },
  ];
}

/**
 * The name keeps the outcome that the reader has chosen, unless that is findings and it has none.
 * @param {Scored} row
 */
function scoredName({ name, note, tally, scope }) {
  const isEmpty = filterValue(route, "outcome") === "findings" && !tally.findings;
  const outcome = isEmpty ? "all" : route.outcome;
  return [link(toList({ ...scope, outcome }), { class: "name" }, name), ...note];
}

function drawScores() {
  fill(part("scores"), [route.sort, route.rows, route.outcome], () => {
    const books = run.books.map(({ path, tally }) => {
      return { name: path, note: [], tally, scope: { book: path } };
    });
    const definitions = run.definitions
      .filter(({ shown }) => shown)
      .map((definition) => {
        const { name, key, tally, capped } = definition;
        const sampled = capped && make("span", { class: "badge known-gap" }, "sampled");
        return { name, note: [sampled, bookNote(definition)], tally, scope: { definition: key } };
      });
    const meaning =
      "A score leaves out the mutants that no evidence could kill: the equivalent and the discarded.";
    return [
      make(
        "article",
        {},
        make("h2", {}, "Scores"),
        make("p", { class: "quiet" }, meaning),
        table("books", scoreColumns("Book"), books, "-findings"),
        table("definitions", scoreColumns("Definition"), definitions, "-findings"),
      ),
    ];
  });
  return undefined;
}
