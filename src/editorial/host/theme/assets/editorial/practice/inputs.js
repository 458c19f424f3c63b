// The controls in which a reader gives an answer. Each reads and writes it as one text.
import { all, el } from "./dom.js";
import { codeEditor } from "./editor.js";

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

/** @param {Spec} spec */
function prompt(spec) {
  if (spec.mode === "formula") {
    const names = [...spec.variables, ...Object.keys(spec.constants)];
    return `Your formula${names.length ? `, in ${names.join(", ")}` : ""}`;
  }
  if (spec.mode !== "number") return "Your answer or notes";
  return Array.isArray(spec.answer)
    ? "Your answer, like (2, 3) or [[1, 2], [3, 4]]"
    : "Your answer";
}

/** @param {Spec} spec @param {(text: string) => void} save @param {() => void} submit @returns {Input} */
function typed(spec, save, submit) {
  const isShort = spec.mode === "number" || spec.mode === "formula";
  const box = isShort
    ? el("input", { autocomplete: "off", autocapitalize: "off", spellcheck: false })
    : el("textarea", { rows: 2 });
  box.oninput = () => save(box.value);
  box.onkeydown = ({ key }) => void (isShort && key === "Enter" && submit());
  return {
    element: el("label", { className: "ed-field ed-wide" }, el("span", {}, prompt(spec)), box),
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
  if (spec.mode === "code") return codeEditor(`Your code for Part ${part.dataset.part}`, save, submit);
  return typed(spec, save, submit);
}
