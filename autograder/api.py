"""Grading from Python, with no course folder.

>>> result = grade("hw1", "student.ipynb")
>>> result.score, result.max_score, result.questions["ridge_alpha"].status
"""

from pathlib import Path

from autograder.authoring.loading import load_assignment
from autograder.errors import UserError
from autograder.feedback.records import QuestionRecord, StudentRecord, student_record
from autograder.gradebook.single import grade_attempt
from autograder.gradebook.staff_files import other_assignments
from autograder.lms.submissions import read_submissions, read_upload
from autograder.sandbox import Limits

__all__ = ["QuestionRecord", "StudentRecord", "UserError", "grade"]


def grade(
    assignment: str | Path,
    submission: str | Path,
    *,
    seed: int = 0,
    allow_unsandboxed: bool = False,
) -> StudentRecord:
    """Grade one student's work in the sandbox, as `kernelgrade grade` does.

    `assignment` is a shipped name or a folder. `submission` is a notebook, a zip, or the folder of
    one student. The same `seed` draws the same cases. A bad path or assignment raises `UserError`;
    work that cannot be read gives a result whose `status` and `message` say so.
    """
    loaded, path = load_assignment(assignment), Path(submission)
    ids, others = loaded.question_ids, other_assignments(loaded)
    if path.is_dir():
        attempt = read_upload(path, ids, path.resolve().name, others, given=loaded.given)
    else:
        found = read_submissions(path, ids, others, assignment=loaded.name, given=loaded.given)
        if len(found) > 1:
            raise UserError(f"{path} holds a class. Grade it with `kernelgrade grade`.")
        attempt = next(iter(found))[-1]
    return student_record(
        grade_attempt(loaded, attempt, str(seed).encode(), Limits(), (), allow_unsandboxed)
    )
