"""Runs every check of the audit on an assignment."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.audit.fairness import check_common_draw, check_notebooks, check_own_draw
from autograder.audit.samples import check_samples, read_samples
from autograder.audit.strength import Verdict, try_mutants
from autograder.authoring.assignment import Assignment
from autograder.authoring.definition_errors import definition_errors
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.public_checks import rejected_references
from autograder.grading.grader import open_grader
from autograder.sandbox import Limits

MUTANT_SEEDS = 3

Tracker = Callable[[Sequence[Any], str], Iterable[Any]]
"""Yields the items back, and may show progress under the given label."""


@dataclass
class QuestionAudit:
    problems: Counter[str] = field(default_factory=Counter)  # each, and under how many seeds
    mutants: list[Verdict] = field(default_factory=list)

    @property
    def survivors(self) -> list[Verdict]:
        return [verdict for verdict in self.mutants if verdict.survived]


def audit(
    assignment: Assignment, seeds: int, track: Tracker = lambda items, _: items
) -> dict[str, QuestionAudit]:
    """What the checks find in each question, by its id."""
    audits = {name: QuestionAudit() for name in assignment.question_ids}
    code = [question for question in assignment.questions if isinstance(question, CodeQuestion)]
    all_seeds = [f"audit {number}".encode() for number in range(seeds)]
    samples = read_samples(assignment)
    under_any_seed = set(rejected_references(assignment).items())
    for question in assignment.questions:
        with definition_errors(assignment.folder, question.id):
            flaws = check_common_draw(question) if isinstance(question, CodeQuestion) else ()
            under_any_seed.update((question.id, flaw) for flaw in (*flaws, *question.flaws()))
    # Only the author's own code runs here.
    with open_grader(assignment, Limits(), allow_unsandboxed=True) as grader:
        for seed in track(all_seeds, "Seeds"):
            problems = set(under_any_seed)
            for each in code:
                with definition_errors(assignment.folder, each.id):
                    problems.update((each.id, problem) for problem in check_own_draw(each, seed))
            for name, problem in sorted(problems.union(check_notebooks(grader, seed))):
                audits[name].problems[problem] += 1
        for question in track(assignment.questions, "Samples and mutants"):
            found = audits[question.id]
            with definition_errors(assignment.folder, question.id):
                found.problems.update(
                    check_samples(grader, question, samples[question.id], all_seeds)
                )
                if isinstance(question, CodeQuestion):
                    found.mutants += try_mutants(grader, question, all_seeds[:MUTANT_SEEDS])
    return audits
