"""The course folder: its secret, its settings and the SQLite gradebook.

A grading run:

    with Course.open(folder) as course:
        before = course.gradebook.last_graded("hw1")  # {student: StudentGrade}
        course.assignments.save(outline, origin, fingerprints)
        course.students.set_roster(roster, "hw1")  # only when one is given: it is remembered
        course.attempts.record("hw1", read_submissions(path, ...), place=str(path.resolve()))
        stale = course.results.stale("hw1", fingerprints)  # has a len(), and loads lazily
        for job in stale:
            seed = course.seed(job.attempt.student, job.attempt.digest)
            course.results.save(job, grade(job.notebook, seed, only=job.changed))
        moved = moved_scores(before, course.gradebook.last_graded("hw1"))
        warnings = course.gradebook.warnings("hw1")

Reading:

    course.assignments.names(), .outline("hw1"), .origin("hw1")
    course.gradebook.grades("hw1"), .grade("hw1", student)  # StudentGrade
    course.attempts.counting("hw1", student)  # the Attempt, with its notebook
    course.history.of("hw1", student)

With no gradebook, `assess(outline, result)` gives the StudentGrade of one result.
A Course belongs to the thread that opened it.
"""

from autograder.gradebook.deadlines import Lateness
from autograder.gradebook.folder import Course
from autograder.gradebook.gradebook import Move, listing, moved_scores
from autograder.gradebook.grades import Mark, Override, QuestionGrade, Student, StudentGrade, assess
from autograder.gradebook.marks import Conflict
from autograder.gradebook.results import Job
from autograder.gradebook.settings import Settings

__all__ = [
    "Conflict",
    "Course",
    "Job",
    "Lateness",
    "Mark",
    "Move",
    "Override",
    "QuestionGrade",
    "Settings",
    "Student",
    "StudentGrade",
    "assess",
    "listing",
    "moved_scores",
]
