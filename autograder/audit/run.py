"""A whole audit."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.audit.fairness import check_notebooks, check_wrong_answers, seed_bytes
from autograder.audit.strength import Verdict, try_mutants
from autograder.authoring.assignment import Assignment
from autograder.authoring.definition_errors import definition_errors
from autograder.authoring.kinds.code import CodeQuestion
from autograder.grading.grader import open_grader
from autograder.sandbox import Limits

MUTANT_SEEDS = 3

Tracker = Callable[[Sequence[Any], str], Iterable[Any]]
"""Yields the items back, and may show progress under the given label."""


@dataclass
class Findings:
    """For one question."""

    problems: Counter[str] = field(default_factory=Counter)  # and under how many seeds
    mutants: list[Verdict] = field(default_factory=list)

    @property
    def survivors(self) -> list[Verdict]:
        return [verdict for verdict in self.mutants if verdict.survived]


def audit(
    assignment: Assignment, seeds: int, track: Tracker = lambda items, _: items
) -> dict[str, Findings]:
    findings = {name: Findings() for name in assignment.question_ids}
    code = [question for question in assignment.questions if isinstance(question, CodeQuestion)]
    all_seeds = [seed_bytes(number) for number in range(seeds)]
    # Only the author's own code runs here.
    with open_grader(assignment, Limits(), allow_unsandboxed=True) as grader:
        for seed in track(all_seeds, "Seeds"):
            problems = set[tuple[str, str]]()
            for question in code:
                with definition_errors(assignment.folder, question.id):
                    problems.update(check_wrong_answers(question, seed))
            for name, problem in sorted(problems.union(check_notebooks(grader, seed))):
                findings[name].problems[problem] += 1
        for question in track(code, "Mutants"):
            with definition_errors(assignment.folder, question.id):
                verdicts = try_mutants(grader, question, all_seeds[:MUTANT_SEEDS])
                findings[question.id].mutants += verdicts
    return findings
