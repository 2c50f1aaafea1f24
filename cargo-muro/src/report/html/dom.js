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

/**
 * @param {Child | Child[]} label
 * @param {() => void} action
 */
function button(label, action, style = "link") {
  const element = make("button", { type: "button", class: style }, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * A button that copies `text`. Where the clipboard is denied, it selects `fallback` instead.
 * @param {string} text
 * @param {Node} fallback
 */
function copyButton(text, fallback, label = "Copy") {
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      element.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(fallback);
      element.textContent = "Selected";
    }
    setTimeout(() => (element.textContent = label), 1500);
  };
  const element = button(label, copy, "copy");
  return element;
}

/** @param {Prose} pieces */
function prose(pieces) {
  return pieces.map((piece, at) => (at % 2 ? make("code", {}, piece) : piece));
}

/** @param {Prose} pieces */
function sentence([first, ...rest]) {
  return [...prose([first.charAt(0).toUpperCase() + first.slice(1), ...rest]), "."];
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
