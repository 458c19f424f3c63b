// Where we change how Material behaves. This runs before Material's own script.
(() => {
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
})();
