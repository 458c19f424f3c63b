// Building elements. A string always goes in as text, never as HTML.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {Child[]} children
 */
export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  // After Back, a browser would refill a control from its own memory, over what is stored.
  if (["input", "select", "textarea"].includes(tag)) element.setAttribute("autocomplete", "off");
  return fill(Object.assign(element, properties), ...children);
}

/** @template {Element} E @param {E} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
  return parent;
}

/** @param {ParentNode} parent @param {string} selector */
export const all = (parent, selector) =>
  /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);

/** @param {string} text @param {() => unknown} onclick */
export const button = (text, onclick, className = "") =>
  el("button", { type: "button", onclick, className }, text);

/** @param {string} text @param {string} href */
export const downloadLink = (text, href) =>
  el("a", { className: "ed-button", href, download: "" }, text);

/** @param {string} text @param {HTMLElement} control */
export const field = (text, control) =>
  el("label", { className: "ed-field" }, el("span", {}, text), control);

/** @param {string[][]} options pairs of a value and its text @param {string} value */
export function select(options, value) {
  const choices = options.map(([own, text]) =>
    el("option", { value: own, selected: own === value }, text),
  );
  return el("select", {}, ...choices);
}

/** @param {string[]} head @param {Child[][]} rows */
export function table(head, rows) {
  const lines = rows.map((row) => el("tr", {}, ...row.map((cell) => el("td", {}, cell))));
  const top = el("tr", {}, ...head.map((text) => el("th", {}, text)));
  return el(
    "div",
    { className: "ed-scrolls" },
    el("table", { className: "ed-plain" }, top, ...lines),
  );
}

/** @param {Child[]} children */
export const warning = (...children) =>
  el("p", { className: "ed-box ed-box-warning", role: "alert" }, ...children);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${+count.toFixed(2)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} time */
export const dateAndTime = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** @param {number[]} numbers */
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** @param {Record<string, string>} values the empty ones are left out */
export function keepInAddress(values) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value));
  history.replaceState(null, "", `${query}` ? `?${query}` : location.pathname);
}

export const textBox = () => el("input", { autocapitalize: "off", spellcheck: false });
