// The questions of a running section, with their answer boxes. Nothing here gives a verdict.
import { answerBox } from "./answer.js";
import { button, downloadLink, el, field } from "./dom.js";
import { grade } from "./parsing.js";
import { runCode } from "./running.js";
import * as store from "./store.js";

/** @typedef {{mayRun: boolean, notebook: string, isOpen: () => boolean}} Conditions */

/** Returns a function that shows the stored answer. @param {Posed} posed @param {Conditions} conditions */
export function mountQuestion({ id, element, spec }, { mayRun, notebook, isOpen }) {
  /** The clock decides what is handed in, whatever the page still shows. @param {Partial<Answer>} change */
  function save(change) {
    if (isOpen()) store.set("answers", id, { text: "", ...store.get("answers", id), ...change });
  }
  function submit() {
    if (spec.mode === "code") return mayRun && runCode(box, spec, false, notebook);
    const { status, message } = grade(spec, box.read());
    box.say("unclear", status === "unclear" && box.read() && message);
  }
  const box = answerBox(element, spec, id, (text) => save({ text }), submit);
  const reasoning = el("textarea", {
    rows: 5,
    oninput: () => save({ reasoning: reasoning.value }),
  });

  if (spec.mode === "code")
    box.actions.prepend(
      mayRun ? button("Run", submit, "ed-primary") : "Run is off in this section. ",
    );
  if (spec.mode === "notebook")
    box.actions.append(
      downloadLink("Notebook", notebook),
      " Solve this there. You enter its results at the end.",
    );
  if (spec.mode === "number" || spec.mode === "formula")
    box.element.onchange = ({ target }) => void (target !== reasoning && submit());
  if (spec.graded === "reasoning" && spec.mode !== "self")
    box.element.append(field("Your reasoning", reasoning));

  return () => {
    const stored = store.get("answers", id);
    box.show(stored?.text);
    if (reasoning.value !== (stored?.reasoning ?? "")) reasoning.value = stored?.reasoning ?? "";
  };
}
