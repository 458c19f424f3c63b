// The study plan, week by week.
import { counted, el, field, fill, keepInAddress, select, sum, warning } from "./dom.js";
import { statusOf, watchStates } from "./marks.js";
import { ROUNDS, schedule } from "./schedule.js";
import { address, keyOf, start } from "./site.js";
import { isSolved } from "./state.js";
import * as store from "./store.js";

const WEEK = 7 * 24 * 60 * 60 * 1000;
/** @typedef {import("./schedule.js").Task} Task */

start((catalog, root) => {
  const query = new URLSearchParams(location.search || store.get("settings", "plan")?.text);
  const round = select(
    Object.entries(ROUNDS).map(([name, { title }]) => [name, title]),
    query.get("round") ?? "",
  );
  const date = el("input", { type: "date", required: true, value: query.get("date") ?? "" });
  const hours = el("input", {
    type: "number",
    required: true,
    min: "1",
    max: "80",
    step: "any",
    value: query.get("hours") ?? "5",
  });
  const form = el(
    "form",
    { className: "ed-filters" },
    field("Round", round),
    field("Its date", date),
    field("Hours a week", hours),
  );
  const plan = el("div", { className: "ed-plan" });
  const titles = new Map(catalog.papers.map((paper) => [paper.id, paper.title]));

  /** @param {Task[]} tasks */
  const list = (tasks) =>
    el(
      "ul",
      {},
      ...tasks.map(({ title, url, kind, minutes, problems }) => {
        const facts = `${kind === "problem" ? titles.get(problems[0].paper) : kind} · about ${minutes} minutes`;
        return el(
          "li",
          { className: `ed-${kind}` },
          el("a", { href: address(url) }, title),
          " ",
          el("small", {}, facts),
        );
      }),
    );

  function show() {
    if (!form.checkValidity())
      return fill(plan, el("p", {}, "Give the date, and from 1 to 80 hours a week."));
    const weeks = (new Date(`${date.value}T00:00`).getTime() - Date.now()) / WEEK;
    if (!(weeks > 0)) return fill(plan, warning("Give a date after today."));
    const weekly = hours.valueAsNumber * 60;
    /** @param {Problem} problem */
    const isDone = (problem) =>
      problem.parts.every((part) => isSolved(statusOf(keyOf(problem, part))));
    const { tasks, leftOut } = schedule(catalog, round.value, weeks * weekly, isDone);
    /** @type {Task[][]} */
    const byWeek = [];
    let used = 0;
    for (const task of tasks) {
      (byWeek[Math.floor((used + task.minutes / 2) / weekly)] ??= []).push(task);
      used += task.minutes;
    }
    const spare = Math.round(sum(leftOut.map((task) => task.minutes)) / 60);
    fill(
      plan,
      el(
        "p",
        { role: "status" },
        `${counted(Math.round(used / 60), "hour")} of work. The times are rough guesses, and what you have solved is left out.`,
      ),
      ...byWeek.flatMap((own, week) => [
        el(
          "h2",
          {},
          `Week ${week + 1}, from ${new Date(Date.now() + week * WEEK).toLocaleDateString()}`,
        ),
        list(own),
      ]),
      leftOut.length > 0 &&
        el(
          "details",
          { className: "ed-fold" },
          el("summary", {}, `What does not fit (${counted(spare, "more hour")})`),
          list(leftOut),
        ),
    );
  }

  form.oninput = () => {
    keepInAddress({ round: round.value, date: date.value, hours: hours.value });
    store.set("settings", "plan", { text: location.search });
    show();
  };
  fill(root, form, plan);
  watchStates(show);
  show();
});
