// A formula stands where its sentence puts it.

import { SLACK, excessAcross, paddingBox, union, width } from "./boxes.js";
import { describe, fault, pixels } from "./faults.js";

const SENTENCE = "p, li, td, th, dt, dd, h1, h2, h3, h4, h5, h6, summary, figcaption, label, div";
/** In ems. A space and the mark of a cited number fit in it. */
const WIDEST_GAP = 3;

/** @param {Survey} survey */
export function* misplacedFormulas({ pieces }) {
  const flow = pieces.filter(({ kind }) => kind !== "symbol");
  for (const [index, piece] of flow.entries()) {
    if (piece.kind !== "formula") continue;
    const sentence = sentenceOf(piece);
    const [before, after] = [flow[index - 1], flow[index + 1]].map((other) =>
      other && sentenceOf(other) === sentence ? other : null,
    );
    const reason =
      (before && !follows(before, piece) && `does not follow ${describe(before.node)}`) ||
      (after && !follows(piece, after) && `does not lead to ${describe(after.node)}`) ||
      (isDisplayed(piece) ? offCentre(piece) : (before || after) && outOfLine(piece));
    if (reason) yield fault("formula", piece.node, reason);
  }
}

/** @param {Piece} piece */
const sentenceOf = ({ place }) => place.element.closest(SENTENCE);

/** @param {Piece} piece */
const isDisplayed = ({ place }) => place.element.closest(".ed-display, [display=block]") !== null;

/**
 * Whether `second` comes next on the line, or on a later one.
 * @param {Piece} first @param {Piece} second
 */
function follows(first, second) {
  const [end, start] = [first.boxes[first.boxes.length - 1], second.boxes[0]];
  const em = parseFloat(first.place.style.fontSize);
  const gap = start.left - end.right;
  // A lone minus sign or dot is thin, so it may miss its neighbour's box by a little.
  const isLevel = start.top < end.bottom + em / 4 && end.top < start.bottom + em / 4;
  const isLower =
    start.top > end.top && start.bottom > end.bottom && start.top > end.bottom - em / 2;
  return isLower || (isLevel && gap > -em / 4 && gap < WIDEST_GAP * em);
}

/**
 * A float at the start of a line, or a block, can keep the order and still break the sentence.
 * @param {Piece} formula
 */
function outOfLine(formula) {
  const sentence = sentenceOf(formula);
  /** @type {Element | null} */
  let element = formula.place.element;
  for (; element && element !== sentence; element = element.parentElement) {
    const { float, display } = getComputedStyle(element);
    if (float !== "none") return "floats";
    const holdsNoWords = element.textContent === formula.node.textContent;
    if (holdsNoWords && !/^(inline|math$)/.test(display)) return `is set apart, as a ${display}`;
  }
  return "";
}

/** @param {Piece} formula */
function offCentre({ place: { element, style } }) {
  const holder = element.closest(".ed-display");
  if (!holder || holder.querySelectorAll("math").length > 1) return "";
  const room = paddingBox(holder);
  /** @type {Box[]} */
  const parts = Array.from(element.children, (child) => child.getBoundingClientRect());
  if (!parts.some(width)) return "";
  const drawn = parts.filter(width).reduce(union);
  if (width(drawn) > width(room)) return "";
  const shift = Math.abs(drawn.left + drawn.right - room.left - room.right) / 2;
  const isOff = shift > parseFloat(style.fontSize) || excessAcross(drawn, room) > SLACK;
  return isOff ? `is ${pixels(shift)} off centre` : "";
}
