// The place where a reader answers one part: the input, its buttons, and the verdict.
import { all, button, el, fill } from "./dom.js";
import { inputFor } from "./inputs.js";
import { givenCode } from "./running.js";

/** @typedef {ReturnType<typeof answerBox>} Box */

/** @param {Spec} spec */
export const starterOf = (spec) => (spec.mode === "code" ? spec.starter : "");

export function verdictBox() {
  const verdict = el("div", { className: "ed-verdict", role: "status" });
  /** @param {string} status @param {import("./dom.js").Child[]} children */
  function say(status, ...children) {
    verdict.dataset.status = status;
    fill(verdict, ...children);
  }
  /** A verdict is about one text. What a run printed stays, since the reader mends the code from it. */
  function withdraw() {
    const printed = all(verdict, ":scope > pre");
    if (verdict.dataset.status === "waiting") return;
    if (printed.length) say("old", "From the run before your edit:", ...printed);
    else say("old");
  }
  return { verdict, say, withdraw };
}

/**
 * `save` hears of each edit. `id` is unique on the page.
 * @param {HTMLElement} part @param {Spec} spec @param {string} id @param {(text: string) => void} save @param {() => void} submit
 */
export function answerBox(part, spec, id, save, submit) {
  const { verdict, say, withdraw } = verdictBox();
  /** The text as it was last saved or shown. @type {string | undefined} */
  let current;
  /** @param {string} text */
  function edited(text) {
    current = text;
    withdraw();
    save(text);
  }
  const input = inputFor(part, spec, id, edited, submit);
  /** Shows a stored answer, or else the starter. @param {string} [text] */
  function show(text = starterOf(spec)) {
    if (text === current) return;
    current = text;
    input.write(text);
    withdraw();
  }

  const actions = el("div", { className: "ed-actions" });
  if (spec.mode === "code") {
    const restart = () => {
      if (!confirm("Replace your code with the starter?")) return;
      input.write(spec.starter);
      edited(spec.starter);
    };
    actions.append(button("Start again", restart));
  }
  const given = spec.mode === "code" && givenCode(spec.given);
  const element = el(
    "div",
    { className: "ed-try ed-no-print" },
    given,
    input.element,
    actions,
    verdict,
  );
  all(part, ".ed-question")[0].after(element);
  /** Adds to the verdict. @param {Node} remark */
  const add = (remark) => verdict.append(remark);
  /** On a phone, the box that has the focus can be the last thing on the screen. */
  const showVerdict = () => verdict.scrollIntoView({ block: "nearest" });
  return { ...input, element, actions, say, showVerdict, add, show, withdraw };
}
