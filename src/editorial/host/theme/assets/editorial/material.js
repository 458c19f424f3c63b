// Where we change how Material behaves. This runs before Material's own script.
(() => {
  // A tool's modules run only after it, once all have come. The catalog can travel meanwhile.
  if (document.querySelector("#tool"))
    document.head.append(
      Object.assign(document.createElement("link"), {
        rel: "preload",
        as: "fetch",
        crossOrigin: "anonymous",
        href: new URL(
          "../../catalog.json",
          /** @type {HTMLScriptElement} */ (document.currentScript).src,
        ),
      }),
    );

  // It opens its menu and its search with labels, which the keyboard cannot reach.
  for (const label of /** @type {NodeListOf<HTMLElement>} */ (
    document.querySelectorAll("[data-button]")
  )) {
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      ariaLabel: label.dataset.button,
    });
    button.append(...label.children);
    button.style.cssText = "color: inherit; cursor: pointer; padding: 0; display: block";
    button.addEventListener("click", () => label.click());
    label.append(button);
  }

  // It opens every fold for a print, and any fold that a link leads into. So it is shown none.
  const content = /** @type {Element} */ (document.querySelector(".md-content"));
  const findAll = content.querySelectorAll.bind(content);
  content.querySelectorAll = (/** @type {string} */ selector) =>
    findAll(selector === "details" ? ":not(*)" : selector);
})();
