"""A grading run: from a download, through the workers, into the gradebook."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

from autograder.authoring.assignment import Assignment
from autograder.authoring.handouts import FILES
from autograder.gradebook.folder import Course
from autograder.gradebook.gradebook import listing
from autograder.gradebook.origins import origin_of
from autograder.gradebook.results import Job
from autograder.grading.fingerprint import fingerprint
from autograder.grading.workers.batch import grade_batch
from autograder.grading.workers.pools import cluster_pool, local_pool
from autograder.grading.workers.task import Setup, Task, cool_down, grade_task
from autograder.lms import Attempt, Roster
from autograder.results import SubmissionResult


@dataclass
class Run:
    course: Course
    assignment: Assignment
    download: Path
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._limits = self.course.settings.limits
        self._fingerprint = fingerprint(self.assignment, self._limits)

    def record(self, attempts: Iterable[Sequence[Attempt]], roster: Roster | None) -> int:
        """Keep the attempts, and return how many now need grading."""
        course, name = self.course, self.assignment.name
        origin = origin_of(self.assignment.folder)
        course.assignments.save(self.assignment.outline(), origin, self._fingerprint)
        if self.assignment.bundle.handouts_digest:
            attempts = (list(map(_without_handouts, each)) for each in attempts)
        self._keep(self._mark_wrong_download(attempts), roster)
        self._stale = course.results.stale(name, self._fingerprint)
        return len(self._stale)

    def _mark_wrong_download(
        self, attempts: Iterable[Sequence[Attempt]]
    ) -> Iterator[Sequence[Attempt]]:
        """The attempts, all marked as another assignment's if this is the wrong download.

        It is if it has a notebook of another assignment, and no attempt at this one.
        """
        students, held = iter(attempts), []
        for each in students:
            held.append(each)
            if any(attempt.status != "unreadable" for attempt in each):
                return chain(held, students)
        if not any(each[-1].wrong_assignment for each in held):
            return iter(held)
        self.warnings.append(
            f"{self.download} has no attempt at {self.assignment.name}. Is it the download of "
            "another assignment? Nothing in it replaces an attempt. To remove a student whom it "
            "added, use `kernelgrade drop`."
        )
        return ([replace(attempt, wrong_assignment=True) for attempt in each] for each in held)

    def _keep(self, attempts: Iterable[Sequence[Attempt]], roster: Roster | None) -> None:
        name = self.assignment.name
        if roster and not roster.has_sure_groups:
            # The column is one of groups only if the download turned out to be group work.
            first = list(islice(attempts := iter(attempts), 1))
            roster = roster if first and first[0][-1].group else roster.without_groups()
            attempts = chain(first, attempts)
        if roster:
            self.course.students.set_roster(roster, name)
        passed_over = self.course.attempts.record(name, attempts, str(self.download.resolve()))
        if passed_over.older:
            self.warnings.append(f"Another attempt still counts for: {listing(passed_over.older)}.")
        if passed_over.wrong_assignment:
            self.warnings.append(
                f"A notebook of another assignment was set aside, and the attempt at {name} still "
                f"counts, for: {listing(passed_over.wrong_assignment)}."
            )

    def grade(
        self, jobs: int, scheduler: str | None = None, allow_unsandboxed: bool = False
    ) -> Iterator[str]:
        """Commit each result as it arrives, and yield its student."""
        hidden = (self.course.folder, self.download, *self.assignment.secret_paths)
        paths = tuple(path.resolve() for path in hidden)
        setup = Setup(self.assignment.bundle, self._limits, paths, allow_unsandboxed)
        faults = defaultdict(list)
        for job, result in self._results(setup, min(jobs, len(self._stale)), scheduler):
            self.course.results.save(job, result)
            found = [str(result.message or ""), *(q.fault for q in result.questions.values())]
            for fault in dict.fromkeys(filter(None, found)):
                faults[fault].append(job.student)
            yield job.student
        self.warnings += [f"{fault} For: {listing(who)}." for fault, who in faults.items()]

    def _results(
        self, setup: Setup, workers: int, scheduler: str | None
    ) -> Iterator[tuple[Job, SubmissionResult]]:
        seed = self.course.seed
        tasks = (
            (job, Task(job.notebook, seed(job.attempt.student, job.attempt.digest)))
            for job in self._stale
        )
        if scheduler and workers:
            yield from grade_batch(setup, tasks, partial(cluster_pool, scheduler, setup))
        elif workers > 1:
            yield from grade_batch(setup, tasks, partial(local_pool, workers))
        else:
            try:
                yield from ((job, grade_task(setup, task)) for job, task in tasks)
            finally:
                cool_down()


def _without_handouts(attempt: Attempt) -> Attempt:
    """The attempt without its copy of `files/`, since the sandbox has the assignment's own."""
    if not (notebook := attempt.notebook):
        return attempt
    files = {name: it for name, it in notebook.files.items() if not name.startswith(f"{FILES}/")}
    left_out = sorted({*notebook.left_out, *notebook.files} - files.keys())
    return replace(attempt, notebook=replace(notebook, files=files, left_out=tuple(left_out)))
