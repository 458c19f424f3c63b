// One part in a report: the answer as it was handed in, which nothing can change, and the means to mark it.
import { verdictBox } from "./answer.js";
import { checklist, hasChecklist } from "./checklist.js";
import { all, button, el, field } from "./dom.js";
import { inputFor } from "./inputs.js";
import { isSelfMarked, verdictOn } from "./marking.js";

/** @param {Posed} posed @param {Answer} [answer] */
function asHandedIn({ id, element, spec }, answer) {
  /** @param {string} label @param {string} [text] */
  const quoted = (label, text) =>
    text &&
    el(
      "div",
      { className: "ed-field" },
      el("span", {}, label),
      el("pre", { className: "ed-handed" }, text),
    );
  const reasoning = quoted("Your reasoning", answer?.reasoning);
  if (spec.mode !== "choice")
    return [quoted(spec.mode === "code" ? "Your code" : "Your answer", answer?.text), reasoning];
  const ignore = () => {};
  inputFor(element, spec, id, ignore, ignore).write(answer?.text ?? "");
  for (const radio of all(element, ".ed-question input")) radio.setAttribute("disabled", "");
  return [reasoning];
}

/** Like `checklist`, for a part that has none. @param {HTMLElement} place @param {number} of @param {(mark: Mark) => void} onMark */
function pointsField(place, of, onMark) {
  const input = el("input", {
    type: "number",
    min: "0",
    max: `${of}`,
    step: "any",
    required: true,
  });
  input.onchange = () =>
    input.reportValidity() && onMark({ points: input.valueAsNumber, of, ticks: [] });
  place.append(field(`Your own mark, out of ${of}`, input));
  /** @param {Mark} [stored] */
  return (stored) => input === document.activeElement || (input.value = `${stored?.points ?? ""}`);
}

/** @param {Posed} posed @param {Answer | undefined} answer @param {Score | undefined} score @returns {[status: string, message: string]} */
function described({ spec, element }, answer, score) {
  const isOwn = isSelfMarked(spec, hasChecklist(element));
  if (score?.by === "machine") return score.points ? ["right", "Right."] : ["wrong", "Wrong."];
  if (score?.by === "self")
    return [
      score.points < spec.points ? "wrong" : "right",
      `Your own mark: ${+score.points.toFixed(2)} of ${spec.points}.`,
    ];
  if (spec.mode === "notebook")
    return ["unclear", "No result yet. Enter the notebook's results above, or mark it yourself."];
  if (score)
    return ["wrong", `Not answered.${isOwn ? " If you answered on paper, mark it yourself." : ""}`];
  if (spec.mode === "code") return ["waiting", "Not checked yet."];
  const verdict = answer?.text ? verdictOn(spec, answer) : undefined;
  const lead = {
    right: "The answer is right. ",
    wrong: "The answer is wrong. ",
    unclear: "The answer could not be read. ",
    none: "",
  };
  return ["unclear", `${lead[verdict?.status ?? "none"]}Open the solution, and mark your work.`];
}

/** @param {Posed} posed @param {Answer | undefined} answer @param {(mark: Mark) => void} onMark */
export function handedIn(posed, answer, onMark) {
  const { element, spec, facts } = posed;
  const { verdict, say } = verdictBox();
  const actions = el("div", { className: "ed-actions" });
  const isUnread = Boolean(answer) && verdictOn(spec, answer)?.status === "unclear";
  const mayMark = isSelfMarked(spec, hasChecklist(element)) || spec.mode === "notebook" || isUnread;
  const shown = asHandedIn(posed, answer);
  all(element, ".ed-question")[0].after(
    el("div", { className: "ed-try" }, ...shown, verdict, actions),
  );

  /** @type {(mark?: Mark) => unknown} */
  let showMark = () => {};
  if (mayMark && hasChecklist(element)) {
    showMark = checklist(element, facts.points, onMark);
    actions.append(button("Give it 0", () => onMark({ points: 0, of: facts.points, ticks: [] })));
  } else if (mayMark) showMark = pointsField(actions, facts.points, onMark);

  /** What the verdict last showed, so that the details of a run are not wiped. @type {string | undefined} */
  let last;
  /** @param {Score} [score] */
  function show(score) {
    showMark(score?.by === "self" ? score : undefined);
    const [status, message] = described(posed, answer, score);
    if (message !== last) say(status, message, ...all(verdict, ":scope > pre"));
    last = message;
  }
  return { show, say, actions, read: () => answer?.text ?? "" };
}
