// Rectangles.

/** Browsers round edges to whole pixels, each in its own way. */
export const SLACK = 1.5;

/** @param {Box} box */
export const width = (box) => box.right - box.left;

/** @param {Box} box */
export const height = (box) => box.bottom - box.top;

/** @param {Box} box */
export const hasArea = (box) => width(box) > 0 && height(box) > 0;

/** Its width or height is negative if they do not meet. @param {Box} a @param {Box} b */
export const intersection = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});

/** @param {Box} a @param {Box} b */
export const union = (a, b) => ({
  left: Math.min(a.left, b.left),
  top: Math.min(a.top, b.top),
  right: Math.max(a.right, b.right),
  bottom: Math.max(a.bottom, b.bottom),
});

/** How far `inner` sticks out at a side. @param {Box} inner @param {Box} outer */
export const excessAcross = (inner, outer) =>
  Math.max(outer.left - inner.left, inner.right - outer.right);

/** How far `inner` sticks out above or below. @param {Box} inner @param {Box} outer */
export const excessDown = (inner, outer) =>
  Math.max(outer.top - inner.top, inner.bottom - outer.bottom);

/** The box inside an element's borders. @param {Element} element */
export function paddingBox(element) {
  const outer = element.getBoundingClientRect();
  const [left, top] = [outer.left + element.clientLeft, outer.top + element.clientTop];
  return { left, top, right: left + element.clientWidth, bottom: top + element.clientHeight };
}

/**
 * Each pair that shares more than `slack` both ways.
 * @template {{box: Box}} Item
 * @param {Item[]} items @param {number} slack
 */
export function* collisions(items, slack) {
  const sorted = items.toSorted((a, b) => a.box.top - b.box.top);
  for (const [index, upper] of sorted.entries()) {
    for (let next = index + 1; sorted[next]?.box.top < upper.box.bottom; next++) {
      const shared = intersection(upper.box, sorted[next].box);
      if (width(shared) > slack && height(shared) > slack) yield [upper, sorted[next]];
    }
  }
}
