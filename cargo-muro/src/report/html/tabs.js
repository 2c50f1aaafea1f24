// The views of the middle pane. Each is built when it is first shown.

/** @type {{ id: string, label: string, build?: () => void }[]} */
const tabs = [
  { id: "source", label: "Source" },
  { id: "definitions", label: "Definitions", build: showDefinitions },
  { id: "matrix", label: "Reach and kills", build: () => new MatrixView() },
  ...(run.oracles.length ? [{ id: "oracles", label: "Oracles", build: showOracles }] : []),
];

function showTabs() {
  tabs.forEach(({ id, label }, at) => {
    const tab = button(label, () => showTab(id), "tab");
    Object.assign(tab, { id: `tab-${id}`, role: "tab", title: `Press ${at + 1}` });
    part("tabs").append(tab);
  });
  showTab("source");
}

/** @param {string} chosen */
function showTab(chosen) {
  for (const tab of tabs) {
    part(tab.id).hidden = tab.id !== chosen;
    part(`tab-${tab.id}`).ariaSelected = `${tab.id === chosen}`;
    if (tab.id !== chosen) continue;
    tab.build?.();
    tab.build = undefined;
  }
  part("file").hidden = chosen !== "source";
  events.dispatchEvent(new Event("tab"));
}
