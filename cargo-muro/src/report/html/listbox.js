/**
 * A list in which one item is selected. The focus stays on the list, so no redraw can lose it.
 * @template Item
 */
class Listbox {
  /**
   * @param {HTMLElement} view
   * @param {number} height of a row, in pixels
   * @param {(item: Item) => Child[]} content
   * @param {(item: Item) => Partial<Route>} choice the change that selects an item
   */
  constructor(view, height, content, choice) {
    this.view = view;
    this.content = content;
    this.choice = choice;
    /** @type {Item[]} */
    this.items = [];
    this.selected = -1;
    this.rows = new Rows(view, height, (index) => this.option(index));
  }

  /**
   * @param {Item[]} items
   * @param {Item | undefined} selected
   */
  show(items, selected) {
    if (items !== this.items) this.view.scrollTop = 0;
    this.items = items;
    this.selected = selected ? items.indexOf(selected) : -1;
    this.view.hidden = items.length === 0;
    this.rows.show(items.length, this.selected);
    if (this.selected < 0) this.view.removeAttribute("aria-activedescendant");
    else this.view.setAttribute("aria-activedescendant", `${this.view.id}-${this.selected}`);
  }

  /** @param {number} step */
  move(step) {
    const item = stepped(this.items, this.selected, step);
    if (item) go(this.choice(item), { replace: this.selected >= 0 });
  }

  /** @param {number} index */
  option(index) {
    const attributes = {
      id: `${this.view.id}-${index}`,
      role: "option",
      "aria-selected": `${index === this.selected}`,
      "aria-posinset": `${index + 1}`,
      "aria-setsize": `${this.items.length}`,
    };
    const option = make("div", attributes, this.content(this.items[index]));
    option.addEventListener("click", () => go(this.choice(this.items[index])));
    return option;
  }
}

/**
 * The item that is `step` places from `index`, or the nearest end.
 * @template Item
 * @param {Item[]} items
 * @param {number} index
 * @param {number} step
 * @returns {Item | undefined}
 */
function stepped(items, index, step) {
  return items[Math.max(0, Math.min(items.length - 1, index + step))];
}
