// Shows a part's state and the reason for it, and lets the reader set it by hand.
import { el, field, fill, select } from "./dom.js";
import { STATUSES, isDue } from "./state.js";

/** @type {Record<Reason, string>} */
const REASONS = {
  wrong: "",
  hand: "",
  blank: "This counts as missed, because you left it blank in a sitting.",
  self: "This counts as missed, because your own mark is not the full one.",
  solution: "This counts as missed, because you saw the solution before you answered.",
  option: "This counts as missed, because you tried another option first.",
};

/** @param {State} state */
function explained(state) {
  if (state.due === undefined) return "";
  if (isDue(state, Date.now())) return "This part is due for review. Try it again without help.";
  const day = new Date(state.due).toLocaleDateString([], { day: "numeric", month: "long" });
  return `${REASONS[state.reason ?? "hand"]} It comes back for review on ${day}.`.trim();
}

/** @param {(status: Status) => void} onChoice */
export function standing(onChoice) {
  const status = select(Object.entries(STATUSES), "none");
  status.onchange = () => onChoice(/** @type {Status} */ (status.value));
  const reason = el("p", { className: "ed-reason", ariaLive: "polite" });
  /** @param {State} state */
  function show(state) {
    status.value = state.status;
    if (reason.textContent !== explained(state)) fill(reason, explained(state));
  }
  return { control: field("Progress", status), reason, show };
}
