// One walk through the page, which measures all that the checks need.

import { hasArea, height, paddingBox, width } from "./boxes.js";
import { WHITE, over, parseColour } from "./colours.js";

/** @type {Record<string, Piece["kind"] | undefined>} */
const KINDS = {
  math: "formula",
  mi: "symbol",
  mn: "symbol",
  mo: "symbol",
  mtext: "symbol",
  img: "image",
  svg: "image",
  button: "control",
  input: "control",
  select: "control",
  textarea: "control",
};
const WITH_PIECES_INSIDE = new Set(["math", "button"]);
/** The share of a line's box, above and below, that letters leave nearly empty. */
const LEADING = 0.2;

/** @returns {Survey} */
export function survey() {
  const isPrint = matchMedia("print").matches;
  /** @type {Survey} */
  const found = { pieces: [], places: [], frames: [], isPrint };

  /** @param {Element} element @param {Omit<Place, "element" | "style">} parent */
  function visit(element, parent) {
    const style = getComputedStyle(element);
    if (!isDrawn(element, style)) return;
    const place = placeOf(element, style, parent, isPrint);
    found.places.push(place);
    if (place.frames[0]?.element === element) found.frames.push(place.frames[0]);
    const kind = KINDS[element.localName];
    if (kind) add(kind, element, place, [boxOf(element, style)]);
    if (kind && !WITH_PIECES_INSIDE.has(element.localName)) return;
    for (const child of shownChildren(element)) {
      if (child instanceof Element) visit(child, place);
      else if (child instanceof Text && child.data.trim())
        add("text", child, place, textBoxes(child, style));
    }
  }

  /** @param {Piece["kind"]} kind @param {Node} node @param {Place} place @param {Box[]} all */
  function add(kind, node, place, all) {
    const boxes = all.filter(hasArea);
    if (boxes.length) found.pieces.push({ kind, node, place, boxes });
  }

  visit(document.body, { frames: [], panel: null, backdrop: WHITE, opacity: 1 });
  return found;
}

/**
 * A field may hold an icon in its padding.
 * @param {Element} element @param {CSSStyleDeclaration} style @returns {Box}
 */
function boxOf(element, style) {
  const box = element.getBoundingClientRect();
  if (element.localName !== "input") return box;
  const [before, after] = [style.paddingLeft, style.paddingRight].map(parseFloat);
  return { left: box.left + before, top: box.top, right: box.right - after, bottom: box.bottom };
}

/** @param {Text} text @param {CSSStyleDeclaration} style */
function textBoxes(text, style) {
  const boxes = lines(text);
  if (boxes.length < 2 || style.whiteSpace !== "pre-wrap") return boxes;
  // Here a space hangs past the end of its line, where nobody misses it.
  const words = [...text.data.matchAll(/\S+/g)];
  return words.flatMap(({ 0: word, index }) => lines(text, index, index + word.length));
}

const range = new Range();

/** The boxes of a text's letters, line by line. @param {Text} text @returns {Box[]} */
export function lines(text, start = 0, end = text.length) {
  range.setStart(text, start);
  range.setEnd(text, end);
  return Array.from(range.getClientRects(), ({ left, top, right, bottom }) => {
    const empty = (bottom - top) * LEADING;
    return { left, right, top: top + empty, bottom: bottom - empty };
  });
}

/** @param {Element} element */
function shownChildren(element) {
  const isClosed = element instanceof HTMLDetailsElement && !element.open;
  return isClosed ? element.querySelectorAll(":scope > summary") : element.childNodes;
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function isDrawn(element, style) {
  if (style.display === "none" || style.visibility === "hidden") return false;
  if (element.localName === "noscript") return false;
  const { position } = style;
  if (position !== "fixed" && position !== "absolute" && style.opacity !== "0") return true;
  // What waits to be called up: a closed drawer, a heading's link, words for a screen reader.
  const box = element.getBoundingClientRect();
  const isSpeck = Math.min(width(box), height(box)) <= 1 && style.overflowX !== "visible";
  return style.opacity !== "0" && !isSpeck && !(position === "fixed" && box.right <= 1);
}

/**
 * @param {Element} element @param {CSSStyleDeclaration} style
 * @param {Omit<Place, "element" | "style">} parent @param {boolean} isPrint
 * @returns {Place}
 */
function placeOf(element, style, parent, isPrint) {
  let { frames, panel, backdrop } = parent;
  const opacity = parent.opacity * Number(style.opacity);
  const background = parseColour(style.backgroundColor);
  // A printer leaves backgrounds out, unless the page insists.
  const isPainted = background[3] > 0 && (!isPrint || style.printColorAdjust === "exact");
  if (isPainted) backdrop = over(background, backdrop, opacity);
  if (style.display !== "inline" && element instanceof HTMLElement && element !== document.body) {
    if (isPainted || style.borderRightWidth !== "0px") panel = element;
    if (style.overflow !== "visible") {
      frames = [{ element, style, box: paddingBox(element) }, ...frames];
      panel = null;
    }
  }
  return { element, style, frames, panel, backdrop, opacity };
}
