// Reads the labels of a figure. Matplotlib writes each as a group of outlines, in a font of size
// 100 that the group's transform scales.

import { parseColour } from "./colours.js";

const LABEL = "g[id^=text_] g[transform*=scale]";
const FONT_SIZE = 100;

/** @param {string} address @returns {Promise<Label[]>} */
export async function readLabels(address) {
  const source = await (await fetch(address)).text();
  const figure = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  const groups = /** @type {SVGGElement[]} */ ([...figure.querySelectorAll(LABEL)]);
  const names = groups.map((group) => group.closest("[id^=text_]")?.id ?? "");
  // Only what is in the page can be measured. The data would make that slow, so it is left out.
  figure.replaceChildren(...groups, ...figure.querySelectorAll("defs:not([id^=text_] *)"));
  const stage = document.createElement("div");
  stage.style.cssText = "position: fixed; top: 0; left: 0; visibility: hidden";
  stage.attachShadow({ mode: "open" }).append(figure);
  document.body.append(stage);
  const across = figure.getBoundingClientRect().width;
  const labels = groups.map((group, index) => measure(group, names[index], across));
  stage.remove();
  return labels;
}

/** @param {SVGGElement} group @param {string} name @param {number} across @returns {Label} */
function measure(group, name, across) {
  const { a, b } = /** @type {DOMMatrix} */ (group.getScreenCTM());
  const { left, top, right, bottom } = group.getBoundingClientRect();
  return {
    name,
    size: (FONT_SIZE * Math.hypot(a, b)) / across,
    box: { left: left / across, top: top / across, right: right / across, bottom: bottom / across },
    colour: parseColour(getComputedStyle(group).fill),
    isSlanted: Math.abs(a * b) > 1e-6,
  };
}
