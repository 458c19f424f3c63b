"""The step that draws the variants of a template. `read/variants.py` turns them into pages."""

import ast
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self, TypedDict

from editorial import limits
from editorial.kinds.filling import fill
from editorial.kinds.valued import computes
from editorial.read.blanks import Surrounded, surrounded
from editorial.read.exercise import unknown_cell
from editorial.read.numbers import Number, leaves, read_written
from editorial.read.parts import Part
from editorial.read.places import Place
from editorial.read.snippet import parse
from editorial.run.worker.failures import StepFailed
from editorial.run.worker.session import Session
from editorial.run.worker.values import plain
from editorial.step import Request, Step

_DRAWS = 2000
Phrase = tuple[str | int, ...]  # text, and the places of blanks in it


class Variant(TypedDict):
    fills: list[str]  # one for each blank of the part
    check: Any


class Variants(TypedDict):
    variants: list[Variant]


@dataclass(frozen=True)
class Vary(Request[Variants]):
    cell: str
    file: str
    line: int
    blanks: list[Surrounded]
    asked: int  # how many of them are in the question
    check: str
    rivals: list[Phrase]  # the options or, for a number, the answer and then the wrong answers
    is_choice: bool

    def run(self, session: Session) -> Variants:
        kept: dict[tuple[str, ...], Variant] = {}
        answers: list[object] = []
        for variant in self._draws(session):
            question = tuple(variant["fills"][: self.asked])
            rivals = [_meaning(phrase, variant["fills"]) for phrase in self.rivals]
            answer = question if self.is_choice else rivals[0]
            repeats = len(answers) + 1 - len({*answers, answer})
            is_new = question not in kept and repeats <= limits.VARIANTS - limits.VARIANT_ANSWERS
            # Where a mistake happens to give the right answer, the question would test nothing.
            if is_new and len(set(rivals)) == len(rivals):
                kept[question] = variant
                answers.append(answer)
            if len(kept) == limits.VARIANTS:
                return {"variants": list(kept.values())}
        raise StepFailed(
            f"`{self.cell}` gave only {len(kept)} of {limits.VARIANTS} variants. They need "
            f"different questions, {limits.VARIANT_ANSWERS} different answers, and no two equal "
            "options or wrong answers. Draw from `rng`, and set that in an earlier cell"
        )

    def _draws(self, session: Session) -> Iterator[Variant]:
        """The seeds depend only on the cell's name, so a link to a variant stays true."""
        from numpy.random import default_rng

        cell = ast.increment_lineno(ast.parse(self.code), self.line - 1)
        draw = compile(cell, session.root / self.file, "exec")
        blanks = [(blank, session.compile(blank.code, "eval")) for blank in self.blanks]
        check = session.compile(self.check, "eval")
        for number in range(_DRAWS):
            names = session.names | {"rng": default_rng([zlib.crc32(self.cell.encode()), number])}
            exec(draw, names)
            fills = [fill(blank, eval(code, names)) for blank, code in blanks]
            yield {"fills": fills, "check": plain(eval(check, names))}

    def modules(self) -> set[str]:
        return {"numpy"}


def _meaning(phrase: Phrase, fills: list[str]) -> object:
    text = "".join(piece if isinstance(piece, str) else fills[piece] for piece in phrase).strip()
    written = read_written(text)
    return (
        text
        if written is None
        else tuple(n.value if isinstance(n, Number) else n for n in leaves(written))
    )


@dataclass(eq=False)
class Variation(Step[Variants]):
    subject: Part
    is_conclusion = True

    @classmethod
    def find(cls, place: Place) -> Iterator[Self]:
        part, source = place.subject, place.source
        if not (isinstance(part, Part) and part.template and _is_sound(place, part)):
            return
        cell, start = place.snippet.named[part.template], part.question.options["variants"].start
        end_of_question = (part.hints or part.solutions)[0].start
        request = Vary(
            code=cell.code,
            cell=cell.name,
            file=place.snippet.path,
            line=cell.line,
            blanks=surrounded(
                source.text, part.blanks, [part.question, *part.hints, *part.solutions]
            ),
            asked=sum(blank.start < end_of_question for blank in part.blanks),
            check=part.check,
            rivals=[_phrase(place, part, *span) for span in _rival_spans(source.text, part)],
            is_choice=part.kind == "choice",
        )
        yield cls(request, cell.name, source.line(start), part)


def _is_sound(place: Place, part: Part) -> bool:
    source, start = place.source, part.question.options["variants"].start
    known = len(source.findings)
    if part.template not in place.snippet.named:
        source.report(start, unknown_cell(place.snippet, part.template))
    if part.kind not in ("choice", "number"):
        source.report(start, "only a choice or a number can have `variants`")
    if not part.check:
        source.report(start, "a template needs `check`, which reaches its answer in a second way")
    elif computes(place, part.start_of("check"), part.check):
        answer = [b for b in part.blanks if b.start == part.start_of("answer")]
        if answer and _same_code(answer[0].code, part.check):
            source.report(
                part.start_of("check"), "`check` repeats the answer; reach it in another way"
            )
    for blank in part.blanks:
        try:
            parse(blank.code, "eval")
        except SyntaxError as error:
            source.report(blank.start, f"`{blank.code}` is not a Python expression: {error.msg}")
    return len(source.findings) == known


def _same_code(first: str, second: str) -> bool:
    return "".join(first.split()) == "".join(second.split())


def _rival_spans(text: str, part: Part) -> list[tuple[int, int]]:
    if part.kind == "choice":
        starts = [option.children[0].start for option in part.options if option.children]
        return [(start, text.index("\n", start)) for start in starts]
    answer = part.start_of("answer")
    starts = [text.index("(", item.start) + 1 for item in part.items("wrong")]
    titles = [(s, s + len(item.title)) for s, item in zip(starts, part.items("wrong"), strict=True)]
    return [(answer, answer + len(part.solutions[0].option("answer"))), *titles]


def _phrase(place: Place, part: Part, start: int, end: int) -> Phrase:
    pieces: list[str | int] = []
    for index, blank in enumerate(part.blanks):
        if start <= blank.start < end:
            pieces += [place.source.text[start : blank.start], index]
            start = blank.end
    return (*pieces, place.source.text[start:end])
