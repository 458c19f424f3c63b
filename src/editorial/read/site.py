"""All the pages of a project, and the papers that they form."""

import re
from dataclasses import dataclass
from functools import cached_property

from editorial.project import SECTIONS, is_mock
from editorial.read.contest import Contest
from editorial.read.front_matter import Meta
from editorial.read.listing import ListedPart, Listing
from editorial.read.pages import Pages
from editorial.topics import TOPICS, Topic


@dataclass(eq=False)
class Paper:
    folder: str
    contest: Contest
    index: Listing | None
    problems: list[Listing]

    @property
    def id(self) -> str:
        return self.folder.removeprefix("docs/")

    @property
    def path(self) -> str:
        return f"{self.folder}/index.md"

    @property
    def section(self) -> str:
        return self.id.split("/")[0].lower()

    @property
    def meta(self) -> Meta:
        return self.index.meta if self.index else Meta()

    @property
    def short_title(self) -> str:
        """`2026 Round 1`, from the folder."""
        return self._in_words(self.id.split("/")[1:])

    @property
    def title(self) -> str:
        return self.meta.title or f"{self.contest.title} {self.short_title}".strip()

    @property
    def is_mock(self) -> bool:
        """A mock is kept out of search and of lists by topic, which would spoil it."""
        return is_mock(self.id)

    @property
    def is_bank(self) -> bool:
        """A bank is a store of templates to draw from. Nobody sits the whole of it."""
        return self.id.rpartition("/")[2].lower() == "bank"

    @property
    def round(self) -> str:
        """`Round 1`: the folders that are not the section or the year."""
        folders = [name for name in self.id.split("/")[1:] if name != str(self.year)]
        return self._in_words(folders)

    def _in_words(self, folders: list[str]) -> str:
        """Only the titles can tell that the folder `apoai` is spelt APOAI."""
        titled = re.findall(r"\w+", f"{self.contest.title} {self.meta.title}")
        names = {word.lower(): word for word in titled if word[1:] != word[1:].lower()}
        words = " ".join(folders).replace("-", " ").split()
        return " ".join(names.get(word.lower(), word.capitalize()) for word in words)

    @property
    def coded(self) -> list[Listing]:
        """The problems that have a coding part."""
        return [page for page in self.problems if any(part.exercise for part in page.parts)]

    @property
    def points(self) -> float:
        return sum(page.points for page in self.problems)

    @property
    def year(self) -> int | None:
        match = re.search(r"\b20[0-9]{2}\b", self.id)
        return int(match[0]) if match else None

    @property
    def chapters(self) -> dict[str, list[Listing]]:
        """The problems by the title of their chapter, which is empty before the first."""
        # By place, since the problem that starts a chapter may be a draft that is not shown.
        starts = sorted((self._place(number), title) for number, title in self.meta.chapters)
        chapters: dict[str, list[Listing]] = {}
        for page in self.problems:
            begun = [title for start, title in starts if start <= self._place(page.number)]
            chapters.setdefault(begun[-1] if begun else "", []).append(page)
        return chapters

    def rank(self, page: Listing) -> tuple[int, int, str, str]:
        return *self._place(page.number), page.path

    def _place(self, number: str) -> tuple[int, int, str]:
        """The problems in `sequence` come first, and the others follow by number."""
        listed = self.meta.sequence
        place = listed.index(number) if number in listed else len(listed)
        return place, int(re.sub(r"\D", "", number) or 0), number

    def listed_title(self, page: Listing) -> str:
        """Numbers that are out of order would only confuse a list, so it leaves them out."""
        is_numbered = page.number and not self.meta.sequence
        return f"{page.number}. {page.title}" if is_numbered else page.title


@dataclass
class Site:
    pages: dict[str, Listing]  # those that are shown
    project: Pages  # drafts too

    @cached_property
    def papers(self) -> dict[str, Paper]:
        """By folder: a site's own contests, then ours in their order.

        In each, the real papers come before the mocks and the bank, and the newest year first.
        """
        papers: dict[str, Paper] = {}
        for page in self.pages.values():
            if page.contest:
                index = self.pages.get(f"{page.folder}/index.md")
                paper = papers.setdefault(page.folder, Paper(page.folder, page.contest, index, []))
                if page.is_problem:
                    paper.problems.append(page)
        for paper in papers.values():
            paper.problems.sort(key=paper.rank)
        places = {section: place for place, section in enumerate(SECTIONS)}
        order = sorted(
            papers.values(),
            key=lambda p: (
                (places.get(p.section, -1), p.section),
                (p.is_bank, p.is_mock, -(p.year or 0), p.id),
            ),
        )
        return {paper.folder: paper for paper in order}

    @cached_property
    def sections(self) -> dict[str, str]:
        """The title of each that has a paper."""
        return {paper.section: paper.contest.title for paper in self.papers.values()}

    @cached_property
    def topics(self) -> dict[str, Topic]:
        own = (paper.contest.own_topics for paper in self.papers.values())
        return TOPICS | {name: topic for topics in own for name, topic in topics.items()}

    @cached_property
    def problems(self) -> list[Listing]:
        return [page for paper in self.papers.values() for page in paper.problems]

    @cached_property
    def primers(self) -> list[Listing]:
        return [page for page in self.problems if page.is_primer]

    @cached_property
    def parts_by_topic(self) -> dict[str, dict[Listing, list[ListedPart]]]:
        index: dict[str, dict[Listing, list[ListedPart]]] = {}
        for page in self.problems:
            for part in () if self.papers[page.folder].is_mock else page.parts:
                for topic in page.topics_of(part):
                    index.setdefault(topic, {}).setdefault(page, []).append(part)
        return index

    def primers_for(self, page: Listing, part: ListedPart) -> list[Listing]:
        """A part on Round 1 topics alone needs no lesson of a later round."""
        topics = set(page.topics_of(part))
        if page.is_primer:
            return []
        lessons = [primer for primer in self.primers if not topics.isdisjoint(primer.meta.topics)]
        if all(name in TOPICS and TOPICS[name].usaaio_round == 1 for name in topics):
            return [lesson for lesson in lessons if lesson.meta.level == "round-1"] or lessons
        return lessons
