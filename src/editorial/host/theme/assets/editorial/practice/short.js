// The boxes for a number or a formula, and beside them how the answer was read.
import { el, fill, textBox } from "./dom.js";

/** @typedef {NumberSpec | FormulaSpec} ShortSpec */

/** @type {typeof import("./parsing.js") | undefined} Kept, so that a later check ends before the reader can leave. */
let parser;
/** Nothing if the network fails. The plain box then still keeps what is typed. */
export const parsing = async () => (parser ??= await import("./parsing.js").catch(() => undefined));

/** @param {ShortSpec} spec */
function prompt(spec) {
  if (spec.mode === "formula")
    return spec.variables.length ? `Your formula, in ${spec.variables.join(", ")}` : "Your formula";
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
    /** @param {string} text */
    write(text) {
      box.value = text;
    },
  };
}

/** @param {ShortSpec} spec @param {(text: string) => void} save @param {() => void} submit @returns {import("./inputs.js").Input} */
export function shortAnswer(spec, save, submit) {
  const names = spec.mode === "number" ? spec.names : undefined;
  let boxes = oneBox(spec);
  const reading = el("div", { className: "ed-reading" });
  const element = el("div", { className: "ed-short" }, ...boxes.fields, reading);
  const read = () => boxes.read();

  async function showReading() {
    if (read()) await parsing();
    fill(reading, parser?.readingOf(spec, read(), names));
  }
  /** @param {string[]} names */
  async function useNamedBoxes(names) {
    const named = (await parsing())?.namedBoxes(names);
    if (!named) return;
    named.write(read());
    boxes = named;
    fill(element, ...boxes.fields, reading);
  }

  if (names) useNamedBoxes(names);
  element.oninput = () => {
    showReading();
    save(read());
  };
  element.onkeydown = ({ key, isComposing }) => void (key === "Enter" && !isComposing && submit());
  return {
    element,
    read,
    write(text) {
      boxes.write(text);
      showReading();
    },
  };
}
