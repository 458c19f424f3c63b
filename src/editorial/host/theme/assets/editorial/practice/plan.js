// The study plan, week by week.
import { counted, el, field, fill, keepInAddress, select, warning } from "./dom.js";
import { watchStates } from "./marks.js";
import { paperAddress, sittingAddress } from "./links.js";
import { minutesOf, schedule } from "./schedule.js";
import { address, start } from "./site.js";
import { titleOf } from "./sitting.js";
import * as store from "./store.js";
import { ROUNDS } from "./tasks.js";

/** @typedef {import("./tasks.js").Task} Task */

const DAY = 24 * 60 * 60 * 1000;
const MOST_DAYS = 2 * 366;
const MOST_TOPICS_NAMED = 6;
const DATES = new Intl.DateTimeFormat([], { day: "numeric", month: "short" });

/** @param {number} days from today */
function midnight(days) {
  const today = new Date();
  return new Date(today.getFullYear(), today.getMonth(), today.getDate() + days);
}

/** @param {number} minutes */
function duration(minutes) {
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  return [hours && `${hours} h`, (rest || !hours) && `${rest} min`].filter(Boolean).join(" ");
}

/** @param {string} text @param {string} href */
const link = (text, href) => el("a", { href }, text);

/** @param {import("./tasks.js").Study} task */
function partLinks({ kind, problem, parts }) {
  if (kind !== "review" && parts.length === problem.parts.length) return [];
  const links = parts.map(({ label, anchor }) => link(label, `${address(problem.url)}#${anchor}`));
  const span = problem.parts.indexOf(parts[parts.length - 1]) - problem.parts.indexOf(parts[0]) + 1;
  if (span === parts.length && span > 2) return [", parts ", links[0], " to ", links[span - 1]];
  return [
    links.length > 1 ? ", parts " : ", part ",
    ...links.flatMap((own) => [", ", own]).slice(1),
  ];
}

/** What to do, and a note on it. @param {Catalog} catalog @param {Task} task @returns {[(Node | string)[], string]} */
function described(catalog, task) {
  if (task.kind === "mark")
    return [["Finish marking ", link(task.title, sittingAddress(task.sitting))], "your sitting"];
  if ("paper" in task)
    return [
      ["Sit ", link(task.paper.title, paperAddress(task.paper.id))],
      "in one go, then go over it",
    ];
  const { kind, problem } = task;
  const verb = { primer: "Study ", problem: "Solve ", review: "Try again: " }[kind];
  const source = kind === "primer" ? "primer" : titleOf(catalog, problem.paper);
  return [
    [verb, link(problem.title, address(problem.url)), ...partLinks(task)],
    kind !== "review" && task.weak.length ? `${source} · has a weak topic` : source,
  ];
}

/** @param {Catalog} catalog @param {Task[]} tasks */
function list(catalog, tasks) {
  const lines = tasks.map((task) => {
    const [what, note] = described(catalog, task);
    return el("li", {}, ...what, " ", el("small", {}, `${note} · ${duration(task.minutes)}`));
  });
  return el("ul", {}, ...lines);
}

/** @param {Catalog} catalog @param {import("./schedule.js").Week} week @param {number} index */
function weekShown(catalog, { day, days, tasks }, index) {
  if (!tasks.length) return [];
  const range = DATES.formatRange(midnight(day), midnight(day + days - 1));
  const facts = el("small", {}, `${range} · ${duration(minutesOf(tasks))}`);
  return [el("h2", {}, `Week ${index + 1} `, facts), list(catalog, tasks)];
}

/** @param {Catalog} catalog @param {ReturnType<typeof schedule>} plan */
function planShown(catalog, { weeks, leftOut, weak }) {
  const total = minutesOf(weeks.flatMap(({ tasks }) => tasks));
  const free = weeks.filter(({ tasks, days }) => days === 7 && !tasks.length).length;
  const named = weak.slice(0, MOST_TOPICS_NAMED).map(({ title }) => title);
  if (weak.length > named.length) named.push(`and ${weak.length - named.length} more`);
  return [
    el(
      "p",
      { role: "status" },
      `${duration(total)} of work. The times are rough guesses.`,
      free > 0 && ` That leaves ${counted(free, "week")} free.`,
    ),
    named.length > 0 &&
      el("p", {}, el("b", {}, "Your weak topics come first: "), `${named.join("; ")}.`),
    ...leftOut.map(
      (task) =>
        task.kind === "mock" &&
        warning(
          link(task.paper.title, paperAddress(task.paper.id)),
          ` takes ${duration(task.minutes)} in one go, and no week has that much room. Find the extra time shortly before the round.`,
        ),
    ),
    ...weeks.flatMap((week, index) => weekShown(catalog, week, index)),
    leftOut.length > 0 &&
      el(
        "details",
        { className: "ed-fold" },
        el("summary", {}, `What does not fit (${duration(minutesOf(leftOut))})`),
        list(catalog, leftOut),
      ),
  ];
}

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

  function show() {
    if (!form.checkValidity())
      return fill(plan, el("p", {}, "Give the date, and from 1 to 80 hours a week."));
    // Rounded, since a change of the clocks makes one day an hour longer or shorter.
    const days = Math.round((+new Date(`${date.value}T00:00`) - +midnight(0)) / DAY);
    if (!(days > 0 && days <= MOST_DAYS))
      return fill(plan, warning("Give a date after today, and within two years."));
    const weekly = Math.floor(hours.valueAsNumber * 60);
    const wish = { round: round.value, days, weekly, now: Date.now() };
    fill(plan, ...planShown(catalog, schedule(catalog, store.progress, wish)));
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
