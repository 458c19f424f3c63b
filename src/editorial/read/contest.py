"""A folder under `docs/` that holds problems: one of ours, or a site's own."""

import re
from dataclasses import dataclass, field

from editorial.project import SECTIONS
from editorial.read.front_matter import PAPER_KEYS, Parser, as_name, one_of, read_front_matter
from editorial.read.source import Source
from editorial.topics import TOPICS, Topic

# No other page may have this key.
_PROBLEMS_KEY = re.compile(r"(?i)\s*---.*\n(?:(?!---).*\n)*?provenance *:")


@dataclass(frozen=True)
class Contest:
    folder: str
    title: str
    own_topics: dict[str, Topic] = field(default_factory=dict)

    @property
    def topics(self) -> dict[str, Topic]:
        return TOPICS | self.own_topics

    @property
    def topic_parser(self) -> Parser:
        return one_of(
            self.topics,
            f" (a topic of your own goes in `new_topics` of docs/{self.folder}/index.md)",
        )


def says_it_is_a_problem(path: str, text: str) -> bool:
    return path.endswith(".ipynb") or bool(_PROBLEMS_KEY.match(text))


def read_contest(folder: str, index: str = "") -> Contest:
    """`index` is the text of the folder's own page, which reports its faults when it is read."""
    meta, _ = read_front_matter(Source("", index), PAPER_KEYS, required=())
    title = SECTIONS.get(folder.lower()) or meta.title or folder.replace("-", " ").capitalize()
    topics = (Topic(as_name(topic), topic, title, None, ()) for topic in meta.new_topics)
    return Contest(
        folder, title, {topic.name: topic for topic in topics if topic.name not in TOPICS}
    )
