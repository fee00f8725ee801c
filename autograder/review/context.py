"""What depends on the request: its course, its form, and how it names students."""

from flask import g, request, session
from werkzeug.exceptions import NotFound

from autograder.gradebook import Course, Student


def course() -> Course:
    """The course as this request opened it."""
    opened: Course = g.course
    return opened


def typed(field: str) -> str:
    """A form's text, without the carriage returns that a browser adds."""
    return request.form.get(field, "").replace("\r\n", "\n").strip()


def handle(student: str) -> str:
    """Stands for a student in addresses and forms, where an id could give a name away."""
    return course().seed(student, "handle")[:6].hex()


def hidden() -> bool:
    return bool(session.get("hide_names"))


def label(student: Student) -> str:
    if hidden():
        return f"Student {handle(student.id)[:6]}"
    return f"{student.name} ({student.id})" if student.name else student.id


def order(student: Student) -> str:
    """The sort key. With names hidden, the order must not give them away either."""
    return handle(student.id) if hidden() else student.id


def find(assignment: str, wanted: str) -> Student:
    for student in course().gradebook.students(assignment):
        if handle(student.id) == wanted:
            return student
    raise NotFound("There is no such student. The roster may have changed.")
