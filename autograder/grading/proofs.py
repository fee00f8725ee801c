"""Grading a checked proof."""

from autograder import proof
from autograder.authoring.kinds.proof import ProofQuestion
from autograder.results import ProofLine, QuestionResult, QuestionStatus
from autograder.text import Text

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
    lines = (
        ProofLine(x.source, x.verdict, _text(x.message) if x.message else None)
        for x in report.lines
    )
    return QuestionResult(
        _STATUS[report.verdict],
        {"proved": question.points, "invalid": partial}.get(report.verdict),
        question.points,
        reasons=(_text(report.summary),),
        answer=answer[:_LONGEST_KEPT],
        proof=tuple(lines),
        first_invalid_step=report.first_invalid_step,
    )


def _text(message: proof.Message) -> Text:
    values = {k: v if isinstance(v, str) else _text(v) for k, v in message.values.items()}
    return Text(proof.templates("en")[message.key], values)
