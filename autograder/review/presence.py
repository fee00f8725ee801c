"""Which answers other TAs have open, so that each TA is sent to a different one."""

import time
from dataclasses import dataclass

_SECONDS = 180  # after this long on one page, a TA is taken to have left


@dataclass(frozen=True)
class _Visit:
    ta: str
    question: tuple[str, str]
    student: str
    at: float


class Presence:
    def __init__(self) -> None:
        self._visits: dict[str, _Visit] = {}

    def arrive(self, browser: str, ta: str, question: tuple[str, str], student: str) -> None:
        self._visits[browser] = _Visit(ta, question, student, time.monotonic())

    def others(self, browser: str, question: tuple[str, str]) -> dict[str, str]:
        """The other TAs on `question` (an assignment and an id), by the student they have open."""
        return {
            visit.student: visit.ta
            for other, visit in self._visits.copy().items()
            if other != browser
            and visit.question == question
            and time.monotonic() - visit.at < _SECONDS
        }
