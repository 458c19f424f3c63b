"""Collects the figures that a page shows, each named after the cell that created it."""

import io
import re
import sys
from collections import Counter
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PATH_DATA = re.compile(r'(?<= d=")[^"]*')
_FINE_DIGITS = re.compile(r"(?<=\.[0-9]{2})[0-9]+")
_PREAMBLE = re.compile(r"<\?xml.*?(?=<svg)|<metadata>.*?</metadata>|<!--.*?-->", re.DOTALL)


class Figures:
    def __init__(self) -> None:
        self.cell = ""
        self.rendered: dict[str, str] = {}
        self.drawn: Counter[str] = Counter()
        self.wanted: list[str] = []
        self._open: dict[str, Figure] = {}
        self._latest: Figure | None = None
        self._inherited: Figure | None = None  # still open when this cell began

    def use_theme(self, imported: set[str]) -> None:
        from matplotlib import colors, pyplot, rcParams  # noqa: F401

        _allow_tight_layout()
        if "matplotlib.pyplot" not in imported:  # our import must not make up for a missing one
            del sys.modules["matplotlib"].pyplot
        # Black and white become ink and paper, which the dark theme can swap.
        named = colors.get_named_colors_mapping()
        named["k"] = named["black"] = rcParams["text.color"]
        named["w"] = named["white"] = rcParams["figure.facecolor"]

    def watch(self, imported: set[str]) -> None:
        if not self.wanted:
            if "matplotlib.pyplot" in imported or "seaborn" in imported:
                _allow_tight_layout()
            return
        from matplotlib import pyplot

        self.use_theme(imported)
        new_manager = pyplot.new_figure_manager

        def noting_manager(*arguments: Any, **options: Any) -> Any:
            manager = new_manager(*arguments, **options)  # type: ignore[no-untyped-call]
            self.drawn[self.cell] += 1
            count = self.drawn[self.cell]
            name = self.cell if count == 1 else f"{self.cell}-{count}"
            self._latest, self._inherited = manager.canvas.figure, None
            if name in self.wanted:
                self._open[name] = manager.canvas.figure
            return manager

        pyplot.new_figure_manager = noting_manager
        pyplot.show = lambda *_, **__: self.show()

    def start_cell(self, name: str) -> None:
        self.cell = name
        if name in self.wanted and (figure := self._latest):
            # If this cell adds to the figure, the page shows it both before and after.
            for earlier in self._names_of(figure):
                self._render(earlier, figure)
            figure.stale, self._inherited = False, figure

    def end_cell(self) -> None:
        self._claim_inherited()
        self.cell = ""

    def _claim_inherited(self) -> None:
        figure, self._inherited = self._inherited, None
        if figure and figure.stale:
            for earlier in self._names_of(figure):
                del self._open[earlier]
            self._open[self.cell] = figure

    def _names_of(self, figure: "Figure") -> list[str]:
        return [name for name, held in self._open.items() if held is figure]

    def show(self) -> None:
        """As if a window had been shown, and closed by the user."""
        if self.wanted:
            from matplotlib import pyplot

            self.render_open()
            pyplot.close("all")

    def render_open(self) -> None:
        self._claim_inherited()
        for name, figure in self._open.items():
            if figure.stale or name not in self.rendered:
                self._render(name, figure)
        self._open.clear()
        self._latest = None

    def _render(self, name: str, figure: "Figure") -> None:
        if is_drawn_on(figure):
            self.rendered[name] = as_svg(figure)


def _allow_tight_layout() -> None:
    """Our style's layout cannot be changed once there is a colorbar, and it does the same work."""
    from matplotlib.figure import Figure

    tight_layout = Figure.tight_layout

    def if_possible(figure: Figure, **options: Any) -> None:
        engine = figure.get_layout_engine()
        try:
            tight_layout(figure, **options)
        except RuntimeError as error:
            if "Colorbar layout" not in str(error):
                raise
            figure.set_layout_engine(engine)

    Figure.tight_layout = if_possible  # type: ignore[method-assign, assignment]


def is_drawn_on(figure: "Figure") -> bool:
    return bool(figure.axes or figure.artists or figure.texts or figure.images)


def as_svg(figure: "Figure", **options: Any) -> str:
    from matplotlib import rc_context

    text = io.StringIO()
    with rc_context({"svg.hashsalt": "editorial", "svg.fonttype": "path"}):
        figure.savefig(text, format="svg", dpi=160, metadata={"Date": None}, **options)
    svg = _PREAMBLE.sub("", text.getvalue())
    svg = _PATH_DATA.sub(lambda data: " ".join(_FINE_DIGITS.sub("", data[0]).split()), svg)
    return re.sub(r"\n\s+", "\n", svg)
