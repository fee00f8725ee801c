"""Pairs of submissions that are alike, and each pair side by side."""

from threading import Lock

from flask import Blueprint, current_app, render_template
from werkzeug.exceptions import NotFound

from autograder.authoring.loading import load_assignment
from autograder.errors import UserError
from autograder.gradebook.origins import assignment_folder
from autograder.review import context
from autograder.review.context import course
from autograder.similarity.course import compare
from autograder.similarity.pairs import Similarities, Work

routes = Blueprint("similar", __name__)
_ROWS_A_PAGE = 50
_REFERENCE = "reference"  # in an address, in place of a student's handle

_lock = Lock()  # loading an assignment changes the import system


@routes.get("/<assignment>/similar")
def pairs(assignment: str) -> str:
    course().assignments.outline(assignment)  # raises if the course has no such assignment
    try:
        found = _compared(assignment)
    except UserError as error:
        message = f"Work can be compared only where the assignment's folder is. {error}"
        return render_template("error.html", message=message)
    handles = [*map(_handle, found.works)]
    # Ties go by handle, as the order of ids would give hidden names away.
    either_way = (sorted(each, key=handles.__getitem__) for each in found.pairs())
    everything = sorted(
        (-found.strength[a, b], handles[a], handles[b], a, b) for a, b in either_way
    )
    page = context.page_number()
    rows = [
        ((found.works[a], found.works[b]), named, found.strength[a, b], found.evidence(a, b))
        for _, *named, a, b in everything[(page - 1) * _ROWS_A_PAGE :][:_ROWS_A_PAGE]
    ]
    more = len(everything) > page * _ROWS_A_PAGE
    return render_template("similar.html", assignment=assignment, rows=rows, page=page, more=more)


@routes.get("/<assignment>/similar/<first>/<second>")
def pair(assignment: str, first: str, second: str) -> str:
    found = _compared(assignment)
    indices = {_handle(work): index for index, work in enumerate(found.works)}
    if first == second or not {first, second} <= indices.keys():
        raise NotFound("There is no such pair. The roster may have changed.")
    a, b = indices[first], indices[second]
    evidence = found.evidence(a, b)
    questions = course().assignments.outline(assignment).questions
    names = dict.fromkeys([*(each.question for each in evidence), *(q.id for q in questions)])
    return render_template(
        "similar_pair.html",
        assignment=assignment,
        works=(found.works[a], found.works[b]),
        evidence=evidence,
        answers={name: found.side_by_side(a, b, name) for name in names},
    )


def _handle(work: Work) -> str:
    return context.handle(work.name) if work.students else _REFERENCE


def _compared(assignment: str) -> Similarities:
    """Comparing takes seconds, so it is done again only when an answer or a student changes."""
    inputs = [course().assignments.fingerprint(assignment)] + [
        (grade.student, grade.work, [question.result for question in grade.questions.values()])
        for grade in course().gradebook.grades(assignment, feedback=False)
    ]
    with _lock:
        kept = current_app.extensions.setdefault("similar", {})
        if assignment not in kept or kept[assignment][0] != inputs:
            loaded = load_assignment(assignment_folder(assignment, course().folder)[0])
            kept[assignment] = inputs, compare(course(), loaded)
        found: Similarities = kept[assignment][1]
        return found
