// The drill: the reader picks topics, which live in the address, and gets questions without end.
import { freshVariant, shuffled, templatesIn } from "./bank.js";
import { el, fill, keepInAddress } from "./dom.js";
import { firstLevel, nextTemplate } from "./ladder.js";
import { states } from "./marks.js";
import { runSeries, scoreText } from "./series.js";
import { start } from "./site.js";
import * as store from "./store.js";

/** @param {Template[]} templates @returns {import("./series.js").Course} */
function courseOf(templates) {
  const pool = shuffled(templates, Math.random);
  const [first, luck] = [firstLevel(pool, states()), Math.random()];
  return {
    next(turns) {
      const template = nextTemplate(pool, first, turns);
      return { part: template.part, variant: freshVariant(template, store.progress, turns, luck) };
    },
    caption: (turns, { facts }) =>
      [facts.difficulty && `difficulty ${facts.difficulty} of 5`, turns.length && scoreText(turns)]
        .filter(Boolean)
        .join(" · "),
    ending: () => [],
  };
}

start((catalog, root) => {
  const templates = templatesIn(catalog);
  if (!templates.length)
    return fill(root, el("p", {}, "This site has no questions with fresh numbers yet."));
  const named = new URLSearchParams(location.search).get("topics")?.split(/[\s,]+/) ?? [];
  const topics = catalog.topics
    .filter(({ name }) => templates.some((template) => template.topics.includes(name)))
    .map((topic) => ({
      ...topic,
      box: el("input", { type: "checkbox", checked: named.includes(topic.name) }),
    }));
  const summary = el("summary");
  const picker = el(
    "details",
    { className: "ed-fold ed-picker ed-no-print" },
    summary,
    ...topics.map(({ title, box }) => el("label", {}, box, title)),
  );
  const stage = el("div");
  const chosen = () => topics.filter(({ box }) => box.checked);

  function begin() {
    const own = chosen();
    fill(
      summary,
      own.length
        ? `Topics: ${own.map(({ title }) => title).join("; ")}`
        : "Topics: all. Choose some",
    );
    const pool = templates.filter((template) =>
      own.some(({ name }) => template.topics.includes(name)),
    );
    return runSeries(stage, catalog, courseOf(own.length ? pool : templates));
  }

  fill(root, picker, stage);
  let stop = begin();
  picker.onchange = () => {
    stop();
    keepInAddress({
      topics: chosen()
        .map(({ name }) => name)
        .join(" "),
    });
    stop = begin();
  };
});
