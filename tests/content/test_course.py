"""The lessons and the bank as a whole."""

from collections import Counter

from sandbox import ROOT

from editorial.kinds.trying import Trial
from editorial.project import Project
from editorial.publish.html.glossary import definitions
from editorial.run import record as records
from editorial.topics import TOPICS

ROUND_1 = {name for name, topic in TOPICS.items() if topic.usaaio_round == 1}


def test_no_example_loses_its_button_by_printing_something_else_alone(real_site):
    agrees = {
        f"{lesson.id} {step.cell}": found["agrees"]
        for lesson in real_site.primers
        for step, found in zip(
            lesson.steps, records.load(Project(ROOT), lesson.path).results, strict=True
        )
        if isinstance(step, Trial)
    }
    assert len(agrees) > 100
    assert [name for name in agrees if not agrees[name]] == []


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
