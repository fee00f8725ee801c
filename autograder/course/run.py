"""A grading run: from a download, through the workers, into the gradebook."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from autograder.authoring.assignment import Assignment
from autograder.authoring.master import given_cells
from autograder.authoring.shipped import shipped_folders
from autograder.course.folder import Course
from autograder.course.gradebook import listing
from autograder.course.results import Job
from autograder.grading.batch import grade_batch
from autograder.grading.pools import cluster_pool, local_pool
from autograder.grading.versions import fingerprints
from autograder.grading.worker import Setup, Task, cool_down, grade_task
from autograder.intake import Attempt, Roster, Submissions, read_submissions
from autograder.results import SubmissionResult


def find_submissions(download: Path, assignment: Assignment) -> Submissions:
    """A notebook of another shipped assignment, handed in by mistake, is named as that."""
    own = set(assignment.question_ids)
    others = {
        name: {cell.question for cell in given_cells(folder / f"{name}.ipynb") if cell.question}
        for name, folder in shipped_folders().items()
        if name != assignment.name
    }
    return read_submissions(download, own, {n: ids for n, ids in others.items() if ids - own})


@dataclass
class Run:
    course: Course
    assignment: Assignment
    download: Path
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._limits = self.course.settings.limits
        self._fingerprints = fingerprints(self.assignment, self._limits)

    def record(self, attempts: Iterable[Sequence[Attempt]], roster: Roster | None) -> int:
        """Keep the attempts, and return how many now need grading."""
        course, name = self.course, self.assignment.name
        origin = str(self.assignment.folder)
        course.assignments.save(self.assignment.outline(), origin, self._fingerprints)
        if roster:
            course.students.set_roster(roster)
        if older := course.attempts.record(name, attempts, str(self.download.resolve())):
            self.warnings.append(f"Another attempt still counts for: {listing(older)}.")
        self._stale = course.results.stale(name, self._fingerprints)
        return len(self._stale)

    def grade(
        self, jobs: int, scheduler: str | None = None, allow_unsandboxed: bool = False
    ) -> Iterator[str]:
        """Commit each result as it arrives, and yield its student."""
        hidden = (self.course.folder, self.download, *self.assignment.secret_paths)
        paths = tuple(path.resolve() for path in hidden)
        setup = Setup(self.assignment.bundle, self._limits, paths, allow_unsandboxed)
        faults: dict[str, None] = {}
        for job, result in self._results(setup, min(jobs, len(self._stale)), scheduler):
            self.course.results.save(job, result)
            found = [str(result.message or ""), *(q.fault for q in result.questions.values())]
            faults |= dict.fromkeys(filter(None, found))
            yield job.student
        self.warnings += list(faults)[:5]

    def _results(
        self, setup: Setup, workers: int, scheduler: str | None
    ) -> Iterator[tuple[Job, SubmissionResult]]:
        seed = self.course.seed
        tasks = (
            (job, Task(job.notebook, seed(job.attempt.student, job.attempt.digest), job.earlier))
            for job in self._stale
        )
        if scheduler and workers:
            yield from grade_batch(setup, tasks, partial(cluster_pool, scheduler))
        elif workers > 1:
            yield from grade_batch(setup, tasks, partial(local_pool, workers))
        else:
            try:
                yield from ((job, grade_task(setup, task)) for job, task in tasks)
            finally:
                cool_down()
