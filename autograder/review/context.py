"""What depends on the request: its course, its form, and how it names students."""

from flask import g, request, session
from werkzeug.exceptions import NotFound

from autograder.errors import UserError
from autograder.gradebook import Course, Student


def course() -> Course:
    """The course as this request opened it."""
    opened: Course = g.course
    return opened


def typed(field: str) -> str:
    """A form's text, without the carriage returns that a browser adds."""
    return request.form.get(field, "").replace("\r\n", "\n").strip()


def number(typed: str, name: str) -> float:
    """A number from a form. `name` says what it is, if it has to be refused."""
    try:
        return float(typed)
    except ValueError:
        raise UserError(f"Give the {name} as a number, such as 7.5.") from None


def page_number() -> int:
    return min(max(request.args.get("page", 1, type=int), 1), 1_000_000)


def handle(student: str) -> str:
    """A code for the student in addresses and forms, where an id could give a name away."""
    return course().seed(student, "handle")[:6].hex()


def names_hidden() -> bool:
    return bool(session.get("hide_names"))


def label(student: Student) -> str:
    if names_hidden():
        return f"Student {handle(student.id)[:6]}"
    return f"{student.name} ({student.id})" if student.name else student.id


def order(student: Student) -> str:
    """The sort key. With names hidden, the order must not give them away either."""
    return handle(student.id) if names_hidden() else student.id


def find(assignment: str, wanted: str) -> Student:
    for student in course().gradebook.students(assignment):
        if handle(student.id) == wanted:
            return student
    raise NotFound("There is no such student. The roster may have changed.")
