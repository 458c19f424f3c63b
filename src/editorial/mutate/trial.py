"""Judges a part's mutants, each in a process of its own, since one may never end."""

import multiprocessing
import os
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import TypedDict

import psutil

from editorial import limits
from editorial.judge import judge
from editorial.read.snippet import modules_in
from editorial.run.runner import CAN_FORK
from editorial.run.worker.failures import StepFailed
from editorial.run.worker.session import Session
from editorial.step import Request


class Tried(TypedDict):
    survived: list[bool]


@dataclass(frozen=True)
class Trial(Request[Tried]):
    setup: str
    checker: str
    mutants: list[str]

    def modules(self) -> set[str]:
        return modules_in(self.setup) | modules_in(self.code) | modules_in(self.checker)

    def run(self, session: Session) -> Tried:
        """The solution goes first: it sets the time limit, and imports what the mutants need."""
        start = time.process_time()
        verdict = judge(self.code, self.setup, self.checker, ())
        if verdict.status != "passed":
            raise StepFailed(f"the part's own solution does not pass:\n{verdict.message}")
        spent = time.process_time() - (start if CAN_FORK else 0)
        seconds = limits.MUTANT_SECONDS + limits.MUTANT_SLOWDOWN * spent
        return {"survived": [self._survives(code, seconds) for code in self.mutants]}

    def _survives(self, code: str, seconds: float) -> bool:
        context = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
        child = context.Process(target=self._exit_with_verdict, args=(code,))  # type: ignore[attr-defined]
        child.start()
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(child.pid)
            while child.is_alive() and not _is_runaway(process, seconds):
                child.join(0.05)
        child.kill()
        child.join()
        return bool(child.exitcode == 0)

    def _exit_with_verdict(self, code: str) -> None:
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        sys.exit(judge(code, self.setup, self.checker, ()).status != "passed")


def _is_runaway(process: psutil.Process, seconds: float) -> bool:
    """By the processor's time, so that a busy computer kills no mutant that would survive."""
    is_late = sum(process.cpu_times()[:2]) > seconds
    return is_late or process.memory_info().rss > limits.MEMORY_BYTES // 2
