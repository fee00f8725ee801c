"""The marking page, and saving from it."""

import hashlib
from dataclasses import dataclass, replace

from flask import (
    Blueprint,
    flash,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter, ValidationError
from werkzeug.exceptions import BadRequest, NotFound

from autograder.errors import UserError
from autograder.gradebook import Conflict, Mark, Override, listing
from autograder.gradebook.marks import describe
from autograder.notebook.pictures import LABEL, set_aside
from autograder.review import context, presence
from autograder.review.context import course
from autograder.review.queue import VIEWS, Answer, Queue

routes = Blueprint("marking", __name__)
_VERSIONS = TypeAdapter(dict[str, int])


@dataclass(frozen=True)
class Draft:
    """What the form holds, as typed, so that a refused save loses nothing."""

    items: tuple[str, ...] | None = None
    comment: str = ""
    score: str = ""
    reason: str = ""
    share: bool = False

    @classmethod
    def of(cls, mark: Mark | None) -> "Draft":
        if mark is None:
            return cls()
        draft = cls(mark.items, mark.comment)
        if mark.override is None:
            return draft
        return replace(draft, score=f"{mark.override.score:.10g}", reason=mark.override.reason)

    @classmethod
    def posted(cls) -> "Draft":
        form = request.form
        items = tuple(dict.fromkeys(form.getlist("item")))
        return cls(
            items if items or "no_item" in form else None,
            context.typed("comment"),
            context.typed("score"),
            context.typed("reason"),
            "group" in form,
        )

    def mark(self) -> Mark:
        if self.reason and not self.score:
            raise UserError("Give the override a score, or remove its reason.")
        override = (
            Override(context.number(self.score, "score"), self.reason) if self.score else None
        )
        return Mark(self.items, self.comment, override)


@dataclass(frozen=True)
class Seen:
    """What the TA's page showed. A save is refused if any of it has changed since."""

    answer: str  # its digest
    versions: dict[str, int]  # of the marks, by handle, for the student and any twins


@routes.get("/<assignment>/question/<question>")
def start(assignment: str, question: str) -> ResponseReturnValue:
    queue = _queue(assignment, question)
    if not queue.shown:
        raise NotFound("Nobody has a graded answer to this question yet.")
    first = queue.next_waiting(None, presence.others(assignment, question)) or queue.shown[0]
    return redirect(_address(assignment, queue, first))


@routes.get("/<assignment>/question/<question>/<handle>")
def show(assignment: str, question: str, handle: str) -> ResponseReturnValue:
    return _page(assignment, question, handle)


@routes.post("/<assignment>/question/<question>/<handle>")
def save(assignment: str, question: str, handle: str) -> ResponseReturnValue:
    queue = _queue(assignment, question)
    current = _find(queue, handle)
    draft, clearing = Draft.posted(), "clear" in request.form
    try:
        seen = Seen(request.form["answer"], _VERSIONS.validate_json(request.form["versions"]))
    except ValidationError:
        raise BadRequest from None
    try:
        if "undo" in request.form:
            version = seen.versions.get(handle, -1)
            course().marks.undo(assignment, current.student.id, question, version, session["ta"])
            flash(f"Undone: {context.label(current.student)}.")
            return redirect(_address(assignment, queue, current), 303)
        mark = Mark() if clearing else draft.mark()
        if mark.blank and not clearing and (current.waiting or current.any_mark):
            raise UserError("Nothing to save: tick the rubric (0 for no item), or give a score.")
        # Neither an override nor the clearing of a mark is ever shared.
        sharing = draft.share and not mark.blank and not mark.override
        twins = queue.twins(current) if sharing else []
        if mark != current.current_mark or current.grade.outdated_mark or twins:
            _store(assignment, current, twins, mark, seen)
    except Conflict as conflict:
        notice = f"Not saved. {conflict} What you entered is below: save again to use it."
        return _page(assignment, question, handle, draft, notice=notice), 409
    except UserError as error:
        return _page(assignment, question, handle, draft, seen, str(error)), 400
    if "keep_comment" in request.form and mark.comment:
        course().marks.keep_comment(assignment, question, mark.comment)
    if clearing:
        return redirect(_address(assignment, queue, current), 303)
    flash(request.path, "draft")  # the next page drops the browser's draft
    return redirect(_next_address(assignment, queue, current), 303)


def _store(assignment: str, current: Answer, twins: list[Answer], mark: Mark, seen: Seen) -> None:
    answer = current.grade.result.answer
    if seen.answer != _digest(answer):
        raise Conflict("The answer changed after you opened it. Read it again.")
    listed = [each for each in twins if context.handle(each.student.id) in seen.versions]
    students = [each.student for each in (current, *listed)]
    versions = {each.id: seen.versions.get(context.handle(each.id), -1) for each in students}
    signed = replace(mark, answer=answer, author=session["ta"])
    course().marks.save(assignment, current.grade.outline.id, signed, versions)
    flash(f"{'Cleared' if mark.blank else 'Saved'}: {listing([*map(context.label, students)])}.")


def _next_address(assignment: str, before: Queue, saved: Answer) -> str:
    """Where a save leads: the next unmarked answer or, when browsing, the next one.

    It skips answers that a colleague has marked, so that a few quick keys cannot replace a mark.
    """
    question = saved.grade.outline.id
    if before.view != "person":
        free = (each for each in before.around(saved) if not each.colleagues_mark(session["ta"]))
        return _address(assignment, before, next(free, saved))
    queue = _queue(assignment, question)
    current = _find(queue, context.handle(saved.student.id))
    following = queue.next_waiting(current, presence.others(assignment, question))
    if following or current.waiting:
        return _address(assignment, queue, following or current)
    flash(f"Every answer to {question} is marked.")
    return url_for("pages.questions", assignment=assignment)


def _page(
    assignment: str,
    question: str,
    handle: str,
    draft: Draft | None = None,
    seen: Seen | None = None,
    notice: str = "",
) -> str:
    # Read before the marks, so that a save in between shows up as a conflict later.
    versions = course().marks.versions(assignment, question)
    queue = _queue(assignment, question)
    current = _find(queue, handle)
    student = current.student
    whole = course().gradebook.grade(assignment, student.id)
    grade = whole.questions.get(question, current.grade)
    twins = queue.twins(current)
    covered = [each.student.id for each in (current, *twins)]
    seen = seen or Seen(
        _digest(grade.result.answer), {context.handle(s): versions.get(s, 0) for s in covered}
    )
    around = queue.around(current) or [current]
    presence.arrive(assignment, question, student.id)
    return render_template(
        "mark.html",
        assignment=assignment,
        student=student,
        grade=grade,
        pictures=_pictures(assignment, student.id, grade.result.answer),
        proofs=[each for each in whole.questions.values() if each.result.proof],
        queue=queue,
        views=VIEWS,
        position=queue.shown.index(current) + 1 if current in queue.shown else None,
        following=_address(assignment, queue, around[0]),
        preceding=_address(assignment, queue, around[-1]),
        twins=twins,
        colleagues_mark=current.colleagues_mark(session["ta"]),
        previous=course().marks.previous(assignment, student.id, question),
        describe=describe,
        draft=draft or Draft.of(current.any_mark),
        seen=seen,
        notice=notice,
        colleague=presence.others(assignment, question).get(student.id),
        comments=course().marks.comments(assignment, question),
        changes=[c for c in course().history.of(assignment, student.id) if c.question == question],
    )


def _pictures(assignment: str, student: str, answer: str) -> dict[str, str]:
    """The answer's pictures by label. A stored answer has only the labels, so read the notebook."""
    attempt = course().attempts.counting(assignment, student) if LABEL in answer else None
    cells = attempt.notebook.cells if attempt and attempt.notebook else ()
    found = (
        picture for cell in cells for picture in set_aside(cell.source + cell.output)[1].items()
    )
    return {label: address for label, address in found if label in answer}


def _queue(assignment: str, question: str) -> Queue:
    answers = [Answer(*each) for each in course().gradebook.answers(assignment, question)]
    answers.sort(key=lambda answer: context.order(answer.student))
    return Queue(answers, request.args.get("view"))


def _find(queue: Queue, handle: str) -> Answer:
    for answer in queue.answers:
        if context.handle(answer.student.id) == handle:
            return answer
    raise NotFound("This answer is not there now. The student may have a new attempt to be graded.")


def _address(assignment: str, queue: Queue, answer: Answer) -> str:
    return url_for(
        "marking.show",
        assignment=assignment,
        question=answer.grade.outline.id,
        handle=context.handle(answer.student.id),
        view=queue.view,
    )


def _digest(answer: str) -> str:
    return hashlib.sha256(answer.encode()).hexdigest()
