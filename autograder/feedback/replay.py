"""The exact cases behind a score, run again, for settling a dispute."""

import textwrap
from collections.abc import Iterator, Sequence

from autograder.authoring.assignment import Assignment
from autograder.authoring.kinds.code import CodeQuestion
from autograder.errors import UserError
from autograder.feedback.as_text import out_of, question_text, summary
from autograder.gradebook import Course, QuestionGrade
from autograder.grading.diagnosis.examples import example
from autograder.grading.grader import open_grader
from autograder.grading.trials import Trial
from autograder.results import QuestionResult

_LONGEST_INPUT = 1500  # characters, unless --question asks for every case


def replay(
    course: Course,
    assignment: Assignment,
    student: str,
    only: str | None = None,
    allow_unsandboxed: bool = False,
) -> Iterator[str]:
    """What `kernelgrade show` prints: the failed cases, or every case of the question `only`."""
    if only:
        course.assignments.question(assignment.name, only)
    grade = course.gradebook.grade(assignment.name, student)
    attempts = course.attempts.of(assignment.name, grade.student.id)
    yield " ".join(filter(None, [assignment.name, "of", grade.student.id, grade.student.name]))
    for rank, kept in enumerate(attempts):
        yield f"{'Also kept' if rank else 'Counts'}: {kept.source}"
    totals = [] if grade.status == "grader_error" and not grade.exceptions else summary(grade)
    yield from dict.fromkeys(map(str, filter(None, (grade.message, *totals, *grade.notes))))
    attempt = course.attempts.counting(assignment.name, grade.student.id)
    if attempt is None or attempt.notebook is None:
        return

    runs: list[tuple[CodeQuestion, Sequence[Trial], Sequence[str]]] = []
    with open_grader(
        assignment, course.settings.limits, [course.folder], allow_unsandboxed
    ) as grader:
        again = grader.grade(
            attempt.notebook,
            course.seed(attempt.student, attempt.digest),
            watch=lambda *run: runs.append(run),
        )
    if again.status != "graded":
        raise UserError(str(again.message))
    for name, stored in grade.questions.items():
        if only in (None, name):
            yield from _question(stored, again.questions.get(name))
            for question, trials, stand_ins in runs:
                if question.id == name and stored.result.status != "missing":
                    yield from _cases(question, trials, stand_ins, in_full=only is not None)
    yield "\nHistory"
    for change in course.history.of(assignment.name, grade.student.id):
        if only is None or change.question in (None, only):
            about = f"{change.question}: " if change.question else ""
            yield f"  {change.at:%Y-%m-%d %H:%M %Z}  {change.author}  {about}{change.description}"


def _question(stored: QuestionGrade, again: QuestionResult | None) -> Iterator[str]:
    yield f"\n{stored.outline.id}: {out_of(stored)}, {stored.status}"
    if again is None or (again.status, again.score) != (stored.result.status, stored.result.score):
        yield "  The replay differs from the gradebook. Grade again to bring that up to date."
    feedback = [question_text(stored), stored.result.fault]
    feedback += [f"{line.verdict:12}{line.source}" for line in stored.result.proof or ()]
    yield from (textwrap.indent(words, "  ") for words in feedback if words)


def _cases(
    question: CodeQuestion, trials: Sequence[Trial], stand_ins: Sequence[str], *, in_full: bool
) -> Iterator[str]:
    passed = sum(trial.passed for trial in trials)
    helped = f", with a right {', '.join(stand_ins)}" if stand_ins else ""
    yield f"  Scored cases{helped}: {passed} of {len(trials)} passed."
    shown = set()
    for number, trial in enumerate(trials, start=1):
        if in_full or not (trial.passed or trial.name in shown):
            shown.add(trial.name)
            yield f"  {'✓' if trial.passed else '✗'} case {number}, {trial.name}"
            case = example(question, trial)
            fits = in_full or len(case.snippet) <= _LONGEST_INPUT
            snippet = case.snippet if fits else f"# Print it with --question {question.id}"
            lines = [snippet, f"# got:      {case.got}", f"# expected: {case.expected}"]
            yield textwrap.indent("\n".join(lines), "      ")
