"""`kernelgrade audit`."""

from autograder.audit.run import MUTANT_SEEDS, audit
from autograder.audit.strength import EXPLANATIONS
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.kinds.value import ValueQuestion
from autograder.authoring.loading import load_assignment
from autograder.cli.terminal import say, table, track


def run_audit(name_or_folder: str, seeds: int) -> bool:
    """Whether the assignment passed. A surviving mutant is for the author to judge."""
    assignment = load_assignment(name_or_folder)
    audits = audit(assignment, seeds, track)
    rows = []
    for question in assignment.questions:
        found = audits[question.id]
        counts = (
            f"{len(question.mistakes)}" if isinstance(question, ValueQuestion) else "",
            "",
            "",
        )
        if isinstance(question, CodeQuestion):
            counts = (
                f"{len(question.mistakes)}",
                f"{len(found.mutants)}",
                f"{len(found.survivors)}",
            )
        rows.append((question.id, *counts, "FAILS" if found.problems else "ok"))
    table(("Question", "Mistakes", "Mutants", "Survivors", "Fair"), rows, numbers=range(1, 4))

    for name in assignment.dropped:
        remaining = "\n".join(cell.source for cell in assignment.given["en"])
        advice = " The notebook still mentions it." if f"`{name}`" in remaining else ""
        say(f"{name} is dropped, as POINTS does not list it.{advice}")

    unexplained = 0
    for name, found in audits.items():
        for verdict in found.survivors:
            say(f"{name}: this mutant gets full marks")
            say(f"    was  {verdict.mutant.was}\n    now  {verdict.mutant.now}")
            if verdict.explanation:
                say(f"    equivalent: {verdict.explanation}")
            else:
                unexplained += 1
                say(f"    under {verdict.survived} of {min(seeds, MUTANT_SEEDS)} seed(s)")
    if unexplained:
        say(
            f"\n{unexplained} mutant(s) survive unexplained. Add a case that each one fails, or "
            f"say in {assignment.folder / EXPLANATIONS} why it is a right answer too."
        )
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
