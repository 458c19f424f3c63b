// A tap on a figure shows it over the whole screen. Without JavaScript, its link opens the file.
(() => {
  /** @param {string} textContent @param {() => unknown} onclick */
  const button = (textContent, onclick) =>
    Object.assign(document.createElement("button"), { textContent, onclick });

  /** @param {HTMLImageElement} small */
  function enlarge(small) {
    const image = Object.assign(new Image(), { src: small.src, alt: small.alt });
    image.style.setProperty("--ed-width", `${Number(small.getAttribute("width"))}px`);
    const frame = Object.assign(document.createElement("div"), { className: "ed-scrolls" });
    frame.tabIndex = 0;
    frame.append(image);
    const dialog = Object.assign(document.createElement("dialog"), {
      className: "ed-enlarged md-typeset",
      ariaLabel: "Enlarged figure",
      onclose: () => dialog.remove(),
    });
    const size = button("Show all of it", () => {
      size.textContent = dialog.classList.toggle("ed-whole") ? "Enlarge" : "Show all of it";
      frame.dispatchEvent(new Event("scroll"));
    });
    const close = Object.assign(
      button("Close", () => dialog.close()),
      { autofocus: true },
    );
    const buttons = document.createElement("p");
    buttons.append(size, close);
    dialog.append(buttons, frame);
    frame.onclick = close.onclick;
    image.onload = () => frame.dispatchEvent(new Event("scroll"));
    document.body.append(dialog);
    dialog.showModal();
  }

  document.addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest(".ed-plot a");
    const image = link?.querySelector("img");
    if (!image || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    enlarge(image);
  });
})();
