"""Which mutants of a reference still get full marks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from autograder.audit.mutants import Mutant, mutants
from autograder.audit.tables import read_tables
from autograder.authoring.assignment import Assignment
from autograder.authoring.kinds.code import CodeQuestion
from autograder.calls import Returned
from autograder.errors import UserError
from autograder.grading.draws import own_draw
from autograder.grading.grader import Grader
from autograder.grading.trials import run_trials, sandbox_caller

EXPLANATIONS = "equivalent_mutants.toml"
_SECONDS = 1  # many mutants loop for ever


@dataclass(frozen=True)
class Verdict:
    mutant: Mutant
    survived: int  # under so many of the seeds
    explanation: str | None  # why the author holds it to be a right answer too


def try_mutants(
    grader: Grader, question: CodeQuestion, seeds: Sequence[bytes]
) -> Iterator[Verdict]:
    """A verdict on each mutant. They run in the sandbox, since one can hang or exhaust memory."""
    assignment = grader.assignment
    explained = explanations(assignment).get(question.id, {})
    references = {q.reference.__name__ for q in assignment.questions if isinstance(q, CodeQuestion)}
    name = question.reference.__name__
    limits = replace(grader.limits, seconds=_SECONDS)
    draws = [own_draw(question, seed) for seed in seeds]
    values = [want.value for c in draws[0] for want in c.expected if isinstance(want, Returned)]
    returns_matrices = all(isinstance(value, np.ndarray) and value.ndim == 2 for value in values)
    for mutant in mutants(question, references - {name}, returns_matrices and not question.use):
        with grader.sandbox.open({1: mutant.source}, {}, limits) as session:
            caller = sandbox_caller(session, name, question)
            survived = 0
            for cases in draws:
                trials = run_trials(question, cases, caller)
                survived += all(trial.passed for trial in trials)
                if not any(trial.passed for trial in trials):
                    break
        yield Verdict(mutant, survived, explained.get(mutant.now))


def explanations(assignment: Assignment) -> dict[str, dict[str, str]]:
    """Why each surviving mutant is right too: by question id, then by the changed line."""
    path = assignment.folder / EXPLANATIONS
    tables = read_tables(path)
    if not all(isinstance(table, dict) for table in tables.values()):
        raise UserError(f"{path}: put each line under its question, such as [gram].")
    return tables
