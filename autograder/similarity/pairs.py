"""The pairs of a class, strongest first. docs/copied-work.md gives the formula and its reasons."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from autograder.gradebook import Student, StudentGrade
from autograder.results import Outline, QuestionResult
from autograder.similarity.rarity import Matrix, by_chance, in_common, likeness, strength
from autograder.similarity.texts import PASSAGE, Fingerprinted, Form, bare, fingerprinted, form_of

REFERENCE = "(reference solutions)"
WRONG_OUTPUTS = "wrong outputs"

_OUTPUTS_LENGTH = 1  # so that wrong outputs which no third student has are enough to list a pair

Tracker = Callable[[Iterable[Any], str, int], Iterable[Any]]  # given items, a label and their count


def untracked(items: Iterable[Any], label: str, total: int) -> Iterable[Any]:
    return items


@dataclass(frozen=True)
class Work:
    """The answers of one student or group. The reference solutions have no students."""

    students: tuple[Student, ...]
    answers: Mapping[str, QuestionResult]

    @property
    def name(self) -> str:
        return self.students[0].id if self.students else REFERENCE


@dataclass(frozen=True)
class Evidence:
    question: str
    kind: str  # a `Form`, or WRONG_OUTPUTS
    overlap: float  # the part of the shorter answer that the other has too
    others: int  # how many more submissions have as much in common with one of the two


@dataclass(frozen=True)
class _Comparison:
    """One question's texts, or its wrong outputs, for every pair."""

    question: str
    kind: str
    common: Matrix
    strength: Matrix


class Similarities:
    """How alike each pair of works is. `template` has the cells that every student was given."""

    def __init__(
        self,
        outline: Outline,
        grades: Iterable[StudentGrade],
        template: Sequence[str],
        track: Tracker = untracked,
    ) -> None:
        self.works = _works(outline, grades)
        self._forms = {question.id: form_of(question) for question in outline.questions}
        self._fingerprinted = cache(fingerprinted)
        self._given_lines = [line for cell in template for line in cell.splitlines()]
        self._given = {
            form: {passage for cell in template for passage in fingerprinted(cell, form).starts}
            for form in set(self._forms.values())
        }
        everyone = range(len(self.works))
        texts = {
            name: in_common([self._passages(work, name) for work in everyone])
            for name in track(self._forms, "Matching", len(self._forms))
        }
        total_likeness = np.sum([likeness(common) for common in texts.values()], axis=0)
        answered = np.sum([common.diagonal() > 0 for common in texts.values()], axis=0)
        self._comparisons = [
            comparison
            for name in track(texts, "Weighing", len(texts))
            for comparison in self._compare(name, texts[name], total_likeness, answered)
        ]
        self._evidence = np.sum([each.strength for each in self._comparisons], axis=0)
        # Copies agree on their ordinary answers too, and chance matches do not, so rank by both.
        self.strength = self._evidence * (1 + (2 * total_likeness / len(texts)) ** 2)

    def pairs(self) -> list[tuple[int, int]]:
        """The pairs that stand out, strongest first, as indices into `works`."""
        first, second = np.nonzero(np.triu(self._evidence > by_chance(len(self.works)), 1))
        order = np.argsort(-self.strength[first, second], kind="stable")
        return list(zip(first[order].tolist(), second[order].tolist(), strict=True))

    def evidence(self, a: int, b: int) -> list[Evidence]:
        """Strongest first."""
        found = []
        for each in sorted(self._comparisons, key=lambda each: -each.strength[a, b]):
            if each.strength[a, b] > 0:
                common = each.common
                overlap = float(common[a, b] / min(common[a, a], common[b, b]))
                alike = int((common[[a, b]] >= common[a, b]).sum(axis=1).max())
                found.append(Evidence(each.question, each.kind, round(overlap, 2), alike - 2))
        return found

    def side_by_side(self, a: int, b: int, question: str) -> list[list[tuple[str, bool]]]:
        """Each of the two answers in runs of lines, and whether the other has the run too."""
        shared = self._passages(a, question) & self._passages(b, question)
        given = {bare(line, self._forms[question]) for line in self._given_lines}
        return [list(self._answer(work, question).lines(shared, given)) for work in (a, b)]

    def _answer(self, work: int, question: str) -> Fingerprinted:
        result = self.works[work].answers.get(question)
        return self._fingerprinted(result.answer if result else "", self._forms[question])

    def _passages(self, work: int, question: str) -> set[int]:
        return self._answer(work, question).starts.keys() - self._given[self._forms[question]]

    def _compare(
        self, name: str, common: Matrix, total_likeness: Matrix, answered: Matrix
    ) -> Iterator[_Comparison]:
        """One question's texts, then its wrong outputs. `answered` counts each work's answers."""
        # A third work makes an answer look ordinary only as far as its other answers differ.
        # Otherwise ten copies of a whole solution would hide each other.
        other_answers = np.maximum(answered - (common.diagonal() > 0), 1)[:, None]
        weights = np.clip(1 - (total_likeness - likeness(common)) / other_answers, 0, 1)
        np.fill_diagonal(weights, 0)
        form: Form = self._forms[name]
        lengths = np.log2(1 + common / PASSAGE[form])
        yield _Comparison(name, form, common, strength(common, weights, lengths))
        results = (work.answers.get(name) for work in self.works)
        same = in_common([{r.wrong_outputs} if r and r.wrong_outputs else () for r in results])
        yield _Comparison(name, WRONG_OUTPUTS, same, strength(same, weights, _OUTPUTS_LENGTH))


def _works(outline: Outline, grades: Iterable[StudentGrade]) -> list[Work]:
    """One for each group or lone student with an answer, and last the reference solutions."""
    teams = defaultdict(list)
    for grade in grades:
        if grade.questions:
            teams[grade.student.lead].append(grade)
    works = [
        Work(
            tuple(grade.student for grade in team),
            {
                name: q.result
                for name, q in team[0].questions.items()
                if q.result.status != "missing"
            },
        )
        for team in teams.values()
    ]
    models = {
        each.id: QuestionResult("correct", each.points, each.points, answer=each.model_answer)
        for each in outline.questions
    }
    return [*works, Work((), models)]
