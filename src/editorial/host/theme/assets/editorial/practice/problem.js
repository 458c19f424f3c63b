// A problem's page: its parts come to life, unless the reader is sitting them.
import { all, button, el, warning } from "./dom.js";
import { isOpened, watchStates } from "./marks.js";
import { sittingAddress } from "./links.js";
import { mountPart } from "./part.js";
import { onReveal } from "./reveal.js";
import { keyOf, specsIn } from "./site.js";
import { liveSittings, questionsOf } from "./sitting.js";
import * as store from "./store.js";
import { mountTemplate } from "./template.js";

const problem = specsIn(document);
const notebook = /** @type {HTMLAnchorElement} */ (all(document, "[data-notebook]")[0]).href;
const notice = warning();

function holdBackInSitting() {
  const [id] =
    liveSittings(store.progress, Date.now()).find(([, sitting]) =>
      questionsOf(sitting).some((question) => question.problem === problem.id),
    ) ?? [];
  document.body.classList.toggle("ed-held-back", Boolean(id));
  if (!id) return notice.remove();
  notice.replaceChildren(
    "You are sitting this paper, so its hints and solutions are held back. ",
    el("a", { href: sittingAddress(id) }, "Go back to it"),
    ".",
  );
  all(document, "h1")[0].after(notice);
}

for (const gate of all(document, ".ed-mock-gate")) {
  const paper = gate.dataset.paper ?? "";
  gate.toggleAttribute("open", isOpened(paper));
  onReveal(gate, () => store.set("opened", paper, {}));
}
for (const part of all(document, ".ed-part")) {
  const label = part.dataset.part ?? "";
  const spec = problem.parts[label];
  const key = keyOf(problem, { label });
  if (spec?.variants) mountTemplate(part, spec, key, notebook);
  else if (spec) mountPart(part, spec, { part: key }, notebook);
}
for (const place of all(document, ".ed-example")) {
  const open = async () => (await import("./example.js")).openExample(place, notebook);
  place.append(button("Edit and run", open));
}
holdBackInSitting();
watchStates(holdBackInSitting);
