// The bar that shows how much of Python has arrived. A page has one, wherever the reader last was.
import { el } from "./dom.js";

const bar = el("progress", { max: 1 });
const label = el("label", { className: "ed-loading" }, "Loading Python", bar);

/** @param {HTMLElement} place @returns {import("./python.js").OnLoading} */
export const loadingBarIn = (place) => (share) => {
  if (share === undefined) return label.remove();
  bar.value = share;
  if (label.parentNode !== place) place.append(label);
};
