"""Draws a page in each way that a reader may see it, and collects what the inspector finds."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

INSPECTOR = Path(__file__).parent / "inspector"
EXAMPLES = 5  # of one kind of fault, on one page
CALL = "async ([name, ...given]) => (await import('/inspector/inspect.js'))[name](...given)"


@dataclass(frozen=True)
class View:
    width: int
    theme: str
    media: str = "screen"

    def __str__(self):
        return "print" if self.media == "print" else f"{self.width} {self.theme}"


PHONE = View(360, "light")
PRINT = View(665, "dark", "print")  # A4 inside its margins; from the theme that is harder to print
VIEWS = [  # each differs from the last in one thing, which saves laying the page out again
    *(View(width, "light") for width in (360, 768, 1400)),
    *(View(width, "dark") for width in (1400, 768, 360)),
    PRINT,
]
MAIN_VIEWS = [PHONE, View(1400, "dark"), PRINT]


@dataclass(frozen=True)
class Fault:
    kind: str
    what: str
    message: str


def pages_of(site, holding=""):
    files = (file for file in site.rglob("*.html") if holding in file.read_text("utf-8"))
    return sorted(file.relative_to(site).as_posix().removesuffix("index.html") for file in files)


def summary(url, faults):
    """Lines for a failed test, given the views that show each fault."""
    alike = defaultdict(list)
    for fault, views in faults.items():
        heading = f"{fault.kind}: /{url} [{', '.join(map(str, views))}]"
        alike[heading].append(f"{heading} {fault.what} {fault.message}")
    for heading, lines in sorted(alike.items()):
        yield from lines[:EXAMPLES]
        if len(lines) > EXAMPLES:
            yield f"{heading} and {len(lines) - EXAMPLES} more"


class Inspection:
    """One tab of Chromium. `problems` is the list that its console's errors go to."""

    def __init__(self, page, problems):
        self.page = page
        self.problems = problems

    def open(self, address):
        self.page.emulate_media(media="screen")
        self.page.set_viewport_size({"width": PHONE.width, "height": 800})
        self.page.goto(address, wait_until="networkidle")
        self.call("unfold")

    def call(self, name, *arguments):
        return self.page.evaluate(CALL, [name, *arguments])

    def show(self, view):
        self.page.set_viewport_size({"width": view.width, "height": 800})
        self.call("chooseTheme", view.theme)
        if view.media == "print":
            self.page.evaluate("dispatchEvent(new Event('beforeprint'))")
        self.page.emulate_media(media=view.media, color_scheme=view.theme)

    def faults(self, views=VIEWS):
        found = defaultdict(list)
        for view in views:
            self.show(view)
            for fault in self.call("inspect"):
                found[Fault(**fault)].append(view)
            while self.problems:
                found[Fault("console", "error", self.problems.pop())].append(view)
        return found
