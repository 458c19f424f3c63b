import assert from "node:assert/strict";
import { test } from "node:test";
import { emptyProgress } from "../../src/editorial/host/theme/assets/editorial/practice/format.js";
import {
  helpNeeded,
  studentFrom,
  withStudent,
} from "../../src/editorial/host/theme/assets/editorial/practice/roster.js";
import { toCsv } from "../../src/editorial/host/theme/assets/editorial/practice/spreadsheet.js";

const parts = [
  ["1", "svm"],
  ["2", "svm"],
  ["3", "pca"],
].map(([label, topic]) => ({ label, topics: [topic] }));
const CATALOG = {
  papers: [],
  problems: [{ id: "p/1", parts }],
  topics: [
    { name: "pca", title: "PCA" },
    { name: "svm", title: "SVM" },
  ],
};

/** Each result is right or wrong at the next part. */
function student(name, results = [], { file = "progress.json", browser = name } = {}) {
  const progress = emptyProgress();
  if (name) progress.settings.set("name", { text: name, at: 1 });
  results.forEach((right, n) =>
    progress.events.set(`${browser}${n}`, {
      part: `p/1#${n + 1}`,
      kind: "attempt",
      right,
      at: n + 1,
    }),
  );
  return studentFrom(CATALOG, progress, file, 1e12);
}
const classOf = (...all) => all.reduce((students, own) => withStudent(students, own).students, []);
const summary = (students) => students.map(({ name, total }) => [name, total.alone]);

test("one student twice is one student, and the newer export wins in either order", () => {
  const [older, newer] = [
    student("Zoë Li", [true]),
    student(" ZOE\u0308  li", [true, true], { browser: "Zoë Li" }),
  ];
  for (const files of [
    [older, newer],
    [newer, older],
    [newer, newer],
  ])
    assert.deepEqual(
      classOf(...files).map(({ total }) => total.alone),
      [2],
    );
  assert.doesNotMatch(withStudent([older], newer).note, /share no work/);
  assert.match(
    withStudent([older], student("Zoë Li", [false], { browser: "other" })).note,
    /share no work/,
  );
});

test("files with no name are told apart by their work, not by what they are called", () => {
  const unnamed = (browser, results, file) => student("", results, { browser, file });
  const students = classOf(
    unnamed("a", [true]),
    unnamed("b", [false]),
    unnamed("a", [true, true], "copy.json"),
  );
  assert.deepEqual(summary(students), [
    ["progress.json", 2],
    ["progress.json (2)", 0],
  ]);
  assert.deepEqual(
    summary(classOf(student("Ana", [true], { browser: "a" }), unnamed("a", [true, true]))),
    [["Ana", 2]],
  );
});

test("two names are two students, even from one browser", () => {
  assert.equal(
    classOf(...["Ana", "Bo"].map((name) => student(name, [true], { browser: "shared" }))).length,
    2,
  );
});

test("the topic in which those in need missed most comes first", () => {
  const students = classOf(
    student("Ana", [false, false, false]),
    student("Bo", [false]),
    student("Cy", [true, false, true]),
  );
  const needed = helpNeeded(CATALOG, students).map(({ title, who }) => [
    title,
    who.map(({ name }) => name),
  ]);
  assert.deepEqual(needed, [
    ["SVM", ["Ana", "Bo"]],
    ["PCA", ["Ana"]],
  ]);
});

test("the CSV file has a mark for Excel, and a number in each cell", () => {
  const counts = (title) =>
    ["solved alone", "with hints", "missed"].map((words) => `"${title}: ${words}"`);
  assert.equal(
    toCsv(CATALOG, [student("李明", [false, false])]),
    `\ufeff"Student","Needs help with",${counts("All parts")},${counts("SVM")}\r\n"李明","SVM",0,0,2,0,0,2\r\n`,
  );
});

test("a name stays text", () => {
  const cells = {
    'Li, "Jo"': '"Li, ""Jo"""',
    "Ana\r\n=1+1": '"Ana =1+1"',
    "\t =1+1": `"'=1+1"`,
    "May Chen": '"May Chen"',
    Émile: '"Émile"',
  };
  for (const name of ["=1+1", "+1", "-1", "@SUM(A1)", "＝1", "007", "1/2", "TRUE", "May 5"])
    cells[name] = `"'${name}"`;
  for (const [name, cell] of Object.entries(cells))
    assert.equal(toCsv(CATALOG, [student(name)]).split("\r\n")[1], `${cell},,0,0,0`);
});
