// A coach's report on a class, from exported files. It never touches the store.
import { button, counted, el, field, fill, sum, warning } from "./dom.js";
import { fromExport } from "./exports.js";
import { helpNeeded, studentFrom, topicsTried, withStudent } from "./roster.js";
import { start } from "./site.js";
import { tallyText } from "./sitting.js";
import { toCsv } from "./spreadsheet.js";
import { isWeak, tried } from "./strengths.js";

/** @typedef {import("./roster.js").Student} Student */
/** @typedef {import("./strengths.js").Counts} Counts */
/** @typedef {import("./dom.js").Child} Child */

/** As many as fit across a sheet of paper. */
const STUDENTS_IN_A_TABLE = 6;
const TOPICS_BESIDE_A_NAME = 3;

/** @param {number} time */
const day = (time) => (time ? new Date(time).toLocaleDateString([], { dateStyle: "medium" }) : "–");

/** Its head stays in view and repeats on each sheet of paper, and each row starts with its own heading. @param {string} className @param {Child[]} head @param {Child[][]} rows */
function headedTable(className, head, rows) {
  const top = el("tr", {}, ...head.map((cell) => el("th", { scope: "col" }, cell)));
  const lines = rows.map(([first, ...rest]) =>
    el("tr", {}, el("th", { scope: "row" }, first), ...rest.map((cell) => el("td", {}, cell))),
  );
  const table = el(
    "table",
    { className: `ed-plain ${className}` },
    el("thead", {}, top),
    el("tbody", {}, ...lines),
  );
  return el("div", { className: "ed-scrolls" }, table);
}

/** @param {(Counts | undefined)[]} all @returns {Counts} */
function added(all) {
  /** @param {keyof Counts} status */
  const total = (status) => sum(all.map((counts) => counts?.[status] ?? 0));
  return { alone: total("alone"), hints: total("hints"), missed: total("missed") };
}

/** @param {Catalog} catalog @param {Student[]} students */
function help(catalog, students) {
  const rows = helpNeeded(catalog, students).map(({ title, who }) => [
    title,
    who.map(({ name, counts }) => `${name} (${counts.missed} of ${tried(counts)})`).join(", "),
  ]);
  return [
    el("h2", {}, "Who needs help with what"),
    rows.length
      ? headedTable(
          "ed-class-help",
          ["Topic", "Students, with the parts missed of those tried"],
          rows,
        )
      : el("p", {}, "Nobody has a weak topic so far."),
  ];
}

/** @param {Student[]} students @param {(student: Student) => void} remove */
function totals(students, remove) {
  /** @param {Counts} counts */
  const numbers = ({ alone, hints, missed }) => [alone, hints, missed].map(String);
  const rows = students.map((student) => {
    const { name, total, weak, lastActive } = student;
    const weakest = weak.slice(0, TOPICS_BESIDE_A_NAME).map(({ title }) => title);
    const control = button("Remove", () => remove(student), "ed-no-print");
    control.setAttribute("aria-label", `Remove ${name}`);
    return [name, ...numbers(total), day(lastActive), weakest.join("; ") || "–", control];
  });
  const whole = ["Whole class", ...numbers(added(students.map(({ total }) => total))), "", "", ""];
  const change = el("span", { className: "ed-no-print" }, "Change");
  const head = [
    "Student",
    "Solved alone",
    "With hints",
    "Missed",
    "Last active",
    "Weakest topics",
    change,
  ];
  return [
    el("h2", {}, counted(students.length, "student")),
    headedTable("ed-class-totals", head, [...rows, whole]),
  ];
}

/** @param {Student[]} students */
function sittings(students) {
  const rows = students
    .flatMap(({ name, sittings }) => sittings.map((score) => ({ name, score })))
    .sort((a, b) => a.score.title.localeCompare(b.score.title))
    .map(({ name, score }) => [name, score.title, day(score.start), tallyText(score)]);
  if (!rows.length) return [];
  return [
    el("h2", {}, "Sittings"),
    headedTable("ed-class-sittings", ["Student", "Paper", "Date", "Points"], rows),
  ];
}

/** @param {Counts | undefined} counts */
function countsShown(counts) {
  if (!counts) return "–";
  const text = `${counts.alone}/${counts.hints}/${counts.missed}`;
  return isWeak(counts) ? el("b", { className: "ed-weak" }, text) : text;
}

/** @param {Catalog} catalog @param {Student[]} students */
function byTopic(catalog, students) {
  const topics = topicsTried(catalog, students);
  if (!topics.length) return [];
  const size = Math.ceil(students.length / Math.ceil(students.length / STUDENTS_IN_A_TABLE));
  const tables = [];
  for (let first = 0; first < students.length; first += size) {
    const some = students.slice(first, first + size);
    const rows = topics.map(({ name, title }) => [
      title,
      ...some.map((student) => countsShown(student.byTopic.get(name))),
      countsShown(added(students.map((student) => student.byTopic.get(name)))),
    ]);
    tables.push(
      headedTable(
        "ed-class-topics",
        ["Topic", ...some.map(({ name }) => name), "Whole class"],
        rows,
      ),
    );
  }
  const legend =
    "Parts solved alone / with hints / missed. Weak topics are in bold, and those that nobody has tried are left out.";
  return [el("h2", {}, "Every topic"), el("p", {}, legend), ...tables];
}

/** @param {Catalog} catalog @param {Student[]} students */
function download(catalog, students) {
  const blob = new Blob([toCsv(catalog, students)], { type: "text/csv;charset=utf-8" });
  el("a", { href: URL.createObjectURL(blob), download: "class-report.csv" }).click();
}

start((catalog, root) => {
  /** @type {Student[]} */
  let students = [];
  const files = el("input", { type: "file", accept: ".json", multiple: true });
  const notes = el("div", { role: "status" });
  const report = el("div", { className: "ed-class" });
  const actions = el(
    "p",
    { hidden: true },
    button("Print", () => print(), "ed-primary"),
    button("Export as CSV", () => download(catalog, students)),
  );

  function show() {
    actions.hidden = !students.length;
    if (!students.length) return fill(report);
    fill(
      report,
      ...help(catalog, students),
      ...totals(students, remove),
      ...sittings(students),
      ...byTopic(catalog, students),
    );
  }

  /** @param {Student} student */
  function remove(student) {
    students = students.filter((own) => own !== student);
    fill(notes, el("p", {}, `${student.name} was removed.`));
    show();
  }

  /** Returns what to tell the coach. @param {File} file */
  async function add(file) {
    try {
      const student = studentFrom(catalog, await fromExport(file), file.name, Date.now());
      const joined = withStudent(students, student);
      students = joined.students;
      return joined.note && el("p", {}, joined.note);
    } catch (error) {
      return warning(`${file.name} was left out: ${/** @type {Error} */ (error).message}.`);
    }
  }

  files.onchange = async () => {
    const chosen = [...(files.files ?? [])];
    files.value = "";
    const said = [];
    for (const file of chosen) said.push(await add(file));
    fill(notes, ...said, el("p", {}, `The class has ${counted(students.length, "student")}.`));
    show();
  };
  fill(
    root,
    el(
      "div",
      { className: "ed-no-print" },
      field("Add students' exported files", files),
      notes,
      actions,
    ),
    report,
  );
});
