"""Tells a student why an answer was not found."""

import difflib
import re
from collections.abc import Collection, Mapping, Sequence

from autograder.authoring.kinds.base import Question
from autograder.calls import Stopped
from autograder.grading.failure_messages import cell_problem, place_of
from autograder.notebook.definitions import Definitions
from autograder.results import QuestionResult, QuestionStatus
from autograder.sandbox import CellProblem
from autograder.text import Text, text


def unanswered(
    question: Question,
    definitions: Definitions,
    problems: Sequence[CellProblem],
    prose: Mapping[int, str],
    other_answers: Collection[str],
    is_undefined: bool,
) -> QuestionResult:
    """Zero points, with the likeliest reason why the answer was not found.

    `prose` is the student's own Markdown, by cell number.
    """

    def result(status: QuestionStatus, *reasons: Text) -> QuestionResult:
        return QuestionResult(status, 0, question.points, reasons)

    name = question.id
    failed = [
        problem
        for problem in problems
        if any(
            name in each.statement.binds for each in definitions.at(place_of(problem), problem.line)
        )
    ]
    if failed:
        slow = any(isinstance(p.outcome, Stopped) and p.outcome.cause == "time" for p in failed)
        undefined = text("`{name}` could not be defined.", name=name)
        return result("timeout" if slow else "error", undefined, *map(cell_problem, failed[:3]))

    pattern = re.compile(question.answer_pattern())
    for number, source in prose.items():
        if any(pattern.search(line[:500]) for line in source.split("\n")):
            reason = text(
                "Cell {cell} seems to hold `{name}`, but it is not a code cell, so it never ran.",
                cell=number,
                name=name,
            )
            return result("missing", reason)

    last = definitions.last.get(name)
    if is_undefined and last and last.is_in_cell:
        reason = text(
            "Cell {cell} has `{name}`, but it is not defined when all cells have run. Look for an "
            "`if` around it, or a later `del` or `%reset`.",
            cell=last.place,
            name=name,
        )
        return result("missing", reason)

    for number, source in definitions.cells.items():
        is_hidden = number not in definitions.places_of(name)
        if is_hidden and re.search(rf"\b(?:def|class) +{name} *[(:]", source):
            reason = text(
                "Cell {cell} has `{name}`, but running it does not define that name. Put it "
                "outside any class, function, `if` or `%%` magic.",
                cell=number,
                name=name,
            )
            return result("missing", reason)

    if definitions.rebinding(name) or any(name in problem.kept for problem in problems):
        return result(
            "missing", text("`{name}` is still a stub when all cells have run.", name=name)
        )

    unclaimed = {n.casefold(): n for n in definitions.last if n not in (name, *other_answers)}
    near = difflib.get_close_matches(name.casefold(), unclaimed, cutoff=0.8)
    near += [n for n in unclaimed if n.startswith(f"{name}_") or n == f"my_{name}"]
    if near:
        reason = text(
            "Answers are found by name. The notebook has `{found}`, but no `{name}`.",
            found=unclaimed[near[0]],
            name=name,
        )
        return result("missing", reason)
    return result("missing", text("`{name}` has not been written yet.", name=name))
