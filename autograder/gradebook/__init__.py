"""The course folder: its secret, its settings and the SQLite gradebook.

`Course.open(folder)` gives the parts of the gradebook, and belongs to the thread that opened it.
`run.Run` fills it from a download, and `course.gradebook.grades(name)` reads the final grades.
"""

from autograder.gradebook.folder import Course
from autograder.gradebook.gradebook import Move, listing, moved_scores
from autograder.gradebook.grades import Mark, Override, QuestionGrade, Student, StudentGrade, assess
from autograder.gradebook.marks import Conflict

__all__ = [
    "Conflict",
    "Course",
    "Mark",
    "Move",
    "Override",
    "QuestionGrade",
    "Student",
    "StudentGrade",
    "assess",
    "listing",
    "moved_scores",
]
