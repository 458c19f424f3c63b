// Whatever scrolls sideways says on which side there is more, and becomes a stop for the Tab key.
(() => {
  const SCROLLERS = ".ed-scrolls, .ed-answer, .ed-output, pre > code, .ed-editor > textarea";

  /** @param {Element} box */
  function sidesWithMore({ scrollLeft, scrollWidth, clientWidth }) {
    const sides = { left: scrollLeft, right: scrollWidth - clientWidth - scrollLeft };
    return Object.entries(sides)
      .flatMap(([side, hidden]) => (hidden > 1 ? side : []))
      .join(" ");
  }

  /** @param {Element[]} boxes */
  function mark(boxes) {
    // All are measured before any is changed, so that the page is laid out once.
    boxes.map(sidesWithMore).forEach((sides, index) => {
      if (!sides) return boxes[index].removeAttribute("data-more");
      boxes[index].setAttribute("data-more", sides);
      boxes[index].setAttribute("tabindex", "0");
    });
  }

  const markAll = () =>
    mark([...document.querySelectorAll(`:is(${SCROLLERS}):not(details:not([open]) *)`)]);

  new ResizeObserver(markAll).observe(document.body);
  document.fonts.addEventListener("loadingdone", markAll);
  for (const type of ["scroll", "input"]) {
    document.addEventListener(
      type,
      ({ target }) => target instanceof Element && target.matches(SCROLLERS) && mark([target]),
      true,
    );
  }
})();
