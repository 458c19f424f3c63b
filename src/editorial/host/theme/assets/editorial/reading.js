// What reading gains from JavaScript: evidence on a claim, and keyboard reach for wide content.
// It is no module, so that it also loads from disk.
(() => {
  const HEADINGS = {
    checked: "Checked by code",
    given: "Given, not checked",
    cited: "Cited, not checked",
  };
  const popup = Object.assign(document.createElement("span"), {
    className: "ed-evidence md-typeset",
    id: "evidence",
  });
  popup.setAttribute("role", "note");
  /** @type {HTMLElement | null} */
  let shown = null;
  let leaving = 0;

  /** @param {string} tag @param {string} text */
  const make = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

  /** @param {HTMLElement} claim */
  function show(claim) {
    clearTimeout(leaving);
    if (claim === shown) return;
    hide();
    shown = claim;
    // The title serves readers without JavaScript; here it would cover the popup.
    claim.dataset.source ??= claim.getAttribute("title") ?? "";
    claim.removeAttribute("title");
    const { source, value, cell } = claim.dataset;
    const kind = /** @type {keyof typeof HEADINGS} */ (claim.classList[1].replace("ed-", ""));
    const [address] = (kind === "cited" && source.match(/https?:\/\/\S+/)) || [""];
    popup.replaceChildren(
      make("b", HEADINGS[kind]),
      make(kind === "cited" ? "span" : "code", source),
    );
    if (value) popup.append(make("span", `gives ${value}`));
    if (cell) popup.append(Object.assign(make("a", "Go to the code"), { href: `#${cell}` }));
    if (address) popup.append(Object.assign(make("a", "Open the source"), { href: address }));
    claim.setAttribute("aria-describedby", popup.id);
    document.body.append(popup);
    const box = claim.getBoundingClientRect();
    popup.style.left = "0";
    const room = document.documentElement.clientWidth - popup.offsetWidth - 8;
    popup.style.left = `${Math.max(8, Math.min(box.left, room)) + scrollX}px`;
    popup.style.top = `${box.bottom + scrollY + 4}px`;
  }

  function hide() {
    shown?.removeAttribute("aria-describedby");
    shown = null;
    popup.remove();
  }

  /** @param {Event} event */
  function follow(event) {
    const target = /** @type {Element} */ (event.target);
    const claim = /** @type {HTMLElement | null} */ (target.closest(".ed-claim"));
    clearTimeout(leaving);
    if (claim) show(claim);
    else if (shown && !popup.contains(target))
      leaving = setTimeout(hide, event.type === "mouseover" ? 300 : 0);
  }

  for (const type of ["mouseover", "focusin", "click"]) document.addEventListener(type, follow);
  popup.addEventListener("click", () => setTimeout(hide));
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") hide();
    if (event.key === "Enter" && event.target === shown) popup.querySelector("a")?.click();
  });

  function openTarget() {
    const target = location.hash
      ? document.getElementById(decodeURIComponent(location.hash.slice(1)))
      : null;
    let fold = target?.closest("details:not([open], .ed-mock-gate)");
    if (!target || !fold) return;
    for (; fold; fold = target.closest("details:not([open], .ed-mock-gate)"))
      fold.setAttribute("open", "");
    target.scrollIntoView();
  }
  addEventListener("hashchange", openTarget);

  /** Only what really overflows becomes a stop for the Tab key. */
  function markScrollers() {
    const all = [
      ...document.querySelectorAll(
        ".ed-scrolls:not(details:not([open]) *), .ed-answer:not(details:not([open]) *)",
      ),
    ];
    for (const wide of all.filter((box) => box.scrollWidth > box.clientWidth))
      wide.setAttribute("tabindex", "0");
  }
  let marking = 0;
  new ResizeObserver(() => {
    clearTimeout(marking);
    marking = setTimeout(markScrollers, 50);
  }).observe(document.body);
  document.addEventListener("toggle", () => setTimeout(markScrollers), true);
})();
