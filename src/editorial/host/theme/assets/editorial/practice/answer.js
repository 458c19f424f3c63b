// The place where a reader answers one part. What they type is kept under `id`.
import { all, button, el, fill } from "./dom.js";
import { codeEditor } from "./editor.js";
import * as python from "./python.js";
import * as store from "./store.js";

/** @typedef {{element: HTMLElement, read: () => string, write: (text: string) => void, upgrade?: () => unknown}} Input */

/** @param {HTMLElement} part @param {string} id @param {(text: string) => void} save @returns {Input} */
function choices(part, id, save) {
  const items = all(part, ".ed-question .ed-item");
  const radios = items.map((item) => {
    const radio = el("input", { type: "radio", name: id, value: item.dataset.item });
    radio.onchange = () => save(radio.value);
    item.replaceWith(el("label", { className: "ed-item" }, radio, ...item.children));
    return radio;
  });
  return {
    element: el("span"),
    read: () => radios.find((radio) => radio.checked)?.value ?? "",
    write: (text) => radios.forEach((radio) => (radio.checked = radio.value === text)),
  };
}

/** @param {Spec} spec */
function prompt(spec) {
  if (spec.mode === "formula") {
    const names = [...spec.variables, ...Object.keys(spec.constants)];
    return `Your formula${names.length ? `, in ${names.join(", ")}` : ""}`;
  }
  if (spec.mode !== "number") return "Your answer or notes";
  return Array.isArray(spec.answer)
    ? "Your answer, like (2, 3) or [[1, 2], [3, 4]]"
    : "Your answer";
}

/** @param {Spec} spec @param {(text: string) => void} save @param {() => void} submit @returns {Input} */
function typed(spec, save, submit) {
  const isShort = spec.mode === "number" || spec.mode === "formula";
  const box = isShort
    ? el("input", { autocomplete: "off", autocapitalize: "off", spellcheck: false })
    : el("textarea", { rows: 2 });
  box.oninput = () => save(box.value);
  box.onkeydown = ({ key }) => void (isShort && key === "Enter" && submit());
  return {
    element: el("label", { className: "ed-field ed-wide" }, el("span", {}, prompt(spec)), box),
    read: () => box.value,
    write: (text) => (box.value = text),
  };
}

/** @param {HTMLElement} part @param {Spec} spec @param {string} id @param {() => void} submit */
export function answerBox(part, spec, id, submit) {
  /** @param {string} text */
  const save = (text) => store.set("answers", id, { text });
  /** @type {Input} */
  const input =
    spec.mode === "choice"
      ? choices(part, id, save)
      : spec.mode === "code"
        ? codeEditor(`Your code for Part ${part.dataset.part}`, save, submit)
        : typed(spec, save, submit);
  const restore = () =>
    input.write(store.get("answers", id)?.text ?? (spec.mode === "code" ? spec.starter : ""));
  restore();
  store.watch("answers", id, restore);

  const actions = el("div", { className: "ed-actions" });
  const verdict = el("div", { className: "ed-verdict", role: "status" });
  const given = spec.mode === "code" && spec.given;
  const element = el(
    "div",
    { className: "ed-try ed-no-print" },
    given &&
      el(
        "details",
        { className: "ed-fold-code" },
        el("summary", {}, "Code that runs before yours"),
        el("pre", {}, el("code", {}, given)),
      ),
    input.element,
    actions,
    verdict,
  );
  all(part, ".ed-question")[0].after(element);

  /** @param {string} status @param {import("./dom.js").Child[]} children */
  function say(status, ...children) {
    verdict.dataset.status = status;
    fill(verdict, ...children);
  }

  /** @param {CodeSpec} code @param {boolean} isChecked @param {string} notebook where to turn if Python does not load */
  async function run(code, isChecked, notebook) {
    const stop = button("Stop", python.stop);
    actions.append(stop);
    input.upgrade?.();
    say("waiting", "Starting…");
    const outcome = await python.run(code, input.read(), isChecked, (news) => say("waiting", news));
    stop.remove();
    say(...described(outcome, isChecked, notebook));
    return outcome;
  }

  if (spec.mode === "code") {
    actions.append(
      button("Start again", () => {
        if (!confirm("Replace your code with the starter?")) return;
        save(spec.starter);
        restore();
      }),
    );
  }
  return { ...input, element, actions, say, run };
}

/** @param {Outcome} outcome @param {boolean} isChecked @param {string} notebook @returns {[string, ...import("./dom.js").Child[]]} */
function described({ status, message, printed }, isChecked, notebook) {
  if (status === "stopped") return ["unclear", message];
  if (status === "unavailable") {
    return [
      "unclear",
      `Python could not be loaded (${message}). You can solve this part in `,
      el("a", { href: notebook, download: "" }, "the practice notebook"),
      ".",
    ];
  }
  const texts = [message, printed && `Your code printed:\n${printed}`].map(
    (text) => text && el("pre", {}, text),
  );
  if (!isChecked)
    return [
      "waiting",
      status === "passed" ? "It ran. It is checked when you finish." : "It stopped with an error.",
      ...texts,
    ];
  return status === "passed"
    ? ["right", "Right: it passes every test.", ...texts]
    : ["wrong", "Not yet.", ...texts];
}

/**
 * Turns the solution's marking scheme into boxes to tick. Returns false if it has none.
 * @param {HTMLElement} part @param {string} id @param {(points: number) => void} onMark
 */
export function checklist(part, id, onMark) {
  const [list] = all(part, ".ed-box-checklist");
  if (!list) return false;
  const total = el("p", { role: "status", className: "ed-no-print" });
  const boxes = all(list, ".ed-item").map((item, index) => {
    const checked = store.get("scores", id)?.ticks.includes(index);
    const box = el("input", {
      type: "checkbox",
      value: item.dataset.item,
      checked,
      onchange: mark,
    });
    item.replaceWith(el("label", { className: "ed-item" }, box, ...item.children));
    return box;
  });
  function mark() {
    const ticks = boxes.flatMap((box, index) => (box.checked ? [index] : []));
    const points = ticks.reduce((sum, index) => sum + Number(boxes[index].value), 0);
    store.set("scores", id, { points, by: "self", ticks });
    fill(total, `Your own mark: ${+points.toFixed(2)}.`);
    onMark(points);
  }
  list.append(total);
  return true;
}
