/** A part as `publish/data/practice.py` describes it. */
type Spec = { points: number; graded: string } & (
  | { mode: "self" | "notebook" }
  | { mode: "choice"; answer: string }
  | { mode: "number"; answer: Value; absolute: number; relative: number }
  | { mode: "formula"; variables: string[]; samples: number[][]; constants: Record<string, number> }
  | CodeSpec
);
type CodeSpec = {
  mode: "code";
  starter: string;
  given: string;
  setup: string;
  checker: string;
  bans: string[];
};
/** A number, a letter in a shape, or a list of these. */
type Value = number | string | Value[];
type Verdict = { status: "right" | "wrong" | "unclear"; message: string };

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
  topics: string[];
};
type Problem = {
  id: string;
  title: string;
  url: string;
  paper: string;
  number: string;
  topics: string[];
  difficulty: number | null;
  minutes: number | null;
  code: boolean;
  parts: Part[];
};
type Paper = {
  id: string;
  title: string;
  url: string;
  contest: string;
  year: number | null;
  round: string;
  minutes: number | null;
  mock: boolean;
  notebook: string | null;
};

/** What is stored. The manual's page on practice describes it. */
type Status = "alone" | "hints" | "missed" | "none";
type Section = { problems: string[]; minutes: number; code: boolean; start: number; end: number };
type Entries = {
  marks: { status: Status };
  help: { seen: "hint" | "solution" };
  answers: { text: string };
  scores: { points: number; by: "machine" | "self"; ticks: number[] };
  sittings: { paper: string; sections: Section[] };
  opened: object;
  settings: { text: string };
};
type Entry<K extends keyof Entries> = Entries[K] & { at: number };
type Progress = { [K in keyof Entries]: Map<string, Entry<K>> };

type Runtime = { hosted: boolean; python: string; editor: string; numpy: string };
type Outcome = { status: string; message: string; printed: string };
declare const ace: any;
