"""Granting and withdrawing a student's exceptions."""

from datetime import datetime

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from autograder.errors import UserError
from autograder.gradebook import StudentGrade
from autograder.gradebook.exceptions import IN_PLACE_OF_WORK, TITLES, Grant, Kind
from autograder.gradebook.settings import on_the_clock
from autograder.review import context
from autograder.review.context import course

routes = Blueprint("exceptions", __name__)


@routes.get("/<assignment>/exceptions")
def everyone(assignment: str) -> str:
    granted = course().exceptions.of(assignment)
    grades = course().gradebook.grades(assignment, feedback=False, only=granted)
    return render_template(
        "exceptions.html",
        assignment=assignment,
        grades=sorted(grades, key=lambda grade: context.order(grade.student)),
    )


@routes.get("/<assignment>/exceptions/<handle>")
def show(assignment: str, handle: str) -> str:
    return _page(assignment, _grade(assignment, handle))


@routes.post("/<assignment>/exceptions/<handle>")
def change(assignment: str, handle: str) -> ResponseReturnValue:
    grade = _grade(assignment, handle)
    kind = next((each for each in TITLES if each == request.form.get("kind")), None)
    try:
        if kind is None:
            raise UserError("Choose a kind of exception.")
        if "withdraw" in request.form:
            course().exceptions.withdraw(assignment, grade.student.id, kind, session["ta"])
            flash(f"Withdrew the {TITLES[kind].lower()}.")
        else:
            grant = _posted(assignment, grade, kind)
            course().exceptions.grant(assignment, grade.student.id, grant, grade.max_score)
            flash(f"Saved: {grant}.")
    except UserError as error:
        return _page(assignment, grade, f"Not saved. {error}"), 400
    return redirect(url_for(".show", assignment=assignment, handle=handle), 303)


def _posted(assignment: str, grade: StudentGrade, kind: Kind) -> Grant:
    if kind in IN_PLACE_OF_WORK and request.form.get("work", "") != grade.work:
        raise UserError("New work arrived after you opened this page. Look at it first.")
    if kind == "extra" and grade.score is None:
        raise UserError("Extra credit is added to a total, and there is none. Give a score first.")
    return Grant(
        kind,
        context.typed("reason"),
        session["ta"],
        points=context.number(context.typed("points"), "points")
        if kind in ("score", "extra")
        else 0,
        until=_until(assignment) if kind == "extension" else None,
        work=grade.work,
    )


def _until(assignment: str) -> datetime:
    settings = course().settings
    deadline, zone = settings.schedule(assignment).deadline, settings.zone(assignment)
    if deadline is None or zone is None:
        raise UserError(f"{assignment} has no deadline to extend. Set one in settings.toml.")
    try:
        until = on_the_clock(datetime.strptime(context.typed("until"), "%Y-%m-%dT%H:%M"), zone)
    except ValueError:
        raise UserError(
            "Give a date and a time of day at which the clocks do not change."
        ) from None
    until = until.replace(second=59)  # an extension until 23:59 includes that minute
    if until <= deadline:
        raise UserError("Give a time after the class's deadline.")
    return until


def _grade(assignment: str, handle: str) -> StudentGrade:
    return course().gradebook.grade(assignment, context.find(assignment, handle).id)


def _page(assignment: str, grade: StudentGrade, notice: str = "") -> str:
    settings = course().settings
    deadline, zone = settings.schedule(assignment).deadline, settings.zone(assignment)
    return render_template(
        "exception.html",
        assignment=assignment,
        grade=grade,
        titles=TITLES,
        deadline=deadline and deadline.astimezone(zone),
        zone=zone,
        notice=notice,
    )
