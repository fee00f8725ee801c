"""Grades as plain text: for the JSON export, Gradescope, the terminal and Moodle's comments."""

from autograder.gradebook import QuestionGrade, StudentGrade
from autograder.results import Outline, RubricItem
from autograder.text import Catalogue, Text, engine_translations, text

ENGLISH = Catalogue()


def catalogue_for(outline: Outline, lang: str) -> Catalogue:
    """The engine's translations together with the assignment's."""
    return Catalogue({**engine_translations(lang), **outline.translations.get(lang, {})})


def points(value: float) -> str:
    """A score as people read it: 7.5, 10, 3.33."""
    return f"{round(value, 2) + 0.0:.10g}"


def out_of(grade: QuestionGrade) -> str:
    """A question's score and points: 7.5/10, or –/10 until it has a score."""
    return f"{'–' if grade.score is None else points(grade.score)}/{points(grade.outline.points)}"


def rubric_rows(grade: QuestionGrade) -> list[tuple[RubricItem, bool]]:
    """Each item that a student sees, and whether it won points. Unticked deductions are hidden."""
    return [
        (item, is_ticked and item.points >= 0)
        for item, is_ticked in grade.rubric
        if is_ticked or item.points >= 0
    ]


def question_text(
    grade: QuestionGrade, catalogue: Catalogue = ENGLISH, *, whole: bool = False
) -> str:
    """The reasons, the hint, the example and what a TA said.

    After an override, the hint and the example are left out unless `whole` is set.
    """
    has_advice = whole or not grade.override
    result = grade.result
    lines: list[Text | str] = [*grade.reasons]
    if result.hint and has_advice:
        lines.append(text("Hint: {hint}", hint=result.hint))
    if result.example and has_advice:
        lines += [
            text("Try this in your notebook:"),
            result.example.snippet.rstrip(),
            text("Yours gives: {value}", value=result.example.got),
            text("It should give: {value}", value=result.example.expected),
        ]
    lines += [
        f"{'✓' if is_won else '✗'} {catalogue.translate(item.description)} ({points(item.points)})"
        for item, is_won in rubric_rows(grade)
    ]
    return "\n".join(map(catalogue.render, [*lines, *_from_the_ta(grade)]))


def grade_text(
    grade: StudentGrade,
    catalogue: Catalogue = ENGLISH,
    *,
    short: bool = False,
    top: list[Text] | None = None,
) -> str:
    """The summary (or `top` in its place), then the feedback on each question.

    With `short`, only a question that lost points or has a comment is listed, on one line.
    """
    lines = [catalogue.render(line) for line in top or summary(grade)]
    for name, question in grade.questions.items():
        heading = f"{name}: {out_of(question)}"
        if not short:
            lines += ["", f"{heading}\n{question_text(question, catalogue)}".rstrip()]
        elif question.score != question.outline.points or question.comment:
            remarks = [*question.reasons[:1], *_from_the_ta(question)]
            lines.append(" ".join([heading, *map(catalogue.render, remarks)]))
    if grade.notes and not short:
        lines += ["", *map(catalogue.render, grade.notes)]
    return "\n".join(lines)


def summary(grade: StudentGrade, *, group: bool = True) -> list[Text]:
    """The total and anything that qualifies it, or why there is none."""
    lines = _total(grade)
    if extension := grade.exceptions.get("extension"):
        time, reason = f"{extension.until:%Y-%m-%d %H:%M %Z}", extension.reason
        lines.append(
            text("Your deadline was extended to {time}: {reason}", time=time, reason=reason)
        )
    if (extra := grade.exceptions.get("extra")) and grade.score is not None:
        added, reason = points(extra.points), extra.reason
        lines.append(
            text("Extra credit of {points} is included: {reason}", points=added, reason=reason)
        )
    if grade.has_new_work:
        lines.append(
            text("Your work arrived after this decision. The staff will look at it again.")
        )
    if group and grade.student.group and grade.status != "missing":
        lines.append(text("This is the work of your group, {group}.", group=grade.student.group))
    return lines


def _total(grade: StudentGrade) -> list[Text]:
    if excuse := grade.exceptions.get("excuse"):
        return [text("You are excused from this assignment: {reason}", reason=excuse.reason)]
    if grade.score is None and grade.status == "grader_error":
        # `grade.message` is for the staff: it may quote the grader's code and paths.
        return [
            text("The grader could not finish, so there is no total yet."),
            text(
                "This is not your fault and costs no points. "
                "The course staff will grade your work again."
            ),
        ]
    if grade.score is None:
        return [grade.message] if grade.message else []
    total = text(
        "Score: {score}/{maximum}", score=points(grade.score), maximum=points(grade.max_score)
    )
    if given := grade.exceptions.get("score"):
        why = text("The course staff set your total: {reason}", reason=given.reason)
        cause = (
            [grade.message] if grade.message and grade.status in ("unreadable", "ambiguous") else []
        )
        return [total, why, *cause]
    lines = [total]
    if grade.pending:
        lines.append(text("Still to be marked: {questions}", questions=", ".join(grade.pending)))
    if grade.penalty:
        lines.append(
            text(
                "Late by {days} day(s): {penalty} of {earned} points ({percent}%) were taken off.",
                days=grade.lateness.days,
                penalty=points(grade.penalty),
                earned=points(grade.earned or 0),
                percent=points(grade.lateness.percent),
            )
        )
    if days := grade.lateness.slip_days:
        lines.append(text("{days} late day(s) cost nothing, as they used slip days.", days=days))
    if grade.lateness.unknown:
        lines.append(text("This was handed in late. The penalty has not been set yet."))
    return lines


def _from_the_ta(grade: QuestionGrade) -> list[Text]:
    lines = []
    if grade.override:
        lines.append(text("A TA set this score: {reason}", reason=grade.override.reason))
    if grade.comment:
        lines.append(text("TA's comment: {comment}", comment=grade.comment))
    return lines
