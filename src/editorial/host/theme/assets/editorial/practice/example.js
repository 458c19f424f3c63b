// A lesson's example, opened in an editor. It is a place to try things, and stores nothing.
import { verdictBox } from "./answer.js";
import { button, el } from "./dom.js";
import { codeEditor } from "./editor.js";
import { givenCode, runExample } from "./running.js";

/** The listing and its output stay above, to compare with. @param {HTMLElement} place @param {string} notebook */
export function openExample(place, notebook) {
  /** @type {{code: string, setup: string}} */
  const { code, setup } = JSON.parse(place.dataset.example ?? "");
  const { verdict, say, withdraw } = verdictBox();
  const actions = el("div", { className: "ed-actions" });
  const run = () => runExample({ ...editor, say, actions }, setup, notebook);
  const editor = codeEditor("Your copy of the example", withdraw, run);
  const runButton = button("Run", run, "ed-primary");
  function restart() {
    if (editor.read() === code || !confirm("Replace your code with the example?")) return;
    editor.write(code);
    withdraw();
  }
  editor.write(code);
  actions.append(runButton, button("Start again", restart));
  place.replaceChildren(
    el("div", { className: "ed-try" }, givenCode(setup), editor.element, actions, verdict),
  );
  editor.upgradeIfHosted();
  runButton.focus({ preventScroll: true });
}
