// Nothing is cut off, covered, or out of sight at the side.

import { SLACK, collisions, excessAcross, excessDown, hasArea, intersection } from "./boxes.js";
import { describe, fault, pixels } from "./faults.js";
import { lines } from "./survey.js";

const MENU_TITLE = ".md-nav__title, .md-nav--lifted > ul > .md-nav__item--active > .md-nav__link";
const NUMBER = /\d[\d.,]*\d/g;

/** @param {string} overflow */
const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";

/** @param {Survey} survey */
export function* clippedPieces({ pieces, isPrint }) {
  const right = document.documentElement.scrollWidth - scrollX;
  const page = { left: -scrollX, right, top: -Infinity, bottom: Infinity };
  for (const { kind, node, place, boxes } of pieces) {
    if (kind === "formula") continue; // its symbols are what can be lost
    const lost = Math.max(...boxes.map((box) => lostLength(box, place.frames, page, isPrint)));
    if (lost > SLACK) yield fault("clipped", node, `loses ${pixels(lost)}`);
  }
}

/**
 * How much of a box no scrolling brings into view.
 * @param {Box} whole @param {Frame[]} frames @param {Box} page @param {boolean} isPrint
 */
function lostLength(whole, frames, page, isPrint) {
  let box = whole;
  for (const frame of frames) {
    const lost = excessOver(box, frame, isPrint);
    if (lost > SLACK) return lost;
    box = intersection(box, frame.box);
    if (!hasArea(box)) return 0;
  }
  return excessAcross(box, page);
}

/** @param {Box} box @param {Frame} frame @param {boolean} isPrint */
function excessOver(box, { element, style, box: room }, isPrint) {
  let [across, down] = [excessAcross(box, room), excessDown(box, room)];
  if (across <= SLACK && down <= SLACK) return 0;
  // An ellipsis tells the reader that a title goes on.
  if (style.overflowX === "visible" || style.textOverflow === "ellipsis") across = 0;
  else if (scrolls(style.overflowX) && !isPrint) across = room.left - element.scrollLeft - box.left;
  if (style.overflowY === "visible") down = 0;
  else if (scrolls(style.overflowY) && !isPrint) down = room.top - element.scrollTop - box.top;
  return Math.max(across, down);
}

/** @param {Survey} survey */
export function* brokenNumbers({ pieces }) {
  for (const { node, place, boxes } of pieces) {
    if (!(node instanceof Text) || boxes.length < 2 || place.element.closest("pre")) continue;
    for (const { 0: number, index } of node.data.matchAll(NUMBER)) {
      const [first, ...others] = lines(node, index, index + number.length).filter(hasArea);
      if (others.some(({ top }) => top > first.bottom))
        yield fault("clipped", node, `breaks ${number} over lines`);
    }
  }
}

/** A long menu scrolls away under its title, which has a background. @param {Node} node */
const isMenuTitle = (node) => Boolean(node.parentElement?.closest(MENU_TITLE));

/** @param {Survey} survey */
export function* overlaps({ pieces }) {
  const shown = pieces
    .filter(({ kind }) => kind !== "symbol")
    .flatMap(({ node, place, boxes }) =>
      boxes.map((whole) => ({
        node,
        panel: place.panel,
        box: place.frames.reduce((box, frame) => intersection(box, frame.box), whole),
      })),
    )
    .filter(({ box }) => hasArea(box));
  for (const [{ node: upper }, { node: lower }] of collisions(shown, SLACK)) {
    if (isMenuTitle(upper) !== isMenuTitle(lower)) continue;
    if (!upper.contains(lower) && !lower.contains(upper))
      yield fault("overlap", upper, `overlaps ${describe(lower)}`);
  }
  for (const [panel, inside] of Map.groupBy(shown, ({ panel }) => panel)) {
    if (!panel) continue;
    const edges = panel.getBoundingClientRect();
    for (const { node, box } of inside) {
      if (excessAcross(box, edges) > SLACK)
        yield fault("overlap", node, `crosses the edge of ${describe(panel)}`);
    }
  }
}

/** @param {Survey} survey */
export function* sidewaysScrolling({ places, frames, isPrint }) {
  const page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) {
    const culprit = places.findLast(
      ({ element, frames: around }) =>
        around.every((frame) => frame.element === element) &&
        element.getBoundingClientRect().right > page.clientWidth + SLACK,
    );
    const excess = pixels(page.scrollWidth - page.clientWidth);
    yield fault("sideways", culprit?.element ?? document.body, `makes the page ${excess} too wide`);
  }
  if (isPrint) return; // paper does not scroll, so there it is clipped
  for (const { element, style } of frames) {
    const hidden = element.scrollWidth - element.clientWidth;
    if (hidden > SLACK && scrolls(style.overflowX) && !showsThatItScrolls(element, style))
      yield fault("sideways", element, `scrolls by ${pixels(hidden)} and does not show it`);
  }
}

/**
 * A scroll bar does not count, since a phone hides it.
 * @param {Element} element @param {CSSStyleDeclaration} style
 */
function showsThatItScrolls(element, style) {
  return (
    style.backgroundImage !== "none" ||
    style.maskImage !== "none" ||
    ["::before", "::after"].some((part) => getComputedStyle(element, part).content !== "none")
  );
}
