// Colours Muro text. No token spans two lines, so a line can be coloured alone.

const TOKEN =
  /(?<comment>--.*)|(?<literal>b?"(?:\\.|[^"\\\n])*"|\d+|(?<![\w':-]):[A-Za-z_][\w'-]*)|(?<name>[A-Za-z_][\w'-]*)|(?<symbol>:=|=>|->|::|==|[→×≡≤⊎⊸|~])|\s+|[^]/gu;

const KEYWORDS = new Set(
  `def data unboxed axiom param import where run internal spec evidence match matchEmpty motive
   let in rewrite lam Pi nu λ Π ν`.split(/\s+/),
);

/** @typedef {{ text: string, start: number, style: string }} Token */

/**
 * @param {string} text
 * @returns {Token[]}
 */
function tokens(text) {
  let declares = false;
  return Array.from(text.matchAll(TOKEN), ({ 0: word, index, groups = {} }) => {
    let style = Object.keys(groups).find((group) => groups[group]) ?? "";
    if (KEYWORDS.has(word)) style = "keyword";
    else if (style === "name") style = declares ? "declared" : /^[A-Z]/.test(word) ? "type" : "";
    if (word.trim()) declares = word === "def" || word === "data" || word === "axiom";
    return { text: word, start: index, style };
  });
}

/** @param {Token} token */
function painted({ text, style }) {
  return style ? make("span", { class: style }, text) : text;
}

/** @param {string} text */
function highlighted(text) {
  return tokens(text).map(painted);
}
