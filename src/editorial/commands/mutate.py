"""`editorial mutate`: find the wrong solutions that a checker accepts."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from editorial import limits
from editorial.commands import selection
from editorial.commands.build import show, wait
from editorial.findings import Finding, Refused, counted
from editorial.host.exclusion import excluded_from
from editorial.kinds.coding import Coding
from editorial.mutate.equivalents import Equivalent, equivalents_path, read_equivalents
from editorial.mutate.operators import Mutant, chosen, mutants
from editorial.mutate.trial import Trial
from editorial.pipeline import Pipeline
from editorial.project import Project
from editorial.read.exercise import Exercise
from editorial.read.page import Page
from editorial.read.snippet import Snippet
from editorial.run.record import Record
from editorial.run.runner import Runner
from editorial.step import Step


@dataclass
class _Part:
    exercise: Exercise
    sample: list[Mutant]
    listed: list[Equivalent]
    tried: list[Mutant]  # the sample and the listed ones
    page: Page  # as the runner gets it: one step, and no snippet to run first


def mutate(project: Project, paths: list[str], count: int, seed: int) -> int:
    findings: list[Finding] = []
    parts: list[_Part] = []
    tally: Counter[str] = Counter()
    runner = Runner(project, limits.SLOW_SECONDS, stores=False)
    with Pipeline(project, runner, excluded_from(project)) as pipeline:
        for page in filter(None, map(pipeline.pages.get, selection.named(pipeline, paths))):
            findings += page.source.findings
            try:
                listed = read_equivalents(project, page.path)
            except Refused as refusal:
                findings.append(refusal.finding)
                continue
            parts += (own := list(_parts(page, listed, count, seed)))
            findings += _unknown_cells(page, listed, own)
        runs = pipeline.runner.start(part.page for part in parts)
        wait(list(runs.values()))
    for part in parts:
        findings += _findings(part, runs[part.page].result(), tally)
    show(sorted(set(findings)))
    fates = ", ".join(f"{tally[fate]} {fate}" for fate in ("killed", "equivalent", "survived"))
    tried = f"{counted(tally.total(), 'mutant')} of {counted(len(parts), 'solution')}"
    print(f"{tried}: {fates}; {counted(len(set(findings)), 'finding')}", file=sys.stderr)
    return 1 if findings else 0


def _parts(page: Page, listed: list[Equivalent], count: int, seed: int) -> Iterator[_Part]:
    """A scorer never says "wrong", so it can kill nothing."""
    for step in page.steps:
        if isinstance(step, Coding) and (task := step.subject.exercise) and not task.is_scored:
            candidates = mutants(task.solution.code, task.names)
            own = [entry for entry in listed if entry.cell == task.solution.name]
            sample, texts = chosen(candidates, count, seed), {entry.text for entry in own}
            tried = [mutant for mutant in candidates if mutant in sample or mutant.text in texts]
            codes = [mutant.code for mutant in tried]
            trial = Trial(task.solution.code, task.setup, task.checker.code, codes)
            yield _Part(task, sample, own, tried, _asking_only(page, step, trial))


def _asking_only(page: Page, step: Step[Any], trial: Trial) -> Page:
    steps = [replace(step, request=trial)]
    return replace(page, snippet=Snippet(page.snippet.path), steps=steps)


def _unknown_cells(page: Page, listed: list[Equivalent], parts: list[_Part]) -> Iterator[Finding]:
    for entry in set(listed).difference(*(part.listed for part in parts)):
        message = f"`{entry.cell}` is not the `code` of a part with a `checker`"
        yield Finding(equivalents_path(page.path), entry.line, message)


def _findings(part: _Part, record: Record, tally: Counter[str]) -> list[Finding]:
    if record.failures:
        return list(record.failures)
    (result,), cell, path = record.results, part.exercise.solution, equivalents_path(part.page.path)
    assert result
    survivors = [m for m, lives in zip(part.tried, result["survived"], strict=True) if lives]
    findings = []
    for mutant in part.sample:
        if mutant not in survivors:
            tally["killed"] += 1
        elif any(entry.text == mutant.text for entry in part.listed):
            tally["equivalent"] += 1
        else:
            tally["survived"] += 1
            message = (
                f"`{part.exercise.checker.name}` accepts this line in its place:\n{mutant.text}\n"
                f"Mend the checker, or say why that is right too, under [{cell.name}] in {path}"
            )
            findings.append(Finding(part.page.snippet.path, cell.line + mutant.line, message))
    for entry in part.listed:
        if not any(entry.text == mutant.text for mutant in survivors):
            message = f"no surviving mutant of `{cell.name}` has this line; remove or correct it"
            findings.append(Finding(path, entry.line, message))
    return findings
