"""The parts of a problem, and the contract that each kind of part must keep."""

import ast
import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any

from editorial.read.blanks import Blank
from editorial.read.blocks import TASK_AIDS
from editorial.read.exercise import Exercise, read_exercise
from editorial.read.formula import Variable, read_formula, read_variable
from editorial.read.front_matter import Parser, one_of, parse_each, read_difficulty
from editorial.read.inline import read_prose
from editorial.read.names import read_names
from editorial.read.nodes import Block, Heading, Node
from editorial.read.numbers import Number, Written, leaves, ranges_in, read_number, read_written
from editorial.read.snippet import Snippet
from editorial.read.source import Source

# For each kind: what is graded unless the question says otherwise, and its solution's options.
_KINDS = {
    "choice": ("answer", ("check",)),
    "number": ("answer", ("check", "precision", "names")),
    "expression": ("answer", ("check", "variables")),
    "code": ("code", ("check", "code", "checker", "given")),
    "proof": ("reasoning", ("check",)),
    "open": ("reasoning", ("check", "code", "scorer", "given", "baseline", "ladder", *TASK_AIDS)),
}
_LABEL = re.compile(r"(?:(?i:part|problem)\s+)?(?P<label>[A-Z]?[0-9]+(?:\.?\w+)*)[.:]?(?:\s+|$)")
_BAN = re.compile(r"@|\.?[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*")


@dataclass(frozen=True)
class Precision:
    words: str = "exact"
    absolute: float = 0
    relative: float = 0


@dataclass(eq=False)
class Part:
    label: str
    title: str
    heading: Heading
    question: Block
    hints: list[Block] = field(default_factory=list)
    solutions: list[Block] = field(default_factory=list)
    points: float = 0
    kind: str = "open"
    graded: str = "reasoning"
    topics: tuple[str, ...] = ()
    difficulty: int | None = None  # its own, and not the page's
    bans: tuple[str, ...] = ()
    answer: str = ""
    check: str = ""
    written: "Written | None" = None
    precision: Precision = Precision()
    names: tuple[str, ...] = ()
    formula: ast.expr | None = None
    variables: tuple[Variable, ...] = ()
    exercise: Exercise | None = None
    template: str = ""  # the cell that draws its variants
    blanks: list[Blank] = field(default_factory=list)
    found: Any = None  # in a variant, what `check` gave

    @property
    def anchor(self) -> str:
        return "part-" + self.label.lower().replace(".", "-")

    @property
    def options(self) -> list[Block]:
        return self.question.blocks("item") if self.kind == "choice" else []

    def items(self, name: str) -> list[Block]:
        """The lines of the first solution's `wrong` or `checklist` block."""
        blocks = self.solutions[0].blocks(name) if self.solutions else []
        return [item for block in blocks for item in block.blocks("item")]

    def start_of(self, option: str) -> int:
        solution = self.solutions[0]
        return solution.options[option].start if option in solution.options else solution.start


def read_parts(
    source: Source, nodes: list[Node], snippet: Snippet | None, topic: Parser
) -> list[Part]:
    """`snippet` is None when it could not be read, and nothing can be said of its cells."""
    parts = _group(source, nodes)
    _share_blanks(source, parts, nodes)
    labels = set()
    for part in parts:
        if part.label in labels:
            source.report(part.heading.start, f"there is already a part {part.label}")
        labels.add(part.label)
        _read_question(source, part, topic)
        if not part.solutions:
            source.report(part.question.start, f"part {part.label} has no `solution` block")
            continue
        _read_answer(source, part)
        if snippet:
            part.exercise = read_exercise(source, snippet, part.solutions[0], part.bans)
    return parts


def _group(source: Source, nodes: list[Node]) -> list[Part]:
    parts: list[Part] = []
    heading, part = None, None
    for node in nodes:
        if isinstance(node, Heading) and node.level <= 2:
            heading, part = node, None
        elif not isinstance(node, Block):
            continue
        elif node.name == "question":
            label = _LABEL.match(heading.text) if heading and not part else None
            if heading and label:
                part = Part(label["label"], heading.text[label.end() :], heading, node)
                parts.append(part)
            else:
                message = "a question needs its own heading with its label, like `## 1.2 Title`"
                source.report(node.start, message)
        elif node.name in ("hint", "solution"):
            if part:
                (part.hints if node.name == "hint" else part.solutions).append(node)
            else:
                source.report(node.start, f"a `{node.name}` must follow its part's `question`")
    return parts


def _share_blanks(source: Source, parts: list[Part], nodes: list[Node]) -> None:
    owners: dict[Node, Part] = {}
    for part in parts:
        part.template = part.question.option("variants")
        if part.template and not source.path.endswith(".md"):
            source.report(part.question.start, "a template needs a Markdown page and a snippet")
        owners |= dict.fromkeys([part.question, *part.hints, *part.solutions], part)
    for blank in source.blanks:
        place = bisect_right(nodes, blank.start, key=lambda node: node.start)
        owner = owners.get(nodes[place - 1]) if place else None
        if owner and owner.template:
            owner.blanks.append(blank)
        else:
            source.report(
                blank.start, "a `<<blank>>` belongs in a part whose question has `variants`"
            )


def _values(source: Source, block: Block, name: str, parse: Parser, split: str = "") -> Any:
    """An option's parsed value or, with `split`, its values. Nothing if it is absent or wrong."""
    if name not in block.options:
        return () if split else None
    option = block.options[name]
    texts = option.value.strip("[]" if split == "," else "").split(split or "\0")
    values = parse_each(source, option.start, name, texts, parse)
    return values if split else next(iter(values), None)


def _points(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,6}(\.[0-9]+)?", text):
        raise ValueError("is not a number of points")
    return float(text) if "." in text else int(text)


def _ban(text: str) -> str:
    text = text.strip("`\"'")
    if not _BAN.fullmatch(text):
        raise ValueError("is not `loops`, `imports`, `@`, an attribute or a name")
    return {"loop": "loops", "import": "imports"}.get(text.lower().rstrip("s"), text)


def _precision(text: str) -> Precision:
    if text.lower() == "exact":
        return Precision()
    if match := re.fullmatch(r"([0-9]{1,2}) decimals?(?: places?)?", text.lower()):
        return Precision(f"to {match[0]}", absolute=0.5 / 10 ** int(match[1]))
    number = read_number(text.removeprefix("±").strip())
    if number and number.value > 0 and number.percent:
        return Precision(f"within {number.text}", relative=float(number.value))
    if number and number.value > 0 and text.startswith("±"):
        return Precision(f"within {number.text}", absolute=float(number.value))
    raise ValueError("is not like `exact`, `3 decimals`, `± 0.05` or `1 %`")


def _written(text: str) -> Written:
    if (written := read_written(text)) is None:
        raise ValueError("is not a number, a shape or a matrix")
    if ranges_in(written):
        raise ValueError("is a range; give the value, and what the reader may miss in `precision`")
    if any(isinstance(leaf, Number) and abs(leaf.value) > 1e308 for leaf in leaves(written)):
        raise ValueError("is over 1e308, too large for a browser to grade; ask for its logarithm")
    return written


def _evident_kind(part: Part) -> str:
    options = part.solutions[0].options if part.solutions else {}
    answer = options["answer"].value if "answer" in options else ""
    if "variables" in options:
        return "expression"
    if "scorer" in options:
        return "open"
    if "checker" in options or "code" in options or part.bans:
        return "code"
    if re.fullmatch("[A-Za-z]", answer) or part.question.blocks("item"):
        return "choice"
    return "number" if part.template or read_written(answer) is not None else "open"


def _read_question(source: Source, part: Part, topic: Parser) -> None:
    question = part.question
    if not question.option("points"):
        source.report(question.start, "the question needs `points`")
    if not question.children:
        source.report(question.start, "the question is empty")
    part.points = _values(source, question, "points", _points) or 0
    part.topics = _values(source, question, "topics", topic, ",")
    part.difficulty = _values(source, question, "difficulty", read_difficulty)
    part.bans = _values(source, question, "bans", _ban, ",")
    part.kind = _values(source, question, "kind", one_of(_KINDS)) or _evident_kind(part)
    is_scored = any("scorer" in solution.options for solution in part.solutions)
    graded = _values(source, question, "graded", one_of(("answer", "reasoning", "code", "score")))
    part.graded = graded or ("score" if is_scored else _KINDS[part.kind][0])


def _read_answer(source: Source, part: Part) -> None:
    solution = part.solutions[0]
    for block in part.solutions:
        allowed = ("answer", *_KINDS[part.kind][1]) if block is solution else ()
        for name in block.options.keys() - {"authors", *allowed}:
            where = f"a `{part.kind}` part" if block is solution else "a further solution"
            source.report(block.options[name].start, f"`{name}` has no meaning in {where}")
    part.answer = " ".join(solution.option("answer").split())
    part.check = re.sub(r"\s*\n\s*", " ", solution.option("check")).strip()
    needs = {"choice": ["answer"], "number": ["answer", "check"], "expression": ["answer", "check"]}
    for name in needs.get(part.kind, []):
        if not solution.option(name):
            source.report(solution.start, f"the solution of a `{part.kind}` part needs `{name}`")
    if part.blanks:  # only a variant has an answer
        part.answer = ""
    elif part.kind == "choice":
        part.answer = part.answer.strip("().").upper()
    elif part.kind == "number":
        part.written = _values(source, solution, "answer", _written)
        part.precision = _values(source, solution, "precision", _precision) or Precision()
        part.names = read_names(source, solution, part.written)
    elif part.kind == "expression":
        part.formula = _values(source, solution, "answer", read_formula)
        part.variables = _values(source, solution, "variables", read_variable, ";")
    elif option := solution.options.get("answer"):
        solution.answer_nodes = read_prose(source, option.start, option.start + len(option.value))
