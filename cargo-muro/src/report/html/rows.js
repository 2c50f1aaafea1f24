/** How many rows are built on each side of the view. */
const ROW_MARGIN = 20;

/** A scrolling list of equally high rows, of which only those near the view exist. */
class Rows {
  /**
   * @param {HTMLElement} view the scrolling element
   * @param {number} height of a row, in pixels
   * @param {(index: number) => HTMLElement} build
   * @param {number} few up to this many rows are all built, for the browser's own search
   */
  constructor(view, height, build, few = 0) {
    this.view = view;
    this.height = height;
    this.build = build;
    this.few = few;
    this.count = 0;
    /** The rows that exist: from `first` up to, but not including, `last`. */
    this.first = this.last = 0;
    this.body = view.appendChild(make("div", { class: "rows", style: `--row: ${height}px` }));
    view.addEventListener("scroll", () => this.follow(), { passive: true });
    new ResizeObserver(() => this.follow()).observe(view);
  }

  /**
   * Builds the rows afresh, and scrolls to `target` if that row is out of sight.
   * @param {number} count
   */
  show(count, target = -1) {
    this.count = count;
    this.body.style.height = `${count * this.height}px`;
    const [top, bottom] = this.inView();
    if (target >= 0 && (target <= top || target >= bottom - 2)) {
      this.view.scrollTop = target * this.height - this.view.clientHeight / 3;
    }
    this.draw();
  }

  inView() {
    const { scrollTop, clientHeight } = this.view;
    const bottom = Math.ceil((scrollTop + clientHeight) / this.height);
    return [Math.floor(scrollTop / this.height), bottom];
  }

  follow() {
    const [top, bottom] = this.inView();
    if (top < this.first || Math.min(bottom, this.count) > this.last) this.draw();
  }

  draw() {
    const [top, bottom] = this.inView();
    const margin = this.count <= this.few ? this.few : ROW_MARGIN;
    this.last = Math.min(this.count, bottom + margin);
    this.first = Math.min(this.last, Math.max(0, top - margin));
    const rows = [];
    for (let index = this.first; index < this.last; index++) rows.push(this.build(index));
    this.body.style.paddingTop = `${this.first * this.height}px`;
    this.body.replaceChildren(...rows);
  }
}
