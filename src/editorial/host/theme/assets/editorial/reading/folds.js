// Opens the folds around a link's target, and asks before anything is given away.
(() => {
  const TELLING = ".ed-fold:not(.ed-fold-code, .ed-fold-primers), .ed-page-foot .ed-fold";
  const gate = document.querySelector(".ed-mock-gate");

  /** @param {string} hash */
  function targetOf(hash) {
    try {
      return document.getElementById(decodeURIComponent(hash.slice(1)));
    } catch {
      return null; // a stray % in the address
    }
  }

  /** @param {Element | null | undefined} element @returns {HTMLDetailsElement[]} outermost first */
  function foldsAround(element) {
    const fold = element?.parentElement?.closest("details");
    return fold ? [...foldsAround(fold), fold] : [];
  }

  function openTarget() {
    const target = targetOf(location.hash);
    if (!target || (gate && !gate.hasAttribute("open"))) return;
    const folds = foldsAround(target);
    for (const fold of folds) {
      fold.open = true;
      fold.dispatchEvent(new Event("ed-reveal"));
    }
    if (folds.length || gate) target.scrollIntoView();
  }

  /** What to ask before this click takes effect, if anything. @param {Element} clicked */
  function question(clicked) {
    if (clicked.closest(".ed-mock-gate:not([open]) > summary"))
      return "Show this mock's questions? After that, you cannot sit the paper unseen.";
    const link = clicked.closest("a[href^='#']")?.getAttribute("href") ?? "";
    const fold = foldsAround(targetOf(link)).find((fold) => !fold.open && fold.matches(TELLING));
    if (!fold) return "";
    const part = fold.closest(".ed-part")?.getAttribute("data-part");
    const title = `“${fold.querySelector("summary")?.textContent}”`;
    const name = part ? `${title} in part ${part}` : title;
    return `This leads into ${name}, which is closed and may give an answer away. Open it?`;
  }

  /** @param {MouseEvent} event */
  function onClick(event) {
    const clicked = /** @type {Element} */ (event.target);
    const asked = question(clicked);
    if (asked && !confirm(asked)) {
      event.preventDefault();
      event.stopPropagation();
    } else if (location.hash && clicked.closest("a")?.href === location.href) openTarget();
  }

  // The browser may have opened these before the practice tools listen, so we open them afresh.
  for (const fold of foldsAround(targetOf(location.hash))) fold.open = false;
  addEventListener("DOMContentLoaded", openTarget);
  addEventListener("hashchange", openTarget);
  gate?.addEventListener("toggle", openTarget);
  document.addEventListener("click", onClick, true);
})();
