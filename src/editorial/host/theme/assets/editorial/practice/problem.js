// A problem's page: check my answer, run my code, and note how each part went.
import { answerBox, checklist } from "./answer.js";
import { all, button, el, field, select, warning } from "./dom.js";
import { grade } from "./grade.js";
import { STATUSES, isDue, noteAnswer, noteHelp, statusOf } from "./marks.js";
import { onReveal } from "./reveal.js";
import { address, keyOf, specsIn } from "./site.js";
import { liveSitting } from "./sitting.js";
import * as store from "./store.js";

const problem = specsIn(document);
const paper = problem.id.slice(0, problem.id.lastIndexOf("/"));
const notebook = /** @type {HTMLAnchorElement} */ (all(document, "[data-notebook]")[0]).href;

/** @param {HTMLElement} part @param {Spec} spec @param {string} key */
function mount(part, spec, key) {
  const box = answerBox(part, spec, key, check);
  const status = select(Object.entries(STATUSES), statusOf(key));
  const showStatus = () => (status.value = statusOf(key));
  status.onchange = () => store.set("marks", key, { status: /** @type {Status} */ (status.value) });
  store.watch("marks", key, showStatus);

  /** @param {boolean} isRight */
  function note(isRight) {
    noteAnswer(key, isRight);
    showStatus();
  }

  async function check() {
    if (spec.mode === "code") {
      const outcome = await box.run(spec, true, notebook);
      if (!["stopped", "unavailable"].includes(outcome.status)) note(outcome.status === "passed");
      return;
    }
    const verdict = grade(spec, box.read());
    const isWrongChoice = spec.mode === "choice" && verdict.status === "wrong";
    const reason =
      isWrongChoice &&
      all(part, `.ed-box-wrong [data-item="${box.read()}"] > div`)[0]?.cloneNode(true);
    const proof =
      verdict.status === "right" &&
      spec.graded === "reasoning" &&
      " Now compare your reasoning with the solution.";
    box.say(verdict.status, verdict.message, reason, proof);
    if (verdict.status !== "unclear") note(verdict.status === "right");
    // Trying the options one by one is no better than looking.
    if (isWrongChoice) noteHelp(key, "solution");
  }

  if (spec.mode === "notebook")
    box.actions.append(
      el("a", { className: "ed-button", href: notebook, download: "" }, "Check it in the notebook"),
    );
  else if (spec.mode !== "self")
    box.actions.prepend(button(spec.mode === "code" ? "Run" : "Check", check, "ed-primary"));
  box.actions.append(field("Progress", status));
  if (isDue(key) && spec.mode !== "code" && spec.mode !== "self") box.write("");

  // The checklist stands in the solution, so opening that cannot count against the reader.
  const isSelfMarked =
    checklist(part, key, (points) => {
      const isFull = points >= spec.points - 1e-9;
      store.set("marks", key, {
        status: !isFull ? "missed" : store.get("help", key) ? "hints" : "alone",
      });
      showStatus();
    }) &&
    (spec.mode === "self" || spec.mode === "notebook");
  for (const fold of all(
    part,
    `:scope > .ed-fold-hint${isSelfMarked ? "" : ", :scope > .ed-fold-solution"}`,
  )) {
    onReveal(fold, () => noteHelp(key, fold.matches(".ed-fold-hint") ? "hint" : "solution"));
  }
}

if (liveSitting(paper)) {
  document.body.classList.add("ed-held-back");
  const link = el(
    "a",
    { href: address(`practice/sit/?paper=${encodeURIComponent(paper)}`) },
    "Go back to it",
  );
  all(document, "h1")[0].after(
    warning("You are sitting this paper, so its hints and solutions are held back. ", link, "."),
  );
} else {
  for (const gate of all(document, ".ed-mock-gate")) {
    gate.toggleAttribute("open", Boolean(store.get("opened", paper)));
    onReveal(gate, () => store.set("opened", paper, {}));
  }
  for (const part of all(document, ".ed-part")) {
    const label = part.dataset.part ?? "";
    if (problem.parts[label]) mount(part, problem.parts[label], keyOf(problem, { label }));
  }
}
