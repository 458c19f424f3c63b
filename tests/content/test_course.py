"""The lessons and the bank as a whole."""

import contextlib
import io

from sandbox import ROOT

from editorial.judge import try_out
from editorial.kinds.printing import CellOutput
from editorial.project import Project
from editorial.publish.data.examples import example
from editorial.publish.html.glossary import definitions
from editorial.read.nodes import Embed
from editorial.run import record as records


def examples(lesson):
    cells = (lesson.snippet.named[node.cell] for node in lesson.nodes if isinstance(node, Embed))
    return {cell.name: found for cell in cells if (found := example(lesson.snippet, cell))}


def test_each_example_runs_alone_and_prints_what_its_page_quotes(real_site, subtests):
    for lesson in real_site.primers:
        results = records.load(Project(ROOT), lesson.path).results
        steps = zip(lesson.steps, results, strict=True)
        quoted = {step.cell: found["output"] for step, found in steps if type(step) is CellOutput}
        for name, found in examples(lesson).items():
            with subtests.test(f"{lesson.id} {name}"):
                with contextlib.redirect_stdout(io.StringIO()) as printed:
                    assert try_out(**found).message == ""
                assert quoted.get(name, printed.getvalue()).split() == printed.getvalue().split()


def test_each_lesson_defines_terms_for_the_glossary(real_site):
    assert [lesson.path for lesson in real_site.primers if not definitions(lesson)] == []
