"""The pages around marking: progress, students, rubrics and history."""

from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest

from flask import (
    Blueprint,
    flash,
    g,
    redirect,
    render_template,
    request,
    send_file,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue

from autograder.errors import UserError
from autograder.feedback.theme import STYLESHEET
from autograder.notebook.pictures import set_aside
from autograder.results import QuestionOutline
from autograder.review import context
from autograder.review.context import course
from autograder.review.guard import own_origin
from autograder.review.links import MAX_NAME
from autograder.review.queue import needs_a_person

routes = Blueprint("pages", __name__)
_ROWS_A_PAGE = 100


@dataclass
class Progress:
    question: QuestionOutline
    for_a_person: int = 0
    waiting: int = 0
    outdated: int = 0
    scored: int = 0
    total: float = 0


@routes.get("/")
def home() -> ResponseReturnValue:
    assignments = course().assignments.names()
    if len(assignments) == 1:
        return redirect(url_for(".questions", assignment=assignments[0]))
    return render_template("home.html", outlines=[*map(course().assignments.outline, assignments)])


@routes.get("/<assignment>/questions")
def questions(assignment: str) -> str:
    outline = course().assignments.outline(assignment)
    progress = {question.id: Progress(question) for question in outline.questions}
    without_total, statuses = [], Counter[str]()
    for grade in course().gradebook.grades(assignment, feedback=False):
        statuses[grade.status] += 1
        is_in_doubt = grade.status not in ("graded", "missing") or grade.lateness.unknown
        if grade.has_new_work or (is_in_doubt and not grade.in_place_of_work):
            without_total.append(grade)
        if grade.student.id != grade.student.lead:
            continue  # a group's answers are marked once
        for name, answer in grade.questions.items():
            row = progress[name]
            row.for_a_person += needs_a_person(answer)
            row.waiting += answer.score is None
            row.outdated += answer.outdated_mark is not None
            row.scored += answer.score is not None
            row.total += answer.score or 0
    return render_template(
        "questions.html",
        assignment=assignment,
        title=outline.title,
        progress=sorted(progress.values(), key=lambda row: not row.waiting),
        statuses=statuses,
        without_total=sorted(without_total, key=lambda grade: context.order(grade.student)),
    )


@routes.get("/<assignment>/students")
def students(assignment: str) -> str:
    everyone = sorted(course().gradebook.students(assignment), key=context.order)
    page = context.page_number()
    shown = everyone[(page - 1) * _ROWS_A_PAGE :][:_ROWS_A_PAGE]
    grades = course().gradebook.grades(assignment, feedback=False, only={s.id for s in shown})
    return render_template(
        "students.html",
        assignment=assignment,
        grades=sorted(grades, key=lambda grade: context.order(grade.student)),
        page=page,
        more=len(everyone) > page * _ROWS_A_PAGE,
    )


@routes.get("/<assignment>/student/<handle>")
def student(assignment: str, handle: str) -> str:
    who = context.find(assignment, handle).id
    return render_template(
        "student.html",
        assignment=assignment,
        grade=course().gradebook.grade(assignment, who),
        attempts=course().attempts.of(assignment, who),
        counting=course().attempts.counting(assignment, who),
        changes=course().history.of(assignment, who),
        attempt_number=course().history.attempt_number,
        set_aside=set_aside,
    )


@routes.post("/<assignment>/student/<handle>")
def choose_attempt(assignment: str, handle: str) -> ResponseReturnValue:
    who = context.find(assignment, handle).id
    attempt = request.form.get("attempt", 0, type=int)
    course().attempts.choose(assignment, who, attempt, session["ta"])
    number = course().history.attempt_number(attempt)
    flash(f"Attempt {number} now counts. If it has no score yet, run kernelgrade grade again.")
    return redirect(url_for(".student", assignment=assignment, handle=handle), 303)


@routes.get("/<assignment>/rubric/<question>")
def rubric(assignment: str, question: str, notice: str = "") -> str:
    """After a refused save, `notice` says why, and the form keeps what was typed."""
    return render_template(
        "rubric.html",
        assignment=assignment,
        question=course().assignments.question(assignment, question),
        comments=course().marks.comments(assignment, question),
        edits=_edited_points(),
        notice=notice,
    )


@routes.post("/<assignment>/rubric/<question>")
def edit_rubric(assignment: str, question: str) -> ResponseReturnValue:
    """Save the edited points and the new comment, whichever button was pressed."""
    marks, comment = course().marks, context.typed("comment")
    try:
        edits = {
            item: (context.number(was, "points"), context.number(new, "points"))
            for item, (was, new) in _edited_points().items()
        }
        marks.set_points(assignment, question, edits, session["ta"])
        for item, (_, points) in edits.items():
            flash(f"Everyone who has {item} now gets {points:g} for it.")
        if comment:
            marks.keep_comment(assignment, question, comment)
        if "drop" in request.form:
            # A `drop` with no value means the form's `comment`.
            marks.drop_comment(assignment, question, context.typed("drop") or comment)
    except UserError as error:
        return rubric(assignment, question, str(error)), 400
    return redirect(url_for(".rubric", assignment=assignment, question=question), 303)


def _edited_points() -> dict[str, tuple[str, str]]:
    """The points that the form showed and those that were typed, by item, where they differ."""
    rows = zip_longest(*map(request.form.getlist, ("item", "was", "points")), fillvalue="")
    return {item: (was, points) for item, was, points in rows if points != was}


@routes.get("/<assignment>/history")
def history(assignment: str) -> str:
    page = context.page_number()
    # The grader's own entries follow the order of the ids, which would reveal hidden names.
    changes = course().history.page(
        assignment,
        _ROWS_A_PAGE + 1,
        (page - 1) * _ROWS_A_PAGE,
        automatic=not context.names_hidden(),
    )
    return render_template(
        "history.html",
        assignment=assignment,
        students={student.id: student for student in course().gradebook.students(assignment)},
        changes=changes[:_ROWS_A_PAGE],
        page=page,
        more=len(changes) > _ROWS_A_PAGE,
    )


@routes.post("/preferences")
def preferences() -> ResponseReturnValue:
    if not g.name_is_fixed:
        session["ta"] = context.typed("ta")[:MAX_NAME] or session["ta"]
    session["hide_names"] = "hide_names" in request.form
    back = request.referrer or ""
    return redirect(back if back.startswith(f"{own_origin()}/") else url_for(".home"), 303)


@routes.get("/shared.css")
def shared_style() -> ResponseReturnValue:
    return send_file(STYLESHEET)
