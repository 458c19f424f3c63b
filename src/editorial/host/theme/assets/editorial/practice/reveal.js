// Tells a reader's opening of a fold from the opening that printing does.

let isPrinting = false;
addEventListener("beforeprint", () => (isPrinting = true));
// The `toggle` events of the print are already queued, and must come first.
addEventListener("afterprint", () => setTimeout(() => (isPrinting = false)));

/** Calls back once each time that the reader opens the fold. @param {Element} fold @param {() => unknown} callback */
export function onReveal(fold, callback) {
  const isOpen = () => fold.hasAttribute("open");
  let isKnown = isOpen();
  function reveal() {
    if (!isKnown) callback();
    isKnown = true;
  }
  fold.querySelector("summary")?.addEventListener("click", () => isOpen() || reveal());
  fold.addEventListener("ed-reveal", ({ target }) => target === fold && reveal());
  // Find-in-page has no event of its own.
  fold.addEventListener("toggle", () => {
    if (!isOpen()) isKnown = false;
    else if (!isPrinting) reveal();
  });
}
