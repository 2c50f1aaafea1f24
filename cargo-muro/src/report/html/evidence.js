// What each piece of evidence does for the score, with the idle ones first.

/** @typedef {{ entry: Entry, reaches: number, kills: number, alone: number, breaks: number }} Work */

const IDLE = {
  key: "idle",
  label: "idle",
  meaning: "Reaches mutants and kills none. Let it state more.",
};
const APART = {
  key: "apart",
  label: "unrelated",
  meaning: "Reaches no mutant, as with many lemmas.",
};
const OVERLAPS = {
  key: "overlaps",
  label: "overlapping",
  meaning: "Other evidence kills all that it kills.",
};
const NEEDED = { key: "needed", label: "needed", meaning: "Is the only killer of some mutant." };
const SPARE = {
  key: "apart",
  label: "spare",
  meaning: "An axiom that kills nothing beyond the other evidence.",
};
const ROLES = [IDLE, SPARE, OVERLAPS, NEEDED, APART];

/** @param {Work} work */
function roleOf({ entry, reaches, kills, alone }) {
  // Only the first statement that is found false of a mutant is stored, so an axiom may do more.
  if (entry.axiom) return kills ? NEEDED : SPARE;
  return alone ? NEEDED : kills ? OVERLAPS : reaches ? IDLE : APART;
}

/** @returns {Work[]} */
function workOfEvidence() {
  const all = run.entries.map((entry) => ({ entry, reaches: 0, kills: 0, alone: 0, breaks: 0 }));
  for (const { reachers, killers, broken } of listOrder.filter((mutant) => kindOf(mutant).viable)) {
    for (const at of reachers) all[at].reaches++;
    for (const at of killers) all[at].kills++;
    for (const at of broken) all[at].breaks++;
    if (killers.length === 1) all[killers[0]].alone++;
  }
  return all
    .filter(({ entry }, at) => entry.evidence && firstEntries[at] === at)
    .sort((a, b) => b.reaches - a.reaches);
}

/**
 * @param {number} most the greatest reach, which fills a bar
 * @returns {Column<Work>[]}
 */
function evidenceColumns(most) {
  return [
    { key: "name", title: "Evidence", value: ({ entry }) => entry.name, cell: evidenceName },
    {
      key: "role",
      title: "Role",
      style: "role",
      value: (work) => ROLES.indexOf(roleOf(work)),
      cell: (work) => make("span", { class: `badge ${roleOf(work).key}` }, roleOf(work).label),
    },
    {
      key: "reaches",
      title: "Reaches",
      style: "number",
      value: ({ reaches }) => reaches,
      cell: ({ entry, reaches }) =>
        entry.axiom ? "–" : countLink(reaches, { outcome: "all", reacher: entry.key }),
    },
    {
      key: "kills",
      title: "Kills",
      style: "number",
      value: ({ kills }) => kills,
      cell: ({ entry, kills }) => countLink(kills, { outcome: "all", killer: entry.key }),
    },
    {
      key: "alone",
      title: "Only killer",
      style: "number wide",
      value: ({ alone }) => alone,
      cell: ({ alone }) => make("span", { class: alone ? "" : "quiet" }, figure(alone)),
    },
    {
      key: "share",
      title: "Kills within reach",
      style: "gauge wide",
      value: ({ kills, reaches }) => kills / Math.max(1, reaches),
      cell: (work) => reachBar(work, most),
    },
  ];
}

/** @param {Work} work */
function evidenceName({ entry, breaks }) {
  const { name, file, axiom } = entry;
  return [
    file === null ? name : link(toLine(entry), { class: "name" }, name),
    axiom && make("span", { class: "badge axiom" }, "axiom"),
    axiom && make("small", {}, sentence(axiom)),
    breaks > 0 &&
      make(
        "small",
        {},
        `Its proof breaks under ${counted(breaks, "mutant")} that it does not refute.`,
      ),
    bookNote(entry),
  ];
}

/**
 * @param {Work} work
 * @param {number} most
 */
function reachBar({ reaches, kills }, most) {
  const segments = Object.entries({ killed: kills, reach: reaches - kills })
    .filter(([, count]) => count > 0)
    .map(([key, count]) => make("i", { class: key, style: `flex: ${count}` }));
  return make("div", { class: "bar", style: `width: ${(100 * reaches) / most}%` }, segments);
}

function drawEvidence() {
  fill(part("evidence"), [route.sort, route.rows], () => {
    const all = workOfEvidence();
    const cards = ROLES.flatMap((role) => {
      const count = all.filter((work) => roleOf(work) === role).length;
      if (!count && role !== IDLE) return [];
      return card(`${figure(count)} ${role.label}`, "", role.meaning, count ? role.key : "");
    });
    const meaning = all.length
      ? "Evidence reaches a mutant if checking it runs the changed term, and kills it if it then fails."
      : "The books have no evidence yet.";
    const columns = evidenceColumns(Math.max(1, all[0]?.reaches ?? 0));
    return [
      make(
        "article",
        {},
        make("h2", {}, "Which evidence is idle?"),
        make("p", { class: "quiet" }, meaning),
        all.length > 0 && [
          make("ul", { class: "cards" }, cards),
          ...table("work", columns, all, "role"),
        ],
      ),
    ];
  });
  return undefined;
}

/**
 * @param {string} value
 * @param {string} label
 * @param {string} meaning
 */
function card(value, label, meaning, style = "") {
  const name = label && make("h3", {}, label);
  return make("li", { class: style }, name, make("strong", {}, value), make("p", {}, meaning));
}
