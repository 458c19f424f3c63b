// Shows what stands behind a claim, when it is pointed at, tapped or reached by the keyboard.
(() => {
  const HEADINGS = {
    "ed-checked": "Checked by code",
    "ed-given": "Given, not checked",
    "ed-cited": "Cited, not checked",
  };
  const MARGIN = 8;
  const GAP = 4;
  const popup = Object.assign(document.createElement("div"), {
    className: "ed-evidence md-typeset",
    id: "evidence",
    role: "note",
  });
  /** @type {HTMLElement | null} */
  let shown = null;
  let leaving = 0;

  /** @param {string} tag @param {string} textContent @param {object} more */
  const make = (tag, textContent, more = {}) =>
    Object.assign(document.createElement(tag), { textContent }, more);

  /** @param {string} cell */
  function codeLink(cell) {
    const isFolded = document.getElementById(cell)?.closest(".ed-fold-solution:not([open])");
    const text = isFolded ? "Go to the code, inside a closed solution" : "Go to the code";
    return make("a", text, { href: `#${cell}` });
  }

  /** @param {HTMLElement} claim */
  function fill(claim) {
    // The title serves readers without JavaScript; here it would cover the popup.
    if (!claim.dataset.note) claim.dataset.source ??= claim.getAttribute("title") ?? "";
    claim.removeAttribute("title");
    const { heading, note, source = "", value, cell } = claim.dataset;
    const [kind, usual] =
      Object.entries(HEADINGS).find(([name]) => claim.matches(`.${name}`)) ?? [];
    const [address] = (kind === "ed-cited" && source.match(/https?:\/\/\S+/)) || [""];
    popup.replaceChildren(make("b", heading ?? usual ?? "", { className: kind }));
    if (note) popup.append(make("span", note));
    if (source) popup.append(make(kind === "ed-cited" ? "span" : "code", source));
    if (value) popup.append(make("span", `gives ${value}`));
    if (cell) popup.append(codeLink(cell));
    if (address) popup.append(make("a", "Open the source", { href: address }));
  }

  /** Under the claim if it fits on the screen, and else on the side with more room. */
  function place() {
    if (!shown) return;
    const claim = shown.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    const header = document.querySelector(".md-header")?.getBoundingClientRect().bottom ?? 0;
    const below = Math.min(innerHeight, clientHeight) - claim.bottom - GAP - MARGIN;
    const above = claim.top - header - GAP - MARGIN;
    popup.style.left = "0";
    popup.style.maxHeight = `${Math.max(above, below)}px`;
    const { offsetWidth: width, offsetHeight: height } = popup;
    const top = height <= below || below >= above ? claim.bottom + GAP : claim.top - GAP - height;
    const left = Math.max(MARGIN, Math.min(claim.left, clientWidth - width - MARGIN));
    popup.style.left = `${left + scrollX}px`;
    popup.style.top = `${top + scrollY}px`;
  }

  /** @param {HTMLElement} claim */
  function show(claim) {
    if (claim === shown) return;
    hide();
    shown = claim;
    fill(claim);
    claim.setAttribute("aria-describedby", popup.id);
    document.body.append(popup);
    place();
  }

  function hide() {
    if (popup.contains(document.activeElement)) shown?.focus({ preventScroll: true });
    shown?.removeAttribute("aria-describedby");
    shown = null;
    popup.remove();
  }

  /** @param {Event} event */
  function follow({ type, target }) {
    if (!(target instanceof Element)) return;
    const claim = /** @type {HTMLElement | null} */ (target.closest(".ed-claim"));
    clearTimeout(leaving);
    if (claim) show(claim);
    else if (shown && !popup.contains(target))
      leaving = setTimeout(hide, type === "mouseover" ? 300 : 0);
  }

  /** The popup stands at the end of the page, but Tab treats it as if it followed its claim.
   * @param {KeyboardEvent} event */
  function onKey(event) {
    const link = popup.querySelector("a");
    if (event.key === "Escape") hide();
    if (!shown || !link) return;
    if (event.target === shown && event.key === "Enter") link.click();
    if (event.key !== "Tab") return;
    if (event.target === shown && !event.shiftKey) {
      event.preventDefault();
      link.focus();
    } else if (event.target === link) {
      // Forwards, the browser then carries on from the claim.
      shown.focus();
      if (event.shiftKey) event.preventDefault();
    }
  }

  for (const type of ["mouseover", "focusin", "click"]) document.addEventListener(type, follow);
  document.addEventListener("keydown", onKey);
  document.addEventListener("scroll", ({ target }) => target === popup || place(), true);
  addEventListener("resize", place);
  popup.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLAnchorElement) setTimeout(hide);
  });
})();
