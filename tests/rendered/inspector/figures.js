// The labels inside a figure can be read too.

import { collisions, excessAcross, excessDown, hasArea, height, width } from "./boxes.js";
import { canvas, contrast, luminance, over } from "./colours.js";
import { fault, pixels } from "./faults.js";
import { readLabels } from "./labels.js";
import { FAINTEST, SMALLEST } from "./legibility.js";

/** The width in pixels at which a figure is painted to find what lies behind its labels. */
const PAINTED = 600;
const SLACK = 1.5 / PAINTED;

/**
 * What does not depend on the width, by address.
 * @type {Map<string, {smallest: number, faults: Fault[]}>}
 */
const studied = new Map();

/** @param {Survey} survey */
export async function figureFaults({ pieces }) {
  const faults = [];
  for (const { node, place, boxes } of pieces) {
    if (!(node instanceof HTMLImageElement) || !node.currentSrc.endsWith(".svg")) continue;
    const figure = studied.get(node.currentSrc) ?? (await study(node, place.backdrop));
    studied.set(node.currentSrc, figure);
    faults.push(...figure.faults);
    const size = figure.smallest * width(boxes[0]);
    if (size < SMALLEST.text) faults.push(fault("small", node, `has labels of ${pixels(size)}`));
  }
  return faults;
}

/** @param {HTMLImageElement} image @param {Colour} backdrop */
async function study(image, backdrop) {
  const labels = (await readLabels(image.currentSrc)).filter(({ box }) => hasArea(box));
  return {
    smallest: Math.min(...labels.map(({ size }) => size)),
    faults: [...misplacedLabels(image, labels), ...faintLabels(image, labels, backdrop)],
  };
}

/** @param {HTMLImageElement} image @param {Label[]} labels */
function* misplacedLabels(image, labels) {
  const edges = { left: 0, top: 0, right: 1, bottom: image.naturalHeight / image.naturalWidth };
  for (const { name, box } of labels) {
    if (Math.max(excessAcross(box, edges), excessDown(box, edges)) > SLACK)
      yield fault("clipped", image, `cuts off its label ${name}`);
  }
  // The box of a slanted label is mostly empty.
  const upright = labels.filter(({ isSlanted }) => !isSlanted);
  for (const [one, other] of collisions(upright, SLACK)) {
    if (one.name !== other.name)
      yield fault("overlap", image, `has its label ${one.name} over ${other.name}`);
  }
}

/** @param {HTMLImageElement} image @param {Label[]} labels @param {Colour} backdrop */
function* faintLabels(image, labels, backdrop) {
  const down = (PAINTED * image.naturalHeight) / image.naturalWidth;
  const painting = canvas(PAINTED, down);
  painting.drawImage(image, 0, 0, PAINTED, down);
  for (const { name, box, colour } of labels) {
    const ratio = contrast(colour, over(colourBehind(box, painting), backdrop));
    if (ratio < FAINTEST.graphic)
      yield fault("faint", image, `has a contrast of ${ratio.toFixed(2)} in its label ${name}`);
  }
}

/**
 * Letters cover less than half of a box just around them, so the median is what lies behind.
 * @param {Box} box @param {CanvasRenderingContext2D} painting
 */
function colourBehind(box, painting) {
  const margin = 2;
  const { data } = painting.getImageData(
    box.left * PAINTED - margin,
    box.top * PAINTED - margin,
    width(box) * PAINTED + 2 * margin,
    height(box) * PAINTED + 2 * margin,
  );
  const samples = [];
  for (let at = 0; at < data.length; at += 4) {
    /** @type {Colour} */
    const colour = [data[at], data[at + 1], data[at + 2], data[at + 3] / 255];
    samples.push({ colour, lightness: luminance(colour) });
  }
  return samples.sort((a, b) => a.lightness - b.lightness)[samples.length >> 1].colour;
}
