"""`kernelgrade audit`."""

import json

from autograder.audit.run import MUTANT_SEEDS, QuestionAudit, audit
from autograder.audit.strength import EXPLANATIONS
from autograder.authoring.kinds.base import Question
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.kinds.value import ValueQuestion
from autograder.authoring.loading import load_assignment
from autograder.cli.terminal import say, table, track


def run_audit(name_or_folder: str, seeds: int) -> bool:
    """Whether the assignment passed. A surviving mutant is for the author to judge."""
    assignment = load_assignment(name_or_folder)
    audits = audit(assignment, seeds, track)
    rows = (_row(question, audits[question.id]) for question in assignment.questions)
    table(("Question", "Mistakes", "Mutants", "Survivors", "Fair"), rows, numbers=range(1, 4))
    for name in assignment.dropped:
        say(f"{name} is dropped, as POINTS does not list it.")
    for mention in assignment.mentions_of_dropped():
        say(mention)

    unexplained: dict[str, list[str]] = {}  # the changed lines, by question
    for name, found in audits.items():
        for verdict in found.survivors:
            say(f"{name}: this mutant gets full marks")
            say(f"    was  {verdict.mutant.was}\n    now  {verdict.mutant.now}")
            if verdict.explanation:
                say(f"    equivalent: {verdict.explanation}")
            else:
                unexplained.setdefault(name, []).append(verdict.mutant.now)
                say(f"    under {verdict.survived} of {min(seeds, MUTANT_SEEDS)} seed(s)")
    if unexplained:
        say(
            f"\n{sum(map(len, unexplained.values()))} mutant(s) survive unexplained. Add a case "
            f"that each one fails, or say in {assignment.folder / EXPLANATIONS} why it is a right "
            "answer too:"
        )
    for name, lines in unexplained.items():
        say(f"\n[{name}]")
        for line in dict.fromkeys(lines):
            say(f'{json.dumps(line, ensure_ascii=False)} = "Why it is right too."')
    problems = [(name, *each) for name, f in audits.items() for each in f.problems.items()]
    say()
    for name, problem, count in problems:
        say(f"{assignment.folder}, question {name}: {problem} ({count} of {seeds} seeds)")
    if not problems:
        say(
            f"Under each of {seeds} seeds the reference and any right samples get full marks, the "
            "blank template and constant answers get none, and any wrong samples are caught. Each "
            "named mistake is caught and told from the others."
        )
    return not problems


def _row(question: Question, found: QuestionAudit) -> tuple[str, ...]:
    mistakes = mutants = survivors = ""
    if isinstance(question, CodeQuestion | ValueQuestion):
        mistakes = str(len(question.mistakes))
    if isinstance(question, CodeQuestion):
        mutants, survivors = str(len(found.mutants)), str(len(found.survivors))
    return question.id, mistakes, mutants, survivors, "FAILS" if found.problems else "ok"
