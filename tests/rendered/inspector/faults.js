// How a fault is put into words.

const EXCERPT = 50;

/** @param {Fault["kind"]} kind @param {Node} node @param {string} message @returns {Fault} */
export const fault = (kind, node, message) => ({ kind, node, message });

/** @param {number} length */
export const pixels = (length) => `${+length.toFixed(1)} px`;

/** Enough to find a node in the page and in its source. @param {Node} node */
export function describe(node) {
  const own = /** @type {Element} */ (node instanceof Element ? node : node.parentElement);
  const element = own.closest("math") ?? own;
  const name = [element.localName, ...element.classList].join(".");
  const words =
    element instanceof HTMLImageElement
      ? element.src.split("/").at(-1)
      : (element === own ? node : element).textContent;
  return `${name} “${(words ?? "").replace(/\s+/g, " ").trim().slice(0, EXCERPT)}”`;
}
