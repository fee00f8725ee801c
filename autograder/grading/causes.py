"""Finds what, elsewhere in a notebook, made an answer fail, and whose side it is on."""

import builtins
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from autograder.authoring.kinds.base import Question
from autograder.calls import Outcome, Raised, Stopped, Undefined
from autograder.grading.failure_messages import cell_problem, place_of
from autograder.grading.obstacles import (
    Obstacle,
    absent_library,
    absent_script,
    obstacle_in,
    skipped_cell,
    stopped_cell,
)
from autograder.grading.unanswered import unanswered
from autograder.notebook.cells import Notebook
from autograder.notebook.definitions import Definition, Definitions
from autograder.notebook.statements import ANY_NAME
from autograder.notebook.template import Template
from autograder.results import QuestionResult
from autograder.sandbox import CellProblem
from autograder.text import Text, text

_MOST_NOTES = 10
_MOST_CAUSES = 3
_RUN = re.compile(r"""\s*%run\b.*?([^\s"']+\.(?:py|ipynb))""")


@dataclass
class Evidence:
    """What was seen of one answer while it was graded."""

    outcomes: list[Outcome] = field(default_factory=list)
    stood_in: tuple[str, ...] = ()  # the earlier answers that the reference replaced


class Causes:
    def __init__(
        self,
        template: Template,
        notebook: Notebook,
        cells: Mapping[int, str],
        problems: Sequence[CellProblem],
    ) -> None:
        self.template = template
        self.notebook = notebook
        self._problems = problems
        failures = [(place_of(problem), problem.line) for problem in problems]
        self.definitions = Definitions(cells, notebook.files, failures)

    def notes(self) -> tuple[Text, ...]:
        """The statements that failed, for the student's page."""
        notes = [cell_problem(problem) for problem in self._problems[:_MOST_NOTES]]
        rest = text("A failed statement costs nothing by itself: the rest of the notebook ran.")
        return (*notes, rest) if notes else ()

    def is_stub(self, name: str) -> bool:
        last = self.definitions.last.get(name)
        return last is not None and self.template.is_stub(last, self.definitions)

    def explained(
        self,
        question: Question,
        result: QuestionResult | None,
        evidence: Evidence,
        other_answers: Collection[str],
    ) -> QuestionResult:
        """The result with its causes, or one for a person if the cause may be on our side.

        `result` is None where no answer was found.
        """
        if result and result.score in (None, question.points):
            return result
        used = self.definitions.reached_from(question.id, evidence.stood_in)
        names = [question.id, *(name for name in used if name not in evidence.stood_in)]
        if obstacle := next(self._obstacles(names, evidence, result is not None), None):
            reasons = (obstacle.reason, text("A TA will mark this answer."))
            return QuestionResult(
                "needs_review", None, question.points, reasons, fault=obstacle.advice
            )
        if result is None:
            prose = self.template.own_prose(self.notebook)
            is_undefined = any(isinstance(each, Undefined) for each in evidence.outcomes)
            result = unanswered(
                question, self.definitions, self._problems, prose, other_answers, is_undefined
            )
        causes = [cause for cause in self._own_causes(names) if cause not in result.reasons]
        return replace(result, reasons=(*result.reasons, *causes[:_MOST_CAUSES]))

    def _own_causes(self, names: Sequence[str]) -> Iterator[Text]:
        for name in names:
            rebinding = self.definitions.rebinding(name)
            if rebinding and hasattr(builtins, name):
                yield text(
                    "Cell {cell} gives Python's own `{name}` a new meaning, also in your answer.",
                    cell=rebinding.place,
                    name=name,
                )
            elif rebinding:
                yield text(
                    "Cell {cell} defines `{name}` again, and the last definition counts.",
                    cell=rebinding.place,
                    name=name,
                )
            last = self.definitions.last.get(name)
            for problem in self._problems:
                if name in problem.kept:
                    yield text(
                        "{failure} As in Jupyter, what that cell would do to `{name}` is not done.",
                        failure=cell_problem(problem),
                        name=name,
                    )
                elif last and last in self.definitions.at(place_of(problem), problem.line):
                    yield cell_problem(problem)

    def _obstacles(
        self, names: Sequence[str], evidence: Evidence, is_answered: bool
    ) -> Iterator[Obstacle]:
        """What on our side may have failed an answer. `names` are its own, then those it uses."""
        yield from filter(None, (obstacle_in(each, self.notebook) for each in evidence.outcomes))
        spoilt = self._spoilt_names()
        yield from (spoilt[name] for name in names if name in spoilt)
        lacks_a_name = any(map(_is_name_error, evidence.outcomes))
        if ANY_NAME in spoilt and (lacks_a_name or self._awaits_import(names[0], is_answered)):
            yield spoilt[ANY_NAME]
        if any(isinstance(each, Raised) for each in evidence.outcomes):
            imports = (
                self.definitions.last[n].statement.imports.get(n)
                for n in names
                if n in self.definitions.last
            )
            yield from filter(None, (absent_library(p, self.notebook) for p in imports if p))
        if lacks_a_name:
            skipped = Definitions(self.template.skipped_cells(self.notebook), {}).last
            yield from (
                skipped_cell(n) for n in names if n in skipped.keys() - self.definitions.last.keys()
            )

    def _awaits_import(self, name: str, is_answered: bool) -> bool:
        """Whether a failed `from module import *` might have defined this unwritten answer."""
        last, star = self.definitions.last.get(name), self.definitions.last.get(ANY_NAME)
        return not is_answered and not (last and star and last.position > star.position)

    def _spoilt_names(self) -> dict[str, Obstacle]:
        """The names that lack their value, or kept an old one, because of something on our side.

        A statement that then fails on such a name spoils its own names in turn.
        """
        spoilt: dict[str, Obstacle] = {}
        for problem in self._problems:
            failed = self.definitions.at(place_of(problem), problem.line)
            obstacle = obstacle_in(problem.outcome, self.notebook) or self._inherited(
                problem, failed, spoilt
            )
            names = {name for each in failed for name in self._targets(each)}
            if not problem.file and failed and (run := _RUN.match(failed[0].statement.source)):
                obstacle, names = obstacle or absent_script(run[1], self.notebook), {ANY_NAME}
            if isinstance(problem.outcome, Stopped) and problem.outcome.cause in ("time", "memory"):
                # The limits are stated, so only the lines below the slow one are excused.
                obstacle, names = stopped_cell(problem.cell), set()
            if obstacle:
                spoilt |= dict.fromkeys(names.union(problem.kept), obstacle)
        return spoilt

    def _inherited(
        self, problem: CellProblem, failed: Sequence[Definition], spoilt: Mapping[str, Obstacle]
    ) -> Obstacle | None:
        used = [name for each in failed for name in each.statement.uses]
        used += [name for each in used[:] for name in self.definitions.reached_from(each)]
        used += [ANY_NAME] if _is_name_error(problem.outcome) else []
        return next((spoilt[name] for name in used if name in spoilt), None)

    def _targets(self, failed: Definition) -> set[str]:
        """The names that a failed statement would have set or edited, unless a later cell does."""
        statement, last = failed.statement, self.definitions.last
        edited = {n for n in statement.changes if n in last and not last[n].statement.is_import}
        under_a_magic = re.findall(r"^def (\w+)", statement.source, re.MULTILINE)
        return {
            name
            for name in (*statement.binds, *edited, *under_a_magic)
            if not (failed.is_in_cell and name in last and last[name].position > failed.position)
        }


def _is_name_error(outcome: Outcome) -> bool:
    return isinstance(outcome, Raised) and "NameError" in outcome.types
