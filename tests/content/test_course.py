"""The lessons and the bank as a whole."""

import contextlib
import io
from collections import Counter

from sandbox import ROOT

from editorial.judge import try_out
from editorial.kinds.printing import CellOutput
from editorial.project import Project
from editorial.publish.data.examples import example
from editorial.publish.html.glossary import definitions
from editorial.read.nodes import Embed
from editorial.run import record as records
from editorial.topics import TOPICS

ROUND_1 = {name for name, topic in TOPICS.items() if topic.usaaio_round == 1}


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


def test_every_topic_is_taught_and_every_lesson_has_its_place(real_site):
    assert TOPICS.keys() <= {topic for lesson in real_site.primers for topic in lesson.meta.topics}
    course = real_site.papers["docs/learn"]
    assert [lesson.number for lesson in course.problems] == list(course.meta.sequence)


def test_the_lessons_for_round_1_teach_all_its_topics(real_site):
    first = (lesson for lesson in real_site.primers if lesson.meta.level == "round-1")
    assert {topic for lesson in first for topic in lesson.meta.topics} >= ROUND_1


def test_the_bank_has_three_templates_on_each_round_1_topic(real_site):
    pages = real_site.papers["docs/usaaio/bank"].problems
    templates = [page.topics_of(part) for page in pages for part in page.parts if part.template]
    counts = Counter(topic for topics in templates for topic in topics)
    assert len(templates) >= 150
    assert [topic for topic in ROUND_1 if counts[topic] < 3] == []
