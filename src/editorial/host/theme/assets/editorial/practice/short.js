// The boxes for a number or a formula, and beside them how the answer was read.
import { el, fill } from "./dom.js";
import { asMaths } from "./mathml.js";
import { joined, separated, spread } from "./naming.js";
import { Unclear } from "./tokens.js";
import { readAnswer } from "./values.js";

/** @typedef {NumberSpec | FormulaSpec} ShortSpec */

const textBox = () => el("input", { autocapitalize: "off", spellcheck: false });

/** @param {ShortSpec} spec */
function prompt(spec) {
  if (spec.mode === "formula") {
    const names = [...spec.variables, ...Object.keys(spec.constants)];
    return `Your formula${names.length ? `, in ${names.join(", ")}` : ""}`;
  }
  return Array.isArray(spec.answer)
    ? "Your answer, like (2, 3) or [[1, 2], [3, 4]]"
    : "Your answer";
}

/** @param {ShortSpec} spec */
function oneBox(spec) {
  const box = textBox();
  return {
    fields: [el("label", { className: "ed-field ed-wide" }, el("span", {}, prompt(spec)), box)],
    read: () => box.value,
    write: (/** @type {string} */ text) => void (box.value = text),
  };
}

/** @param {string[]} names */
function namedBoxes(names) {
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
        el("span", {}, asMaths({ kind: "name", name })),
        boxes[i],
      ),
    ),
    read: () => joined(values(), names),
    write: (/** @type {string} */ text) => show(separated(text, names)),
  };
}

/** Nothing while it cannot be read: half an answer needs no question yet. @param {ShortSpec} spec @param {string} text @param {string[]} [names] */
function readingOf(spec, text, names) {
  try {
    return [el("span", {}, "Read as"), asMaths(readAnswer(spec, text), names)];
  } catch (error) {
    if (error instanceof Unclear) return [];
    throw error;
  }
}

/** @param {ShortSpec} spec @param {(text: string) => void} save @param {() => void} submit @returns {import("./inputs.js").Input} */
export function shortAnswer(spec, save, submit) {
  const names = spec.mode === "number" ? spec.names : undefined;
  const { fields, read, write } = names ? namedBoxes(names) : oneBox(spec);
  const reading = el("div", { className: "ed-reading" });
  const showReading = () => fill(reading, ...readingOf(spec, read(), names));
  const element = el("div", { className: "ed-short" }, ...fields, reading);
  element.oninput = () => {
    showReading();
    save(read());
  };
  element.onkeydown = ({ key, isComposing }) => void (key === "Enter" && !isComposing && submit());
  return {
    element,
    read,
    write(text) {
      write(text);
      showReading();
    },
  };
}
