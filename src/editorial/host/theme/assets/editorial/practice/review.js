// The review: each part that is due, one after another.
import { freshVariant } from "./bank.js";
import { counted, dateAndTime, el } from "./dom.js";
import { reviewsIn } from "./due.js";
import { states, watchStates } from "./marks.js";
import { runSeries, scoreText } from "./series.js";
import { start, toolAddress } from "./site.js";
import * as store from "./store.js";

start((catalog, root) => {
  const luck = Math.random();
  /** Finding them walks the whole catalog, and each question asks several times. @type {ReturnType<typeof reviewsIn> | undefined} */
  let known;
  const reviews = () => (known ??= reviewsIn(catalog, store.progress, states(), Date.now()));
  watchStates(() => {
    known = undefined;
    setTimeout(reviews); // while the reader looks at the verdict
  });
  const dueNow = (now = Date.now()) => reviews().filter(({ due }) => due <= now);
  /** @param {Item[]} asked */
  const left = (asked) => dueNow().filter(({ part }) => !asked.some((item) => item.part === part));

  /** @param {Turn[]} turns */
  function ending(turns) {
    const [skipped, later] = [dueNow().length, reviews().find(({ due }) => due > Date.now())];
    return [
      el("h2", {}, turns.length ? `Done: ${scoreText(turns)}` : "Nothing is due"),
      skipped > 0 &&
        el(
          "p",
          {},
          `Still due: ${counted(skipped, "part")}. `,
          el("a", { href: toolAddress("review") }, "Go round again"),
        ),
      later && el("p", {}, `The next part comes back on ${dateAndTime(later.due)}.`),
      el(
        "p",
        {},
        el("a", { className: "ed-button", href: toolAddress("drill") }, "Go to the drill"),
      ),
    ];
  }

  runSeries(root, catalog, {
    next(turns) {
      const [first] = left(turns);
      if (!first) return;
      const { part, variants } = first;
      return {
        part,
        variant: variants && freshVariant({ part, variants }, store.progress, turns, luck),
      };
    },
    caption: (turns, asked) => `of ${turns.length + 1 + left([...turns, asked]).length}`,
    ending,
  });
});
