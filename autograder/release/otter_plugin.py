"""Makes `otter run` grade with our engine. Otter's own kernel gets an empty notebook."""

import shutil
from pathlib import Path
from typing import Any

from otter.plugins import AbstractOtterPlugin
from otter.run.run_autograder.utils import OtterRuntimeError
from otter.test_files import TestCase, TestFile
from otter.test_files.abstract_test import TestCaseResult

from autograder.errors import UserError
from autograder.feedback.as_text import summary
from autograder.gradebook import QuestionGrade
from autograder.release.autograder_zip import grade_upload
from autograder.release.entries import entry_text, for_staff

_EMPTY_NOTEBOOK = '{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}'


class KernelgradePlugin(AbstractOtterPlugin):  # type: ignore[misc]
    def before_grading(self, config: Any) -> None:
        submitted = Path(self.submission_path)
        upload = _take_away(submitted.parent)
        submitted.write_text(_EMPTY_NOTEBOOK if submitted.suffix == ".ipynb" else "")
        try:
            self.grade, self.catalogue = grade_upload(
                upload.with_name("source"), upload, submitted.stem
            )
        except UserError as error:
            raise OtterRuntimeError(str(error)) from None
        if self.grade.score is None:
            # Otter has no result that means "not graded", so the run fails and writes none.
            raise OtterRuntimeError(self.generate_report())

    def before_execution(self, submission: Any) -> Any:
        submission.cells = []
        submission.metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        return submission

    def after_grading(self, results: Any) -> None:
        results.results = {
            name: _Entry(question, entry_text(question, self.catalogue))
            for name, question in self.grade.questions.items()
        }
        results.set_output(self._for_student())

    def generate_report(self) -> str:
        """What Otter prints for whoever runs it. It is not in `results.json`."""
        return "\n".join([self._for_student(), *for_staff(self.grade)])

    def _for_student(self) -> str:
        return "\n".join(map(self.catalogue.render, [*summary(self.grade), *self.grade.notes]))


def _take_away(submission: Path) -> Path:
    """Move the submitted files to a new folder, and return it.

    Outside our sandbox, Otter would unpickle a `.OTTER_LOG` among them, and its kernel could
    import their modules.
    """
    upload = submission.with_name("upload")
    upload.mkdir()
    shutil.rmtree(submission / "tests")
    for path in list(submission.iterdir()):
        path.rename(upload / path.name)
    return upload


class _Entry(TestFile):  # type: ignore[misc]
    """A question in Otter's results. Work that waits for a TA is 0 out of 0, not a lost mark."""

    def __init__(self, question: QuestionGrade, feedback: str) -> None:
        name = question.outline.id
        possible = 0 if question.score is None else question.outline.points
        case = TestCase(name, "", True, possible, None, None)
        super().__init__(name, name, [case], all_or_nothing=False)
        self.test_case_results = [TestCaseResult(case, feedback, question.status == "correct")]
        self.update_score(question.score or 0)
        self._feedback = feedback

    def summary(self, public_only: bool = False) -> str:
        return "" if public_only else self._feedback

    # Otter's abstract methods, for tests that it loads and runs itself.
    from_file = from_metadata = run = None
