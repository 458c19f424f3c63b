// A countdown.
import { el, fill } from "./dom.js";

/** @param {number} milliseconds */
function face(milliseconds) {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  const [minutes, rest] = [Math.floor(seconds / 60) % 60, seconds % 60].map((n) =>
    `${n}`.padStart(2, "0"),
  );
  return `${Math.floor(seconds / 3600)}:${minutes}:${rest}`;
}

/** @param {number} deadline @param {() => void} onTimeUp */
export function countdown(deadline, onTimeUp) {
  const element = el("b", { role: "timer", ariaLabel: "Time left" }, face(deadline - Date.now()));
  const ticking = setInterval(() => {
    fill(element, face(deadline - Date.now()));
    if (Date.now() < deadline) return;
    clearInterval(ticking);
    onTimeUp();
  }, 500);
  return { element, stop: () => clearInterval(ticking) };
}
