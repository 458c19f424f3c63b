"""Alt text for a figure that was given none, from the words that its author put on it."""

import re

from matplotlib.axes import Axes
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.container import BarContainer
from matplotlib.figure import Figure

_NAMES_LISTED = 8


def in_words(figure: Figure) -> str:
    """Nothing, if there is no word on it."""
    titles = [figure.get_suptitle(), *(axes.get_title() for axes in figure.axes)]
    words = "; ".join(dict.fromkeys(filter(None, titles)))
    first = figure.axes[0] if figure.axes else None
    if not words:
        words = "; ".join(dict.fromkeys(filter(None, map(_untitled, figure.axes))))
    elif first and first.get_xlabel() and first.get_ylabel():
        words += f": {first.get_ylabel()} against {first.get_xlabel()}"
    return re.sub(r"\s+", " ", words).strip()


def _untitled(axes: Axes) -> str:
    legend = axes.get_legend()
    names = [text.get_text() for text in legend.get_texts()] if legend else []
    labels = " against ".join(filter(None, [axes.get_ylabel(), axes.get_xlabel()]))
    if not labels and not names and axes.axison:
        ticks = (tick.get_text() for tick in axes.get_xticklabels())
        names = [tick for tick in ticks if re.search(r"[^\W\d]{2}", tick) and "$" not in tick]
    listed = ", ".join(names[:_NAMES_LISTED]) + (" and more" if names[_NAMES_LISTED:] else "")
    subject = ", for ".join(filter(None, [labels, listed]))
    return f"{_kind(axes)} of {subject}" if subject else ""


def _kind(axes: Axes) -> str:
    if axes.images or any(isinstance(marks, QuadMesh) for marks in axes.collections):
        return "A heat map"
    if any(isinstance(marks, BarContainer) for marks in axes.containers):
        return "A bar chart"
    if any(isinstance(marks, PathCollection) for marks in axes.collections):
        return "A scatter plot"
    return "A plot"
