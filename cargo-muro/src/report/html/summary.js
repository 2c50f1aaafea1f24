// The score, the count of each outcome, and the notices.

/**
 * One coloured segment for each outcome that counts towards the score.
 * @param {Tally} tally
 */
function shares({ counts }) {
  return run.kinds.flatMap(({ key, label, viable }, at) => {
    const look = { class: key, style: `flex: ${counts[at]}`, title: `${counts[at]} ${label}` };
    return viable && counts[at] ? [make("i", look)] : [];
  });
}

function showSummary() {
  document.title = `${run.title} · mutation report`;
  part("title").textContent = run.title;
  const { findings } = run.tally;
  part("headline").textContent =
    `${counted(findings, "finding")} among ${counted(run.mutants.length, "mutant")}`;
  part("score").textContent = run.tally.score;
  part("shares").append(...shares(run.tally));
  run.kinds.forEach(({ key, label }, at) => {
    const count = run.tally.counts[at];
    const content = [make("i", { class: `dot ${key}` }), make("b", {}, figure(count)), label];
    const chip = button(content, () => setFilters({ outcome: key }), "chip");
    if (count) part("legend").append(make("li", {}, chip));
  });
  for (const notice of run.notices) part("notices").append(make("li", {}, prose(notice)));
}

function switchTheme() {
  const { style } = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const dark = style.colorScheme ? style.colorScheme === "dark" : prefersDark;
  style.colorScheme = dark ? "light" : "dark";
}
