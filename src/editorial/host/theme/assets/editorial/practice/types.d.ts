/** A part as `publish/data/practice.py` describes it. */
type Spec = { points: number; graded: string; variants?: number } & (
  | { mode: "self" | "notebook" }
  | { mode: "choice"; answer: string }
  | NumberSpec
  | FormulaSpec
  | CodeSpec
);
type NumberSpec = {
  mode: "number";
  answer: Value;
  absolute: number;
  relative: number;
  /** One for each entry of the answer. */
  names?: string[];
  /** The usual wrong answers, each with the label of its reply. */
  wrong?: { label: string; answer: Value }[];
};
type FormulaSpec = {
  mode: "formula";
  variables: string[];
  samples: number[][];
  constants: Record<string, number>;
};
type CodeSpec = {
  mode: "code";
  starter: string;
  given: string;
  setup: string;
  checker: string;
  bans: string[];
  inPlace: boolean;
};
/** A number, a letter in a shape, or a list of these. */
type Value = number | string | Value[];
/** `reply` is the label of the line that explains this wrong answer. */
type Verdict = { status: "right" | "wrong" | "unclear"; message: string; reply?: string };
type Operator = "+" | "-" | "*" | "/" | "^";
/** A typed answer, as it was read. */
type Tree =
  | { kind: "number"; digits: string }
  | { kind: "name"; name: string }
  | { kind: "negative"; operand: Tree }
  | { kind: "percent"; operand: Tree }
  | { kind: "call"; name: string; operand: Tree }
  | { kind: "operation"; operator: Operator; left: Tree; right: Tree }
  | { kind: "list"; entries: Tree[] };

/** `catalog.json`, as `publish/data/catalog.py` writes it. */
type Catalog = {
  problems: Problem[];
  papers: Paper[];
  topics: { name: string; title: string; round: number | null }[];
};
type Part = {
  label: string;
  title: string;
  anchor: string;
  points: number;
  kind: string;
  /** The earlier parts that must be read first, and those of them whose results are used. */
  needs: string[];
  uses: string[];
  topics: string[];
  difficulty: number | null;
  /** How many a template has. */
  variants?: number;
};
type Problem = {
  id: string;
  title: string;
  url: string;
  paper: string;
  number: string;
  data: string;
  /** For a lesson: the first round that needs it. */
  level: string | null;
  topics: string[];
  difficulty: number | null;
  minutes: number | null;
  code: boolean;
  notebooks: { practice: string; solution: string };
  parts: Part[];
};
type Paper = {
  id: string;
  title: string;
  url: string;
  contest: string;
  contest_title: string;
  year: number | null;
  round: string;
  minutes: number | null;
  mock: boolean;
  bank: boolean;
  notebook: string | null;
};

/** What is stored. The manual's page on practice describes it. */
type Status = "alone" | "hints" | "missed" | "none";
type Help = "hint" | "solution" | "option";
/** A part, by its key `PROBLEM#LABEL`, or one variant of it. */
type Item = { part: string; variant?: number };
/** `of` is missing only in a mark that came from format 1. */
type Mark = { points: number; of?: number; ticks: number[] };
type Deed =
  | { kind: "attempt"; right: boolean }
  | { kind: "help"; seen: Help }
  | ({ kind: "self" } & Mark)
  | { kind: "status"; status: Status };
/** Without a label, it stands for every part of the problem. */
type Question = { problem: string; label?: string; variant?: number };
type Section = {
  questions: Question[];
  minutes: number;
  code: boolean;
  start: number;
  end: number;
};
type Sitting = { paper: string; sections: Section[]; discarded?: boolean };
type Score = Mark & { by: "machine" | "self" | "blank" };
type Answer = { text: string; reasoning?: string };
type Entries = {
  events: Item & Deed;
  answers: Answer;
  scores: Score;
  sittings: Sitting;
  opened: object;
  settings: { text: string };
  device: object;
};
type Collection = keyof Entries;
type Entry<K extends Collection> = Entries[K] & { at: number };
type Progress = { [K in Collection]: Map<string, Entry<K>> };

/** What `state.js` derives for a part. */
type Reason = "wrong" | "blank" | "solution" | "option" | "self" | "hand";
type State = {
  status: Status;
  /** When the status was earned, and on which variant. */
  at: number;
  variant?: number;
  /** Why it is missed. */
  reason?: Reason;
  /** When it comes back, and how many reviews it has passed since the miss. */
  due?: number;
  reviews: number;
};

/** A part as a sitting asks it. `id` names its answer and its score. */
type Asked = Item & { id: string; problem: Problem; facts: Part };
/** The same, with its place on the page. */
type Posed = Asked & { name: string; element: HTMLElement; spec: Spec };
/** A part with fresh numbers, by its key. */
type Template = {
  part: string;
  variants: number;
  difficulty: number;
  points: number;
  topics: string[];
};
/** A question of a drill or a review, and how it went: `none` if it was skipped. */
type Turn = Item & { status: Status };
/** What a reader is about to sit: a paper, or else a list of questions. */
type Offer = { id: string; title: string; sections: Section[]; paper?: Paper };

type Runtime = { hosted: boolean; python: string; editor: string; numpy: string };
type Outcome = { status: string; message: string; printed: string };
/** What the worker tells the page. */
type News =
  | { kind: "loading"; bytes: number; isDownloading: boolean }
  | { kind: "ready" }
  | { kind: "failed"; message: string }
  | { kind: "printed"; text: string }
  | { kind: "judged"; status: string; message: string };
declare const ace: any;
