// The Print control prints a copy of the page, so that no fold on the screen opens or closes.
(() => {
  const HELP = ":is(.ed-fold, .ed-box-drill):not(.ed-question *, .ed-setting *)";
  const WORKED = ".ed-fold:not(.ed-fold-code, .ed-fold-primers)";

  /** Paper needs the light figures, which a browser does not fetch until they are on show.
   * @param {ParentNode} within */
  function fetchFigures(within) {
    const images = /** @type {NodeListOf<HTMLImageElement>} */ (
      within.querySelectorAll("img:not(.ed-only-dark *, details:not([open]) *)")
    );
    for (const image of images) image.loading = "eager";
    return [...images];
  }

  const removeCopy = () => document.querySelector(".ed-print-copy")?.remove();

  /** @param {Element} page @param {boolean} hasSolutions */
  async function printCopy(page, hasSolutions) {
    removeCopy();
    const copy = /** @type {Element} */ (page.cloneNode(true));
    copy.classList.add("ed-print-copy");
    // A copied radio button would take the tick from the reader's own.
    for (const spare of copy.querySelectorAll("input, script, .ed-no-print")) spare.remove();
    for (const named of copy.querySelectorAll("[id]")) named.removeAttribute("id");
    if (hasSolutions)
      for (const fold of copy.querySelectorAll(WORKED)) fold.setAttribute("open", "");
    else for (const help of copy.querySelectorAll(HELP)) help.remove();
    page.after(copy);
    await Promise.allSettled([
      ...fetchFigures(copy).map((image) => image.decode()),
      ...[...document.fonts].map((font) => font.load()),
    ]);
    print();
  }

  document.addEventListener("click", ({ target }) => {
    const button = /** @type {Element} */ (target).closest("[data-print]");
    const page = button?.closest("article");
    if (button && page) printCopy(page, button.getAttribute("data-print") === "solutions");
  });
  addEventListener("beforeprint", () => fetchFigures(document));
  addEventListener("afterprint", removeCopy);
})();
