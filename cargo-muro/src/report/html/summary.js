// The header: the score, the count of each outcome, the notices and the theme.

/** @param {Kind} kind */
function dot({ key }) {
  return make("i", { class: `dot ${key}` });
}

function presentKinds() {
  return run.kinds.filter((_, at) => run.tally.counts[at]);
}

/**
 * One coloured segment for each outcome that counts towards the score, kills first.
 * @param {Tally} tally
 */
function shares({ counts }) {
  const segments = run.kinds.flatMap(({ key, label, viable }, at) => {
    const look = { class: key, style: `flex: ${counts[at]}`, title: `${counts[at]} ${label}` };
    return viable && counts[at] ? [make("i", look)] : [];
  });
  return segments.reverse();
}

function showSummary() {
  const { score, findings, mutants, counts } = run.tally;
  document.title = `${run.title} · mutation report`;
  part("title").textContent = run.title;
  part("score").textContent = score;
  part("sampled").hidden = !run.sampled;
  const found = findings ? counted(findings, "finding") : "No findings";
  part("headline").textContent = `${found} · ${counted(mutants, "mutant")}`;
  part("shares").append(...shares(run.tally));
  const kinds = presentKinds();
  const inBarOrder = [
    ...kinds.filter((it) => it.viable).reverse(),
    ...kinds.filter((it) => !it.viable),
  ];
  for (const kind of inBarOrder) {
    const count = make("b", {}, figure(counts[run.kinds.indexOf(kind)]));
    const content = [dot(kind), count, kind.label];
    const title = `${kind.label}: ${kind.meaning}`;
    part("legend").append(make("li", {}, link(toList({ outcome: kind.key }), { title }, content)));
  }
  part("meanings").append(
    ...terms(run.kinds.map((kind) => [[dot(kind), kind.label], sentence([kind.meaning])])),
  );
  part("show-notices").textContent = counted(run.notices.length, "note");
  part("show-notices").hidden = !run.notices.length;
  part("notice-list").append(...run.notices.map((notice) => make("li", {}, prose(notice))));
  part("theme").addEventListener("click", switchTheme);
}

function switchTheme() {
  const { style } = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const dark = style.colorScheme ? style.colorScheme === "dark" : prefersDark;
  style.colorScheme = dark ? "light" : "dark";
}
