"""Which answers other TAs have open, so that each TA is sent to a different one."""

import time
from dataclasses import dataclass

from flask import current_app, session

_SECONDS = 180  # after this long on one page, a TA is taken to have left


@dataclass(frozen=True)
class _Visit:
    ta: str
    question: tuple[str, str]  # the assignment and the id
    student: str
    at: float


def arrive(assignment: str, question: str, student: str) -> None:
    visit = _Visit(session["ta"], (assignment, question), student, time.monotonic())
    current_app.extensions["visits"][session["browser"]] = visit


def others(assignment: str, question: str) -> dict[str, str]:
    """The students whose answer another TA has open, each with that TA's name."""
    return {
        visit.student: visit.ta
        for browser, visit in current_app.extensions["visits"].copy().items()
        if browser != session["browser"]
        and visit.question == (assignment, question)
        and time.monotonic() - visit.at < _SECONDS
    }
