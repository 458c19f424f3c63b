// The controls in which a reader gives an answer. Each reads and writes it as one text.
import { all, el, field } from "./dom.js";
import { codeEditor } from "./editor.js";
import { shortAnswer } from "./short.js";

/** @typedef {{element: HTMLElement, read: () => string, write: (text: string) => void, upgrade?: () => unknown}} Input */

/** @param {HTMLElement} part @param {string} id @param {(text: string) => void} save @returns {Input} */
function choices(part, id, save) {
  const items = all(part, ".ed-question .ed-item");
  const radios = items.map((item) => {
    const radio = el("input", { type: "radio", name: id, value: item.dataset.item });
    radio.onchange = () => save(radio.value);
    item.replaceWith(el("label", { className: "ed-item" }, radio, ...item.children));
    return radio;
  });
  return {
    element: el("span"),
    read: () => radios.find((radio) => radio.checked)?.value ?? "",
    write: (text) => radios.forEach((radio) => (radio.checked = radio.value === text)),
  };
}

/** @param {(text: string) => void} save @returns {Input} */
function notes(save) {
  const box = el("textarea", { rows: 2, oninput: () => save(box.value) });
  return {
    element: field("Your answer or notes", box),
    read: () => box.value,
    write: (text) => (box.value = text),
  };
}

/**
 * `save` hears of each edit that the reader makes, and of none that `write` makes.
 * @param {HTMLElement} part @param {Spec} spec @param {string} id @param {(text: string) => void} save @param {() => void} submit
 * @returns {Input}
 */
export function inputFor(part, spec, id, save, submit) {
  if (spec.mode === "choice") return choices(part, id, save);
  if (spec.mode === "code")
    return codeEditor(`Your code for Part ${part.dataset.part}`, save, submit);
  if (spec.mode === "number" || spec.mode === "formula") return shortAnswer(spec, save, submit);
  return notes(save);
}
