// A text box that becomes the Ace code editor once it is used.
import { el } from "./dom.js";
import { runtime } from "./interpreter.js";
import { loadingBarIn } from "./loading.js";
import { prepare } from "./python.js";

/** @type {Promise<unknown> | undefined} */
let loaded;

/** @param {string} folder */
async function loadAce(folder) {
  for (const name of ["ace.js", "mode-python.js"]) {
    await new Promise((onload, onerror) =>
      document.head.append(el("script", { src: folder + name, onload, onerror })),
    );
  }
}

/** @param {string} label @param {(text: string) => void} onInput @param {() => void} onRun */
export function codeEditor(label, onInput, onRun) {
  const box = el("textarea", {
    ariaLabel: label,
    rows: 9,
    spellcheck: false,
    autocapitalize: "off",
    wrap: "off",
  });
  const element = el("div", { className: "ed-editor" }, box);
  /** @type {any} */
  let editor;
  let isBeingSet = false;

  /** @param {string} text */
  function edited(text) {
    onInput(text);
    prepare(loadingBarIn(element));
  }

  /** Another host is asked only when the reader presses Run. @param {boolean} mayLeaveSite */
  async function upgrade(mayLeaveSite) {
    const found = await runtime();
    if (!found.hosted && !mayLeaveSite) return;
    await (loaded ??= loadAce(found.editor));
    if (editor) return;
    const hadFocus = document.activeElement === box;
    const host = el("div");
    box.replaceWith(host);
    editor = ace.edit(host, {
      value: box.value,
      mode: "ace/mode/python",
      minLines: 9,
      maxLines: 40,
      showPrintMargin: false,
      enableKeyboardAccessibility: true,
      textInputAriaLabel: label,
    });
    const [start, end] = [box.selectionStart, box.selectionEnd].map((index) =>
      editor.session.doc.indexToPosition(index),
    );
    editor.selection.setRange({ start, end });
    editor.commands.addCommand({
      name: "run",
      bindKey: { win: "Ctrl-Enter", mac: "Cmd-Enter" },
      exec: onRun,
    });
    editor.on("change", () => isBeingSet || edited(editor.getValue()));
    if (hadFocus) editor.focus();
  }
  /** The plain box goes on working if Ace cannot be had. @param {boolean} mayLeaveSite */
  const tryUpgrade = (mayLeaveSite) => upgrade(mayLeaveSite).catch(() => (loaded = undefined));

  box.onfocus = () => tryUpgrade(false);
  box.oninput = () => edited(box.value);
  return {
    element,
    upgrade: () => tryUpgrade(true),
    upgradeIfHosted: () => tryUpgrade(false),
    read: () => /** @type {string} */ (editor ? editor.getValue() : box.value),
    /** @param {string} text */
    write(text) {
      isBeingSet = true;
      if (editor) editor.setValue(text, 1);
      else box.value = text;
      isBeingSet = false;
    },
  };
}
