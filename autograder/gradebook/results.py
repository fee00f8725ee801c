"""Automatic results: which are stale, and saving each as it arrives."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from autograder.gradebook.attempts import Attempts
from autograder.gradebook.columns import dump, load
from autograder.gradebook.database import Database
from autograder.gradebook.history import History
from autograder.gradebook.shares import COUNTING
from autograder.lms import Attempt
from autograder.notebook.cells import Notebook
from autograder.results import QuestionResult, SubmissionResult

_summary = lru_cache(partial(load, SubmissionResult))  # most of a class has the same one
_score_only = lru_cache(QuestionResult)


@dataclass(frozen=True)
class Job:
    """A counting attempt that needs grading."""

    assignment: str
    student: str
    attempt_id: int
    attempt: Attempt
    fingerprint: str

    @property
    def notebook(self) -> Notebook:
        assert self.attempt.notebook is not None, "only readable attempts become jobs"
        return self.attempt.notebook


class Results:
    def __init__(self, database: Database, history: History, attempts: Attempts) -> None:
        self._db = database
        self._history = history
        self._attempts = attempts

    def stale(self, assignment: str, fingerprint: str) -> "StaleJobs":
        rows = self._db.run(
            f"""SELECT min(student) AS first, id FROM ({COUNTING})
                WHERE status = 'readable' AND rivals = '' GROUP BY id ORDER BY first""",
            assignment,
        )
        due = [(student, attempt) for student, attempt in rows if self.is_due(attempt, fingerprint)]
        return StaleJobs(self, self._attempts, assignment, fingerprint, due)

    def is_due(self, attempt: int, fingerprint: str) -> bool:
        """Whether it needs grading. A fault of the grader is always tried again."""
        result = self.load(attempt, fingerprint, feedback=False)
        if result is None or result.status == "grader_error":
            return True
        return any(each.status == "grader_error" for each in result.questions.values())

    def save(self, job: Job, result: SubmissionResult) -> None:
        with self._db.transaction():
            if not self.is_due(job.attempt_id, job.fingerprint):
                return  # another run got there first
            self._note_changes(job, result)
            self._db.run("DELETE FROM answers WHERE attempt = ?", job.attempt_id)
            self._db.run(
                "REPLACE INTO results VALUES (?, ?, ?)",
                *(job.attempt_id, job.fingerprint, dump(replace(result, questions={}))),
            )
            for name, found in result.questions.items():
                self._db.run(
                    "INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?, ?)",
                    *(job.attempt_id, name, found.status, found.score, found.max_score),
                    *(found.answer, dump(replace(found, answer=""))),
                )

    def load(
        self,
        attempt: int,
        fingerprint: str | None = None,
        *,
        feedback: bool = True,
        answers_to: Collection[str] = (),
    ) -> SubmissionResult | None:
        """The stored result, unless it was graded under another `fingerprint` than the given.

        Without `feedback` it loads faster: a question has only its status and scores, and its
        answer if it is in `answers_to`.
        """
        rows = self._db.run(
            """SELECT fingerprints, summary, question, status, score, max_score,
                      iif(?2 OR ?3, answer, NULL), iif(?2, result, NULL)
               FROM results LEFT JOIN answers USING (attempt) WHERE attempt = ?1""",
            *(attempt, feedback, bool(answers_to)),
        )
        if not rows or fingerprint not in (None, rows[0]["fingerprints"]):
            return None
        questions = {}
        for _, _, name, status, score, max_score, answer, stored in rows:
            if stored:
                questions[name] = replace(load(QuestionResult, stored), answer=answer)
            elif name in answers_to:
                questions[name] = QuestionResult(status, score, max_score, answer=answer)
            elif name:
                questions[name] = _score_only(status, score, max_score)
        summary = _summary(rows[0]["summary"])
        return SubmissionResult(summary.status, summary.message, questions, summary.notes)

    def answers(self, assignment: str, question: str) -> dict[str, QuestionResult]:
        """Each student's current result for one question, without its feedback."""
        rows = self._db.run(
            """SELECT student, status, score, max_score, answer
               FROM shares JOIN results USING (attempt) JOIN answers USING (attempt)
               WHERE assignment = ?1 AND question = ?2 AND counts AND rivals = ''
               AND fingerprints = (SELECT fingerprints FROM assignments WHERE name = ?1)""",
            *(assignment, question),
        )
        return {
            student: QuestionResult(status, score, max_score, answer=answer)
            for student, status, score, max_score, answer in rows
        }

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
class StaleJobs:
    """The jobs that were due when this was made. Each loads only when its turn comes."""

    results: Results
    attempts: Attempts
    assignment: str
    fingerprint: str
    due: Sequence[tuple[str, int]]  # student and attempt

    def __len__(self) -> int:
        return len(self.due)

    def __iter__(self) -> Iterator[Job]:
        for student, attempt in self.due:
            if self.results.is_due(attempt, self.fingerprint):  # another run may have done it
                loaded = self.attempts.load(attempt)
                yield Job(self.assignment, student, attempt, loaded, self.fingerprint)


def _verdict(result: QuestionResult) -> str:
    if result.score is None:
        return result.status
    return f"{result.score:g}/{result.max_score:g} ({result.status})"
