// Tables that sort by any column. The order is in the route, as a column's key after `-` if it falls.

/** How many rows a table has until the reader asks for all. */
const MOST_ROWS = 200;

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {string} [style] `number` sorts largest first, and `wide` is left out of narrow screens
 * @property {(row: Row) => number | string} value what it sorts by
 * @property {(row: Row) => Child | Child[]} cell
 */

const collator = new Intl.Collator("en", { numeric: true });

/**
 * @template Row
 * @param {string} name
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {string} usualOrder
 */
function table(name, columns, rows, usualOrder) {
  /** @param {string} order */
  const columnOf = (order) => columns.find(({ key }) => key === order.replace(/^-/, ""));
  const order = columnOf(route.sort) ? route.sort : usualOrder;
  const [sorting, sign] = [columnOf(order) ?? columns[0], order.startsWith("-") ? -1 : 1];
  const sorted = rows.toSorted((a, b) => {
    const [x, y] = [sorting.value(a), sorting.value(b)];
    return sign * (typeof x === "number" ? x - Number(y) : collator.compare(x, `${y}`));
  });
  const heads = columns.map(({ key, title, style = "" }) => {
    const falls = key === sorting.key ? sign > 0 : style.includes("number");
    const sorter = link({ sort: falls ? `-${key}` : key }, { id: `${name}-by-${key}` }, title);
    const head = make("th", { scope: "col", class: style }, sorter);
    if (key === sorting.key) head.ariaSort = sign > 0 ? "ascending" : "descending";
    return head;
  });
  const body = limited(sorted, MOST_ROWS).map((row) => {
    const cells = columns.map(({ cell, style = "" }) => make("td", { class: style }, cell(row)));
    return make("tr", {}, cells);
  });
  const parts = [make("thead", {}, make("tr", {}, heads)), make("tbody", {}, body)];
  return [make("table", { id: name }, parts), showAll(rows, MOST_ROWS)];
}

/**
 * @template Row
 * @param {Row[]} rows
 * @param {number} most
 */
function limited(rows, most) {
  return route.rows ? rows : rows.slice(0, most);
}

/**
 * @param {unknown[]} rows
 * @param {number} most
 */
function showAll({ length }, most) {
  const offer = `Show all ${figure(length)}`;
  return !route.rows && length > most && link({ rows: "all" }, { class: "link more" }, offer);
}

/**
 * A number that leads to the mutants that it counts.
 * @param {number} count
 * @param {Partial<typeof NO_FILTERS>} filters
 */
function countLink(count, filters, style = "") {
  if (!count) return make("span", { class: "quiet" }, "0");
  return link(toList(filters), { class: style }, figure(count));
}

/**
 * The book of a row, in a run of several.
 * @param {Declared} declared
 */
function bookNote({ book }) {
  return hasSeveralBooks && make("small", {}, fitted(run.books[book].path));
}
