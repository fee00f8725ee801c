"""What `run_autograder` runs on Gradescope: one upload in, `results.json` out."""

import json
import sys
import traceback
from pathlib import Path
from typing import Any

from autograder.feedback.as_text import summary
from autograder.gradebook import QuestionGrade, StudentGrade
from autograder.gradebook.grades import NOT_GRADED
from autograder.release.autograder_zip import grade_upload
from autograder.release.entries import entry_text, for_staff, waiting_notice
from autograder.text import Catalogue, Text, text

# The container's memory that student code does not get: it is for the grader, the sandbox's
# libraries, and the values that the code returns.
_GRADER_MB = 384
_LEAST_MB = 64


def main(folder: str, visibility: str, container_mb: str = "768") -> int:
    """Write `results.json`. After a fault of ours it has no total, and the exit code is 1."""
    root = Path(folder)
    try:
        for name in ("submission", "results", "submission_metadata.json"):
            (root / name).chmod((root / name).stat().st_mode & 0o700)
        student = _student(json.loads((root / "submission_metadata.json").read_bytes()))
        memory_mb = max(int(container_mb) - _GRADER_MB, _LEAST_MB)
        grade, catalogue = grade_upload(root / "source", root / "submission", student, memory_mb)
        print(*for_staff(grade), sep="\n", file=sys.stderr)
        results = _results(grade, catalogue, visibility)
    except Exception:
        traceback.print_exc()
        results = _not_graded(str(NOT_GRADED), Catalogue())
    results |= {"output_format": "text", "test_output_format": "text"}
    results |= {"visibility": "visible", "stdout_visibility": "hidden"}
    (root / "results" / "results.json").write_text(json.dumps(results, indent=1))
    return 0 if "score" in results else 1


def _student(metadata: dict[str, Any]) -> str:
    """The id that seeds the student's cases.

    Gradescope documents `email` and `id`. Where it sends `sid` too, that comes first, as it does
    when `kernelgrade grade` reads Gradescope's export.
    """
    user = (metadata.get("users") or [{}])[0]
    return str(user.get("sid") or user.get("email") or user.get("id") or "")


def _results(grade: StudentGrade, catalogue: Catalogue, visibility: str) -> dict[str, Any]:
    def lines(*messages: Text) -> str:
        return "\n".join(map(catalogue.render, messages))

    if grade.status == "grader_error":
        return _not_graded(lines(*summary(grade)), catalogue)
    if grade.score is None:
        # Gradescope has no "unreadable", and needs a score to show the message.
        again = text("Nothing was graded. Put this right and submit again.")
        return {"score": 0, "output": lines(*summary(grade), again)}
    tests = [
        {"name": name, **_score_fields(it), "output": entry_text(it, catalogue)}
        | {"visibility": visibility}
        for name, it in grade.questions.items()
    ]
    return {"score": grade.score, "output": lines(*_receipt(grade)), "tests": tests}


def _not_graded(message: str, catalogue: Catalogue) -> dict[str, Any]:
    """Gradescope needs a total or a test with a score, so this has one test, worth nothing.

    While a test is unpublished, Gradescope shows the student the message and no total.
    """
    name = catalogue.render(text("Not graded yet: this is not a zero"))
    test = {"name": name, "score": 0, "max_score": 0, "visibility": "after_published"}
    return {"output": message, "tests": [test | {"output": message}]}


def _score_fields(question: QuestionGrade) -> dict[str, float]:
    """Work that waits for a TA has no score and no maximum, so that it does not read as a zero."""
    if question.score is None:
        return {}
    return {"score": question.score, "max_score": question.outline.points}


def _receipt(grade: StudentGrade) -> list[Text]:
    """What a student sees at once, in time to resubmit: what was found, but no score."""
    receipt = [text("Your notebook was read.")]
    for question in grade.questions.values():
        if question.status == "missing":
            receipt += question.reasons[:1]
        receipt += waiting_notice(question)
    return [*receipt, *grade.notes]


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
