// A solution's marking scheme, as boxes to tick.
import { all, el, fill, sum } from "./dom.js";

/** @param {HTMLElement} part */
export const hasChecklist = (part) => all(part, ".ed-box-checklist").length > 0;

/** Returns a function that shows a stored mark. @param {HTMLElement} part @param {number} of @param {(mark: Mark) => void} onMark */
export function checklist(part, of, onMark) {
  const [list] = all(part, ".ed-box-checklist");
  const boxes = all(list, ".ed-item").map((item) => {
    const box = el("input", { type: "checkbox", value: item.dataset.item, onchange: mark });
    item.replaceWith(el("label", { className: "ed-item" }, box, ...item.children));
    return box;
  });
  const total = el("p", { role: "status", className: "ed-no-print" });
  list.append(total);

  function mark() {
    const ticks = boxes.flatMap((box, index) => (box.checked ? [index] : []));
    // Thirds of a point need not add up to the whole.
    const isFull = ticks.length === boxes.length;
    onMark({
      points: isFull ? of : sum(ticks.map((index) => Number(boxes[index].value))),
      of,
      ticks,
    });
  }
  /** @param {Mark} [stored] */
  return (stored) => {
    boxes.forEach((box, index) => (box.checked = stored?.ticks.includes(index) ?? false));
    fill(total, stored && `Your own mark: ${+stored.points.toFixed(2)} of ${of}.`);
  };
}
