"""One question across the class: who has answered, what is left, and who is next."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from autograder.gradebook import Mark, QuestionGrade, Student


@dataclass(frozen=True, eq=False)
class Answer:
    student: Student
    grade: QuestionGrade

    @property
    def waiting(self) -> bool:
        return self.grade.score is None

    @property
    def current_mark(self) -> Mark:
        """The mark that stands, without its author, to compare with a form. Blank if none does."""
        mark = self.grade.mark
        return Mark(mark.items, mark.comment, mark.override) if mark else Mark()

    @property
    def any_mark(self) -> Mark | None:
        """The student's mark, whether it stands or is outdated."""
        return self.grade.mark or self.grade.outdated_mark

    def colleagues_mark(self, ta: str) -> Mark | None:
        """The mark that stands, if someone other than `ta` gave it."""
        mark = self.grade.mark
        return mark if mark and mark.author != ta else None

    @property
    def likeness(self) -> object:
        """Equal for answers with the same text and the same automatic result."""
        result = self.grade.result
        return result.answer.strip(), result.status, result.score


def needs_a_person(grade: QuestionGrade) -> bool:
    """Whether a TA must mark it or has done so. Marking thus leaves a queue its length."""
    return grade.result.score is None or bool(grade.mark or grade.outdated_mark)


VIEWS: dict[str, tuple[str, Callable[[QuestionGrade], bool]]] = {
    "person": ("For a person", needs_a_person),
    "lost": (
        "Short of full marks",
        lambda grade: grade.result.score not in (None, grade.outline.points),
    ),
    "all": ("Everyone", lambda _: True),
}


class Queue:
    def __init__(self, answers: Iterable[Answer], view: str | None) -> None:
        """`view` is a key of `VIEWS`. If it is None or empty, the first with answers is used."""
        self.answers = list(answers)
        self.sizes = {
            name: sum(admits(answer.grade) for answer in self.answers)
            for name, (_, admits) in VIEWS.items()
        }
        filled = [name for name, size in self.sizes.items() if size]
        self.view = view if view in filled else next(iter(filled), "all")
        self._admits = VIEWS[self.view][1]
        self.shown = [answer for answer in self.answers if self._admits(answer.grade)]
        self.waiting = sum(answer.waiting for answer in self.shown)

    def around(self, current: Answer | None) -> list[Answer]:
        """The other shown answers, from the one after `current` round to the one before it."""
        place = self.answers.index(current) if current else -1
        circle = self.answers[place + 1 :] + self.answers[: max(place, 0)]
        return [answer for answer in circle if self._admits(answer.grade)]

    def next_waiting(self, current: Answer | None, taken: Collection[str]) -> Answer | None:
        """The next unmarked answer. It avoids the answers of `taken` students, and their twins."""
        waiting = [answer for answer in self.around(current) if answer.waiting]
        busy = {answer.likeness for answer in waiting if answer.student.id in taken}
        free = (answer for answer in waiting if answer.likeness not in busy)
        return next(free, waiting[0] if waiting else None)

    def twins(self, current: Answer) -> list[Answer]:
        """The others with the same answer and no mark, with whom a mark may be shared."""
        result = current.grade.result
        if not result.answer.strip() or result.status == "grader_error":
            return []  # nothing shows that their work is the same
        return [
            each
            for each in self.answers
            if each is not current and not each.any_mark and each.likeness == current.likeness
        ]
