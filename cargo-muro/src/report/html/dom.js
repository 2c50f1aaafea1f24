// Building the page. Text only ever enters it as text nodes.

/** @typedef {Node | string | false | null} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {Element} Found
 * @param {string} selector
 * @param {new () => Found} type
 * @returns {Found}
 */
function query(selector, type) {
  const element = document.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`the page has no ${selector}`);
}

/** @param {string} id */
function part(id) {
  return query(`#${id}`, HTMLElement);
}

/** What each element was last built from. @type {WeakMap<Element, string>} */
const builtFrom = new WeakMap();

/**
 * Builds an element's content, unless it was last built from the same inputs.
 * @param {HTMLElement} element
 * @param {unknown[]} inputs
 * @param {() => Child[]} build
 * @returns {boolean} whether it was built
 */
function fill(element, inputs, build) {
  const key = JSON.stringify(inputs);
  if (builtFrom.get(element) === key) return false;
  builtFrom.set(element, key);
  element.replaceChildren(...make("div", {}, build()).childNodes);
  return true;
}

/**
 * @param {string} title
 * @param {...(Child | Child[])} content
 */
function section(title, ...content) {
  return make("section", {}, make("h3", {}, title), ...content);
}

/**
 * A block of text with a button that copies it. Where the clipboard is denied, it selects the text.
 * @param {string} text
 * @param {Child | Child[]} content
 */
function copyable(text, content, style = "") {
  const block = make("pre", {}, content);
  const button = make("button", { type: "button", class: "copy", "aria-live": "polite" }, "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(block);
      button.textContent = "Selected";
    }
  });
  return make("div", { class: `copyable ${style}` }, block, button);
}

/** How many characters at the end of a name are never cut. */
const NAME_TAIL = 14;

/**
 * A name on one line. If it does not fit it loses its middle, since names differ most at the end.
 * @param {string} name
 */
function fitted(name, style = "") {
  const signs = [...name];
  const [head, tail] = [signs.slice(0, -NAME_TAIL), signs.slice(-NAME_TAIL)];
  const halves = [head, tail].map((half) => make("span", {}, half.join("")));
  return make("span", { class: `fitted ${style}`, title: name }, halves);
}

/** @param {Prose} pieces */
function prose(pieces) {
  return pieces.map((piece, at) => (at % 2 ? make("code", {}, piece) : piece));
}

/** @param {Prose} pieces */
function heading([first, ...rest]) {
  // Only a plain word is ours to capitalise: a sentence may begin with the path of a book.
  return prose([first.replace(/^[a-z](?=[a-z-]*:? )/, (letter) => letter.toUpperCase()), ...rest]);
}

/** @param {Prose} pieces */
function sentence(pieces) {
  return [...heading(pieces), "."];
}

/** @param {Prose[]} sentences */
function notes(sentences) {
  const items = sentences.map((note) => make("li", {}, sentence(note)));
  return items.length > 0 && make("ul", { class: "notes" }, items);
}

/** @param {[Child | Child[], Child | Child[]][]} pairs */
function terms(pairs) {
  return pairs.flatMap(([term, meaning]) => [make("dt", {}, term), make("dd", {}, meaning)]);
}

/** @param {number} count */
function figure(count) {
  return count.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}
