// Small helpers. Student text reaches the page only through element(), which makes text nodes,
// or through prose(), which is given only HTML that safe_markdown.py has cleaned.

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const rounded = (value) => Number(value.toFixed(2));
const points = (value) => (value == null ? "–" : String(rounded(value)));
const signed = (value) => (value > 0 ? "+" : "") + points(value);
const outOf = (score, maxScore) => `${points(score)} / ${points(maxScore)}`;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const number = (text) => Number(text.replace(",", ".").replace("−", "-"));
const sum = (rows, key) => rows.reduce((total, row) => total + row[key], 0);
const spaced = (name) => name.replaceAll("_", " ");
// So that "zoe" finds Zoë, and "off_by_one" finds "off by one".
const folded = (text) => spaced(text).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function element(tag, properties, children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of [children].flat()) if (child) node.append(child);
  return node;
}

const prose = (html) => element("div", { className: "prose", innerHTML: html });
const note = (text) => element("p", { className: "note" }, text);
const control = (label, onclick) =>
  element("button", { type: "button", className: "control", onclick }, label);

const isTyping = (event) => event.target.matches("input:not([type=checkbox]), textarea, select");
const hasModifier = (event) => event.altKey || event.ctrlKey || event.metaKey;
