// Finds what a reader would see is wrong with the page as it is drawn now.

import { describe } from "./faults.js";
import { figureFaults } from "./figures.js";
import { misplacedFormulas } from "./formulas.js";
import { brokenNumbers, clippedPieces, overlaps, sidewaysScrolling } from "./layout.js";
import { illegibleText } from "./legibility.js";
import { rawMarkup } from "./markup.js";
import { survey } from "./survey.js";

const LAYOUT_CHECKS = [misplacedFormulas, clippedPieces, overlaps, sidewaysScrolling];
const TEXT_CHECKS = [brokenNumbers, rawMarkup, illegibleText];
/** Longer than the page's own scripts wait after a change of size, in milliseconds. */
const PAUSE = 60;

export function unfold() {
  for (const fold of document.querySelectorAll("details")) fold.open = true;
}

/** @param {"light" | "dark"} theme */
export function chooseTheme(theme) {
  const choice = `input[data-md-color-media="(prefers-color-scheme: ${theme})"]`;
  /** @type {HTMLElement} */ (document.querySelector(choice)).click();
}

export async function inspect() {
  await Promise.all([settle(), loadImages()]);
  const page = survey();
  return report([...run([...LAYOUT_CHECKS, ...TEXT_CHECKS], page), ...(await figureFaults(page))]);
}

/** The checks whose results differ from one browser to the next. */
export async function inspectLayout() {
  await settle();
  return report(run(LAYOUT_CHECKS, survey()));
}

/** @param {((page: Survey) => Iterable<Fault>)[]} checks @param {Survey} page */
const run = (checks, page) => checks.flatMap((check) => [...check(page)]);

/** One fault of a kind is enough for a node, or for a formula. @param {Fault[]} faults */
function report(faults) {
  const lines = faults.map(({ kind, node, message }) => ({ kind, what: describe(node), message }));
  return [...new Map(lines.map((line) => [line.kind + line.what, line])).values()];
}

async function settle() {
  await new Promise(requestAnimationFrame);
  await document.fonts.ready;
  await new Promise(requestAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve, PAUSE));
  for (const animation of document.getAnimations()) {
    if (animation instanceof CSSTransition) animation.finish();
  }
}

function loadImages() {
  const shown = [...document.images].filter((image) => image.checkVisibility());
  for (const image of shown) image.loading = "eager";
  // One that is missing is an error on the console.
  return Promise.allSettled(shown.map((image) => image.decode()));
}
