// The class as a CSV file: a row for each student, and one value in each cell.
import { topicsTried } from "./roster.js";
import { FRESH } from "./sitting.js";
import { noCounts } from "./strengths.js";

/** @typedef {import("./roster.js").Student} Student */
/** @typedef {[string, (student: Student) => string | number | undefined]} Column */

/** Without it, Excel reads UTF-8 in the computer's own encoding. */
const BYTE_ORDER_MARK = "\ufeff";
/** What a spreadsheet could take for a formula, a number, a truth value or a date. */
const NOT_PLAIN_TEXT =
  /^\P{L}|^(true|false)$|^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d[\d\W]*$/iu;
const COUNTED = /** @type {const} */ ([
  ["alone", "solved alone"],
  ["hints", "with hints"],
  ["missed", "missed"],
]);

/** @param {string | number | undefined} value */
function cell(value = "") {
  if (typeof value === "number" || !value) return `${value}`;
  return `"${NOT_PLAIN_TEXT.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

/** @param {string} title @param {(student: Student) => import("./strengths.js").Counts} counts @returns {Column[]} */
const countColumns = (title, counts) =>
  COUNTED.map(([status, words]) => [`${title}: ${words}`, (student) => counts(student)[status]]);

/** The latest sitting of each paper. @param {Student[]} students @returns {Column[]} */
function sittingColumns(students) {
  const titles = new Map(
    students.flatMap(({ sittings }) => sittings.map(({ paper, title }) => [paper, title])),
  );
  return [...titles].sort().flatMap(([id, title]) => {
    /** @param {Student} student */
    const latest = ({ sittings }) => sittings.find(({ paper }) => paper === id);
    const name = id === FRESH ? "Latest fresh paper" : title;
    return [
      [`${name}: points`, (student) => latest(student)?.points],
      [`${name}: out of`, (student) => latest(student)?.of],
      [`${name}: parts to mark`, (student) => latest(student)?.toMark],
    ];
  });
}

/** @param {Catalog} catalog @param {Student[]} students */
export function toCsv(catalog, students) {
  /** @type {Column[]} */
  const columns = [
    ["Student", ({ name }) => name],
    ["Needs help with", ({ weak }) => weak.map(({ title }) => title).join(" / ")],
    ...countColumns("All parts", ({ total }) => total),
    ...sittingColumns(students),
    ...topicsTried(catalog, students).flatMap(({ name, title }) =>
      countColumns(title, ({ byTopic }) => byTopic.get(name) ?? noCounts()),
    ),
  ];
  const rows = [
    columns.map(([title]) => title),
    ...students.map((student) => columns.map(([, value]) => value(student))),
  ];
  return (
    BYTE_ORDER_MARK + rows.map((row) => `${row.map((value) => cell(value)).join(",")}\r\n`).join("")
  );
}
