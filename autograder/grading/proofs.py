"""Grading a checked proof."""

from autograder import proof
from autograder.authoring.kinds.proof import ProofQuestion
from autograder.results import ProofLine, QuestionResult, QuestionStatus

_MOST_CREDIT_UNPROVED = 0.5
_LONGEST_KEPT = 20_000
_STATUS: dict[str, QuestionStatus] = {
    "proved": "correct",
    "invalid": "wrong",
    "unconfirmed": "needs_review",
}


def grade_proof(question: ProofQuestion, answer: str) -> QuestionResult | None:
    """None if there is no step in the text."""
    report = proof.check(answer, question.goal)
    if report.verdict == "empty":
        return None
    partial = round(question.points * _MOST_CREDIT_UNPROVED * report.progress, 2)
    lines = (ProofLine(x.source, x.verdict, x.message) for x in report.lines)
    return QuestionResult(
        _STATUS[report.verdict],
        {"proved": question.points, "invalid": partial}.get(report.verdict),
        question.points,
        reasons=(report.summary,),
        answer=answer[:_LONGEST_KEPT],
        proof=tuple(lines),
        first_invalid_step=report.first_invalid_step,
    )
