// Text is large enough and dark enough to read.

import { contrast, parseColour } from "./colours.js";
import { fault, pixels } from "./faults.js";

/** Font sizes in pixels. */
export const SMALLEST = { text: 10, script: 8 };
/** WCAG's level AA. */
export const FAINTEST = { text: 4.5, large: 3, graphic: 3 };
const SCRIPTED = "sub, sup, msub, msup, msubsup, munder, mover, munderover, mfrac, mroot";

/** @param {Survey} survey */
export function* illegibleText({ pieces, places }) {
  const written = pieces.filter(({ kind }) => kind === "text" || kind === "symbol");
  for (const place of new Set(written.map(({ place }) => place))) yield* judge(place, place.style);
  for (const place of places) {
    const { element, style } = place;
    if (element.matches("button") && !element.textContent.trim())
      yield* tooFaint(place, style, FAINTEST.graphic);
    else if (element.matches("button, select, textarea, input:not([type=radio], [type=checkbox])"))
      yield* judge(place, style);
    if (element.matches("[class*=ed-]")) yield* judgeAddedWords(place);
  }
}

/** Words that a style sheet adds. @param {Place} place */
function* judgeAddedWords(place) {
  for (const part of ["::before", "::after"]) {
    const style = getComputedStyle(place.element, part);
    if (/^".*\w/.test(style.content) && style.display !== "none") yield* judge(place, style);
  }
}

/** @param {Place} place @param {CSSStyleDeclaration} style */
function* judge(place, style) {
  const size = parseFloat(style.fontSize);
  if (size < SMALLEST.text && (size < SMALLEST.script || !place.element.closest(SCRIPTED)))
    yield fault("small", place.element, `is drawn at ${pixels(size)}`);
  const isLarge = size >= 24 || (size >= 18.66 && Number(style.fontWeight) >= 700);
  yield* tooFaint(place, style, isLarge ? FAINTEST.large : FAINTEST.text);
}

/** @param {Place} place @param {CSSStyleDeclaration} style @param {number} least */
function* tooFaint({ element, backdrop, opacity }, style, least) {
  const ratio = contrast(parseColour(style.color), backdrop, opacity);
  if (ratio < least && !element.closest(":disabled"))
    yield fault("faint", element, `has a contrast of ${ratio.toFixed(2)}, under ${least}`);
}
