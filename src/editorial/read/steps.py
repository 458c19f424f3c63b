"""What a page asks of its snippet's run, in the page's order."""

import ast
import doctest
import re
from dataclasses import asdict, dataclass, field
from typing import Any

from editorial.read.exercise import unknown_cell
from editorial.read.nodes import Binding, Block, Embed, Fence, Node, Text, inside
from editorial.read.parts import Part
from editorial.read.snippet import Snippet, names_used, parse
from editorial.read.source import Source

END = ""  # the "cell" of a step that runs after the whole script


@dataclass(eq=False)
class Step:
    kind: str  # value, output, block, example, figure, formula, exercise or ladder
    cell: str  # it runs once this cell has run
    code: str
    line: int
    subject: Node | Part
    details: dict[str, Any] = field(default_factory=dict)
    quote: Fence | None = None  # where the page quotes what it prints
    example: doctest.Example | None = None

    def request(self) -> dict[str, Any]:
        """All that the run depends on. What the page claims, and where, is no part of it."""
        return {"kind": self.kind, "cell": self.cell, "code": self.code, **self.details}


def read_steps(
    source: Source, nodes: list[Node], parts: list[Part], snippet: Snippet
) -> list[Step]:
    reader = _Reader(source, parts, snippet)
    reader.read(nodes)
    return reader.steps


def figure_cell(snippet: Snippet, figure: str) -> str:
    return figure if figure in snippet.named else re.sub(r"-[0-9]+$", "", figure)


class _Reader:
    def __init__(self, source: Source, parts: list[Part], snippet: Snippet) -> None:
        self.source = source
        self.snippet = snippet
        self.answered = {part.solutions[0]: part for part in parts if part.solutions}
        self.cell = END
        self.steps: list[Step] = []

    def read(self, nodes: list[Node]) -> None:
        previous: Node | None = None
        for node in nodes:
            if isinstance(node, Text) and not node.text.strip(" \t\n>"):
                continue
            if isinstance(node, Embed):
                self._embed(node, node.cell)
            elif isinstance(node, Fence):
                self._fence(node, previous)
            elif isinstance(node, Binding):
                self._value(node, node.start, node.expression)
            elif isinstance(node, Block) and node.name == "figure":
                self._figure(node)
            if held := inside(node):
                self.read(held)
            if isinstance(node, Block) and node in self.answered:
                self._answer(self.answered[node])
            previous = node

    def _add(self, kind: str, code: str, start: int, subject: Node | Part, **details: Any) -> Step:
        self.steps.append(Step(kind, self.cell, code, self.source.line(start), subject, details))
        return self.steps[-1]

    def _embed(self, node: Node, name: str) -> bool:
        known = name in self.snippet.named
        if not known:
            self.source.report(node.start, unknown_cell(self.snippet, name))
        self.cell = name if known else END
        return known

    def _figure(self, block: Block) -> None:
        if not block.option("alt"):
            self.source.report(block.start, "the figure needs `alt`: words for what it shows")
        if not block.title:
            self.source.report(block.start, "name the cell that draws it: `/// figure | cell`")
        elif self._embed(block, figure_cell(self.snippet, block.title)):
            self._add("figure", block.title, block.start, block)

    def _fence(self, fence: Fence, previous: Node | None) -> None:
        after_block = isinstance(previous, Fence) and previous.language == "python"
        if fence.language in ("", "text") and isinstance(previous, Embed):
            fence.language = "output"
        if fence.skip:
            return
        if fence.language == "python":
            self._add("block", fence.code, fence.code_start, fence)
        elif fence.language == "pycon":
            self._doctest(fence)
        elif fence.language != "output":
            return
        elif isinstance(previous, Embed):
            if previous.cell in self.snippet.named:
                self._add("output", "", fence.code_start, fence).quote = fence
        elif after_block and self.steps and self.steps[-1].subject is previous:
            self.steps[-1].quote = fence
            self.steps[-1].details["quoted"] = True
        else:
            self.source.report(fence.start, "an `output` must come right after the code it quotes")

    def _doctest(self, fence: Fence) -> None:
        try:
            examples = doctest.DocTestParser().get_examples(fence.code, "this block")
        except ValueError as error:
            self.source.report(fence.start, f"this is not a doctest: {error}")
            return
        if not fence.code.lstrip().startswith(">>>"):
            self.source.report(fence.start, "a `pycon` block starts with `>>> `")
        for example in examples:
            if example.options.get(doctest.SKIP):
                self.source.report(fence.start, 'skip a whole block, with `skip="the reason"`')
                continue
            step = self._add("example", example.source, fence.code_start, fence)
            step.line += example.lineno
            step.example = example

    def _parses(self, start: int, expression: str) -> bool:
        try:
            tree = parse(expression, "eval")
        except SyntaxError as error:
            self.source.report(start, f"`{expression}` is not a Python expression: {error.msg}")
            return False
        if _is_literal(tree):
            self.source.report(start, f"`{expression}` is a bare literal, so it checks nothing")
            return False
        return True

    def _value(self, subject: Node | Part, start: int, expression: str) -> None:
        if self._parses(start, expression):
            self._add("value", expression, start, subject)

    def _answer(self, part: Part) -> None:
        start = part.start_of("check")
        if exercise := part.exercise:
            self._add(
                "exercise",
                exercise.solution.code,
                part.start_of("code"),
                part,
                setup=exercise.setup,
                checker=exercise.checker.code,
                bans=exercise.bans,
                wrong=exercise.must_fail,
            ).cell = END
        ladder = part.solutions[0].option("ladder")
        if ladder and self._parses(part.start_of("ladder"), ladder):
            self._add("ladder", ladder, part.start_of("ladder"), part).cell = END
        if not part.check:
            return
        if part.kind != "expression":
            self._value(part, start, part.check)
        elif part.formula and self._parses(start, part.check):
            formula = ast.unparse(part.formula)
            if formula == ast.unparse(parse(part.check, "eval")):
                self.source.report(start, "`check` repeats the answer; reach it in another way")
            variables = [asdict(variable) for variable in part.variables]
            self._add("formula", part.check, start, part, formula=formula, variables=variables)


def _is_literal(tree: ast.AST) -> bool:
    """No name and no arithmetic: `0.5`, `-3`, `True`, `(2, 3)` or `float("0.5")`."""
    computes = any(isinstance(node, ast.BinOp | ast.Compare) for node in ast.walk(tree))
    return not computes and names_used(tree) <= {"float", "int", "bool", "str", "round", "abs"}
