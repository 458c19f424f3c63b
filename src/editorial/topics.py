"""The topics that a page may name, in an order in which they can be learned."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Topic:
    name: str
    title: str
    area: str
    usaaio_round: int | None
    ioai_lines: tuple[str, ...]


TOPICS = {
    name: Topic(name, entry["title"], area, entry.get("usaaio"), tuple(entry.get("ioai", ())))
    for area, entries in tomllib.loads(
        Path(__file__).with_name("topics.toml").read_text("utf-8")
    ).items()
    for name, entry in entries.items()
}
