"""A modelling task's metric by itself, without its data or its training."""

from types import SimpleNamespace

from sandbox import ROOT

from editorial.read.exercise import with_preamble
from editorial.read.snippet import read_snippet


def metric_of(path, cell="metric"):
    """What the cell defines, as attributes."""
    snippet = read_snippet(path, (ROOT / path).read_text("utf-8"))
    exec(with_preamble(snippet, [], snippet.named[cell]), names := {})
    return SimpleNamespace(**names)
