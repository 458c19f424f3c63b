// All that needs the parser of answers. A problem's page loads it only when it is needed.
import { el, textBox } from "./dom.js";
import { asMaths } from "./mathml.js";
import { joined, separated, spread } from "./naming.js";
import { Unclear } from "./tokens.js";
import { readAnswer } from "./values.js";

export { grade } from "./grade.js";

/** @param {string[]} names */
export function namedBoxes(names) {
  const boxes = names.map((name) => Object.assign(textBox(), { ariaLabel: name }));
  const values = () => boxes.map((box) => box.value);
  /** @param {string[]} texts */
  const show = (texts) => boxes.forEach((box, i) => (box.value = texts[i]));
  for (const box of boxes) {
    box.addEventListener("input", (event) => {
      const isPasted = "inputType" in event && event.inputType === "insertFromPaste";
      const pasted = isPasted && spread(box.value, names);
      if (!pasted) return;
      box.value = "";
      show(values().map((own, i) => pasted[i] || own));
    });
  }
  return {
    fields: names.map((name, i) =>
      el(
        "label",
        { className: "ed-field ed-named" },
        el("div", {}, asMaths({ kind: "name", name })),
        boxes[i],
      ),
    ),
    read: () => joined(values(), names),
    write: (/** @type {string} */ text) => show(separated(text, names)),
  };
}

/** Nothing while it cannot be read: half an answer needs no question yet. @param {NumberSpec | FormulaSpec} spec @param {string} text @param {string[]} [names] */
export function readingOf(spec, text, names) {
  try {
    return el("div", {}, el("span", {}, "Read as"), " ", asMaths(readAnswer(spec, text), names));
  } catch (error) {
    if (error instanceof Unclear) return;
    throw error;
  }
}
