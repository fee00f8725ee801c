"""Which mutants of a reference still get full marks."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from autograder.audit.mutants import Mutant, mutants
from autograder.authoring.assignment import Assignment
from autograder.authoring.kinds.code import CodeQuestion
from autograder.calls import Returned
from autograder.errors import UserError
from autograder.grading.code import scored_trials
from autograder.grading.grader import Grader
from autograder.grading.trials import trusted_caller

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
    """In the sandbox, since a mutant can hang or ask for any amount of memory."""
    assignment = grader.assignment
    explained = explanations(assignment).get(question.id, {})
    references = {q.reference.__name__ for q in assignment.questions if isinstance(q, CodeQuestion)}
    name = question.reference.__name__
    limits = replace(grader.limits, seconds=_SECONDS)
    right = scored_trials(question, trusted_caller(question, question.reference), seeds[0])
    values = [want.value for t in right for want in t.expected if isinstance(want, Returned)]
    returns_matrices = all(isinstance(value, np.ndarray) and value.ndim == 2 for value in values)
    for mutant in mutants(question, references - {name}, returns_matrices):
        cells = {1: question.reference_module, 2: mutant.source}
        with grader.sandbox.open(cells, {}, limits) as session:
            caller = partial(session.call, name)
            survived = 0
            for seed in seeds:
                trials = scored_trials(question, caller, seed)
                survived += all(trial.passed for trial in trials)
                if not any(trial.passed for trial in trials):
                    break
        yield Verdict(mutant, survived, explained.get(mutant.now))


def explanations(assignment: Assignment) -> dict[str, dict[str, str]]:
    """By question, then by the mutant's line."""
    path = assignment.folder / EXPLANATIONS
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise UserError(f"{path} is not valid TOML in UTF-8: {error}.") from error
    if not all(isinstance(table, dict) for table in tables.values()):
        raise UserError(f"{path}: put each line under its question, such as [gram].")
    return tables
