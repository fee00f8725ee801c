"""Automatic results: which are stale, and saving each as it arrives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from autograder.gradebook.attempts import COUNTING, Attempts
from autograder.gradebook.columns import dump, load
from autograder.gradebook.database import Database
from autograder.gradebook.history import History
from autograder.lms import Attempt
from autograder.notebook.cells import Notebook
from autograder.results import QuestionResult, SubmissionResult

# Most of a class has the same text in these two columns.
_fingerprints = lru_cache(partial(load, dict[str, str]))
_summary = lru_cache(partial(load, SubmissionResult))


@dataclass(frozen=True)
class Job:
    """A counting attempt that has questions to grade."""

    assignment: str
    student: str
    attempt_id: int
    attempt: Attempt
    fingerprints: Mapping[str, str]
    earlier: Mapping[str, QuestionResult]  # the results that still hold
    changed: frozenset[str]  # the other questions

    @property
    def notebook(self) -> Notebook:
        assert self.attempt.notebook is not None, "only readable attempts become jobs"
        return self.attempt.notebook


class Results:
    def __init__(self, database: Database, history: History, attempts: Attempts) -> None:
        self._db = database
        self._history = history
        self._attempts = attempts

    def stale(self, assignment: str, fingerprints: Mapping[str, str]) -> "Stale":
        rows = self._db.run(
            f"SELECT student, id FROM ({COUNTING}) WHERE status = 'readable'", assignment
        )
        due = [
            (student, attempt) for student, attempt in rows if self._changed(attempt, fingerprints)
        ]
        return Stale(self, assignment, fingerprints, due)

    def job(
        self, assignment: str, student: str, attempt: int, fingerprints: Mapping[str, str]
    ) -> Job:
        changed = self._changed(attempt, fingerprints)
        result = self.load(attempt, fingerprints)
        questions = result.questions if result else {}
        earlier = {name: found for name, found in questions.items() if name not in changed}
        loaded = self._attempts.load(attempt)
        return Job(assignment, student, attempt, loaded, fingerprints, earlier, changed)

    def save(self, job: Job, result: SubmissionResult) -> None:
        """Commit `result`, which need hold only the questions in `job.changed`."""
        judged = result.status == "graded" or result.questions
        questions = {**job.earlier, **result.questions} if judged else {}
        with self._db.transaction():
            if not self._changed(job.attempt_id, job.fingerprints):
                return  # another run got there first
            self._note_changes(job, replace(result, questions=questions))
            self._db.run("DELETE FROM answers WHERE attempt = ?", job.attempt_id)
            self._db.run(
                "REPLACE INTO results VALUES (?, ?, ?)",
                *(job.attempt_id, dump(job.fingerprints), dump(replace(result, questions={}))),
            )
            for name, found in questions.items():
                self._db.run(
                    "INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?, ?)",
                    *(job.attempt_id, name, found.status, found.score, found.max_score),
                    *(found.answer, dump(replace(found, answer=""))),
                )

    def load(
        self,
        attempt: int,
        fingerprints: Mapping[str, str] | None = None,
        *,
        feedback: bool = True,
        question: str | None = None,
    ) -> SubmissionResult | None:
        """The stored result, less any question that `fingerprints` shows to be out of date.

        Without `feedback` a question has only its status, scores and answer, and loads faster.
        """
        rows = self._db.run(
            """SELECT fingerprints, summary, question, status, score, max_score, answer,
                      iif(?2, result, NULL)
               FROM results LEFT JOIN answers
               ON answers.attempt = results.attempt AND (?3 IS NULL OR question = ?3)
               WHERE results.attempt = ?1""",
            *(attempt, feedback, question),
        )
        if not rows:
            return None
        graded_with = _fingerprints(rows[0]["fingerprints"])
        wanted = graded_with if fingerprints is None else fingerprints
        questions = {
            name: replace(load(QuestionResult, stored), answer=answer)
            if stored
            else QuestionResult(status, score, max_score, answer=answer)
            for _, _, name, status, score, max_score, answer, stored in rows
            if name in wanted and wanted[name] == graded_with.get(name)
        }
        summary = _summary(rows[0]["summary"])
        return SubmissionResult(summary.status, summary.message, questions, summary.notes)

    def _changed(self, attempt: int, fingerprints: Mapping[str, str]) -> frozenset[str]:
        """The questions that need grading. A fault of the grader is always tried again."""
        result = self.load(attempt, fingerprints, feedback=False)
        if result is None:
            return frozenset(fingerprints)
        if result.status in ("graded", "grader_error"):
            sound = (n for n, found in result.questions.items() if found.status != "grader_error")
            return frozenset(fingerprints).difference(sound)
        graded_with = self._db.value("SELECT fingerprints FROM results WHERE attempt = ?", attempt)
        return frozenset(() if _fingerprints(graded_with) == fingerprints else fingerprints)

    def _note_changes(self, job: Job, result: SubmissionResult) -> None:
        sender = self._db.value("SELECT sender FROM attempts WHERE id = ?", job.attempt_id)
        before = self.load(job.attempt_id, feedback=False)
        if before is None or before.status != result.status:
            total = sum(found.score or 0 for found in result.questions.values())
            outcome = f"{total:g} automatic points" if result.questions else result.status
            self._history.add(
                job.assignment, f"Graded attempt {job.attempt_id}: {outcome}.", sender=sender
            )
        for name, old in before.questions.items() if before else ():
            new = result.questions.get(name)
            if new and _verdict(new) != _verdict(old):
                change = f"Regraded: {_verdict(old)} → {_verdict(new)}."
                self._history.add(job.assignment, change, sender=sender, question=name)


@dataclass(frozen=True)
class Stale:
    """The jobs that were due when this was made. Each loads only when its turn comes."""

    results: Results
    assignment: str
    fingerprints: Mapping[str, str]
    due: Sequence[tuple[str, int]]  # student and attempt

    def __len__(self) -> int:
        return len(self.due)

    def __iter__(self) -> Iterator[Job]:
        for student, attempt in self.due:
            job = self.results.job(self.assignment, student, attempt, self.fingerprints)
            if job.changed:  # or another run has done it since
                yield job


def _verdict(result: QuestionResult) -> str:
    if result.score is None:
        return result.status
    return f"{result.score:g}/{result.max_score:g} ({result.status})"
