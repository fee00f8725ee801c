"""Telling a student why an answer was not found, or what elsewhere in the notebook broke it."""

import difflib
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from autograder.authoring.kinds.base import Question
from autograder.authoring.kinds.proof import ProofQuestion
from autograder.calls import Raised, Stopped
from autograder.grading.failure_messages import cell_problem
from autograder.notebook.definitions import Definitions
from autograder.results import QuestionResult, QuestionStatus
from autograder.sandbox import CellProblem
from autograder.text import Text, text

_PROOF_STEP = r"(?i:^\W*\d+\W.*\bis +(?:pd|psd|positive).*\bby +\w)"
_NO_MODULE = re.compile(r"No module named '(\w{1,50})", re.ASCII)


def absent_answer(
    question: Question,
    definitions: Definitions,
    problems: Sequence[CellProblem],
    prose: Mapping[int, str],
    other_answers: Collection[str],
    is_undefined: bool,
) -> QuestionResult:
    """`prose` is the student's own Markdown, by cell number."""

    def result(status: QuestionStatus, *reasons: Text) -> QuestionResult:
        return QuestionResult(status, 0, question.points, reasons)

    name = question.id
    definition = definitions.last.get(name)
    cell = definition.cell if definition and not definition.is_stub else None
    if failed := [problem for problem in problems if problem.cell == cell]:
        slow = any(isinstance(p.outcome, Stopped) and p.outcome.cause == "time" for p in failed)
        undefined = text("`{name}` could not be defined.", name=name)
        return result("timeout" if slow else "error", undefined, *map(cell_problem, failed[:3]))

    pattern = rf"^[\s`]*(?:def +{name} *\(|{name} *=)"
    pattern += f"|{_PROOF_STEP}" if isinstance(question, ProofQuestion) else ""
    for number, source in prose.items():
        if any(re.search(pattern, line[:500]) for line in source.split("\n")):
            reason = text(
                "Cell {cell} seems to hold `{name}`, but it is not a code cell, so it never ran.",
                cell=number,
                name=name,
            )
            return result("missing", reason)

    for number, source in definitions.cells.items() if is_undefined else ():
        if re.search(rf"\bdef +{name} *\(", source):
            reason = text(
                "Cell {cell} has `{name}`, but running it does not define that name. Put it "
                "outside any class, function, `if` or `%%` magic.",
                cell=number,
                name=name,
            )
            return result("missing", reason)

    if name in definitions.replaced:
        return result("missing")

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


def with_causes_elsewhere(
    name: str, result: QuestionResult, definitions: Definitions, problems: Sequence[CellProblem]
) -> QuestionResult:
    """Adds to a failed result the cell that replaced the answer, or an import that it lacks."""
    if name in definitions.replaced:
        reason = text(
            "Cell {cell} defines `{name}` again, and the last definition counts.",
            cell=definitions.last[name].cell,
            name=name,
        )
        return replace(result, reasons=(*result.reasons, reason))
    if result.status != "error":
        return result
    used = [definitions.last[n] for n in definitions.reached_from(name) if n in definitions.last]
    for problem in problems:
        library = isinstance(problem.outcome, Raised) and _NO_MODULE.match(problem.outcome.message)
        if library and any(d.cell == problem.cell and library[1] in d.source for d in used):
            fault = (
                f"An answer imports {library[1]}, which was neither handed in nor installed. If it "
                "is a library that you allow, install it and grade again."
            )
            return replace(result, reasons=(*result.reasons, cell_problem(problem)), fault=fault)
    return result
