"""The keys at the top of a page. Values are read as typed, so `0.50` and `No` stay text."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import yaml

from editorial import limits
from editorial.findings import suggestion
from editorial.project import problem_number
from editorial.read.source import Source

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?P<yaml>(?:.*\n)*?)---[ \t]*(?:\n|\Z)")
Parser = Callable[[str], Any]  # raises ValueError with the end of a sentence about the value


@dataclass(frozen=True)
class Meta:
    title: str = ""
    summary: str = ""
    provenance: str = ""
    key: str = "derived"
    data: str = "none"
    source: str = ""
    licence: str = ""
    topics: tuple[str, ...] = ()
    new_topics: tuple[str, ...] = ()
    concepts: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    difficulty: int | None = None
    slow: bool = False
    code: bool = True
    draft: bool = False
    organiser: str = ""
    date: str = ""
    minutes: int | None = None
    problems: int | None = None
    order: int = 100
    sequence: tuple[str, ...] = ()
    chapters: tuple[tuple[str, str], ...] = ()  # the number of its first problem, and its title
    level: str = "round-1"


def as_name(text: str) -> str:
    return re.sub(r"[\s_]+", "-", text.strip().lower())


def one_of(choices: Collection[str], advice: str = "") -> Parser:
    def parse(text: str) -> str:
        word = as_name(text)
        if word not in choices:
            raise ValueError(f"is not known{suggestion(word, choices)}{advice}")
        return word

    return parse


def _whole(highest: int) -> Parser:
    def parse(text: str) -> int:
        if not text.isdecimal() or not 1 <= int(text) <= highest:
            raise ValueError(f"is not a whole number from 1 to {highest}")
        return int(text)

    return parse


read_difficulty = _whole(5)


def _flag(text: str) -> bool:
    return one_of(("true", "false", "yes", "no"))(text) in ("true", "yes")


def _address(text: str) -> str:
    if not re.fullmatch(r"https?://\S+", text):
        raise ValueError("is not a link that starts with https://")
    return text


def _number(text: str) -> str:
    return problem_number(f"{text.lower()}-") or text


def _chapter(text: str) -> tuple[str, str]:
    number, _, title = text.partition(" ")
    if not title:
        raise ValueError("is not a problem's number and then a title, like `12 Derivatives`")
    return _number(number), title


_PARSERS: dict[str, Parser] = {
    "provenance": one_of(("official", "reconstructed", "practice")),
    "key": one_of(("derived", "official")),
    "data": one_of(("none", "generated", "real", "contest", "stand-in")),
    "source": _address,
    "difficulty": read_difficulty,
    "slow": _flag,
    "code": _flag,
    "draft": _flag,
    "minutes": _whole(100_000),
    "problems": _whole(100),
    "order": _whole(1000),
    "sequence": _number,
    "chapters": _chapter,
    "level": one_of(("round-1", "round-2", "ioai")),
}
_LISTS = ("topics", "concepts", "authors", "new_topics", "sequence", "chapters")
_COMMON = ("title", "summary", "draft")
_STANDING = ("provenance", "key", "data", "source")
PROBLEM_KEYS = (
    *_COMMON,
    *_LISTS[:3],
    *_STANDING,
    "licence",
    "difficulty",
    "slow",
    "minutes",
    "code",
    "level",
)
PAPER_KEYS = (
    *_COMMON,
    "provenance",
    "source",
    "organiser",
    "date",
    "minutes",
    "problems",
    "new_topics",
    "sequence",
    "chapters",
)
PLAIN_KEYS = (*_COMMON, "order")


def read_front_matter(
    source: Source, allowed: Collection[str], required: Collection[str], topic: Parser = str
) -> tuple[Meta, int]:
    """The page's keys, and the offset at which its body starts."""
    match = _FRONT_MATTER.match(source.text)
    if not match:
        if required:
            keys = ", ".join(f"`{key}`" for key in required)
            source.report(0, f"the page must start with {keys} between two `---` lines")
        return Meta(), 0
    entries = _entries(source, match)
    if entries is None:
        return Meta(), match.end()
    values: dict[str, Any] = {}
    for key, start, value in entries:
        if key not in allowed:
            source.report(start, f"there is no key `{key}` here{suggestion(key, allowed)}")
        elif key in values:
            source.report(start, f"the key `{key}` is given twice")
        else:
            values[key] = _value(
                source, start, key, value, topic if key == "topics" else _PARSERS.get(key, str)
            )
    given = {key for key, _, value in entries if value.value}
    for key in required:
        if key not in given:
            source.report(0, f"the front matter needs `{key}`")
    return Meta(**{key: value for key, value in values.items() if value is not None}), match.end()


@lru_cache(maxsize=4)
def _compose(text: str) -> yaml.Node | None:
    """Each variant of a page has the same front matter."""
    root: yaml.Node | None = yaml.compose(text, yaml.BaseLoader)
    return root


def _entries(source: Source, match: re.Match[str]) -> list[tuple[str, int, yaml.Node]] | None:
    start, text = match.start("yaml"), match["yaml"].replace("\t", " ")
    if text.count("[") + text.count("{") > 10 * limits.NESTING:
        source.report(start, "the front matter is nested too deeply")
        return None
    try:
        root = _compose(text)
    except (yaml.YAMLError, RecursionError) as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        advice = "put a value that holds `: ` in quotes"
        message = f"the front matter is not YAML: {problem} ({advice})"
        source.report(start + (mark.index if mark else 0), message)
        return None
    if root is not None and not isinstance(root, yaml.MappingNode):
        source.report(start, "the front matter must be lines of `key: value`")
        return None
    pairs = root.value if root else []
    return [(str(key.value).lower(), start + key.start_mark.index, value) for key, value in pairs]


def _value(source: Source, start: int, key: str, node: yaml.Node, parse: Parser) -> Any:
    nodes = node.value if key in _LISTS and isinstance(node, yaml.SequenceNode) else [node]
    if not all(isinstance(item, yaml.ScalarNode) for item in nodes):
        source.report(start, f"`{key}` must be {'a list of words' if key in _LISTS else 'text'}")
        return None
    texts = [item.value for item in nodes]
    if key in _LISTS and isinstance(node, yaml.ScalarNode):
        texts = node.value.split(",")
    values = parse_each(source, start, key, texts, parse)
    return values if key in _LISTS else next(iter(values), None)


def parse_each(
    source: Source, start: int, key: str, texts: list[str], parse: Parser
) -> tuple[Any, ...]:
    values = []
    for text in filter(None, (" ".join(text.split()) for text in texts)):
        try:
            if (value := parse(text)) not in values:
                values.append(value)
        except ValueError as error:
            source.report(start, f"{key}: `{text}` {error}")
    return tuple(values)
