"""The class report, for the staff: how the class did, what went wrong and what is left to do."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean, median
from urllib.parse import quote

from autograder.authoring.kinds.base import KINDS
from autograder.feedback.as_text import rubric_rows
from autograder.feedback.charts import histogram
from autograder.feedback.pages import page_paths, save, standing
from autograder.feedback.theme import environment
from autograder.gradebook import Course, QuestionGrade, Student, StudentGrade
from autograder.results import QuestionOutline, QuestionResult
from autograder.text import Text

_MISTAKES_FIRST_SHOWN = 5


@dataclass
class Group:
    """Students whose answers to one question have something in common."""

    answer: str  # of the first student
    students: list[Student] = field(default_factory=list)
    sentences: list[Text] = field(default_factory=list)

    @property
    def varies(self) -> bool:
        """Whether the sentences differ, as when each quotes the student's own number."""
        return any(sentence != self.sentences[0] for sentence in self.sentences)


class Groups(dict[str, Group]):
    def add(self, key: str, student: Student, answer: str, sentence: Text | None = None) -> None:
        group = self.setdefault(key, Group(answer))
        group.students.append(student)
        if sentence:
            group.sentences.append(sentence)

    def commonest(self, at_least: int = 1) -> list[tuple[str, Group]]:
        kept = [item for item in self.items() if len(item[1].students) >= at_least]
        return sorted(kept, key=lambda item: -len(item[1].students))


@dataclass
class QuestionTally:
    outline: QuestionOutline
    standings: Counter[str] = field(default_factory=Counter)
    # Blank answers are left out. They score 0 at once, and would make an unmarked mean 0.
    scores: list[float] = field(default_factory=list)
    to_mark: list[Student] = field(default_factory=list)
    faults: defaultdict[str, list[Student]] = field(default_factory=lambda: defaultdict(list))
    unanswered: list[Student] = field(default_factory=list)
    named: Groups = field(default_factory=Groups)
    unnamed: Groups = field(default_factory=Groups)
    rubric_losses: Groups = field(default_factory=Groups)
    write_ups: Groups = field(default_factory=Groups)

    def add(self, student: Student, grade: QuestionGrade) -> None:
        result = grade.result
        is_blank = grade.status == "missing"
        self.standings["blank" if is_blank else standing(grade)] += 1
        if KINDS[self.outline.kind].is_prose and (words := "".join(result.answer.split())):
            self.write_ups.add(words.casefold(), student, result.answer)
        if is_blank:
            self.unanswered.append(student)
        elif grade.score is not None:
            self.scores.append(grade.score)
            if standing(grade) != "full":
                self._add_loss(student, grade)
        elif grade.status != "grader_error":
            self.to_mark.append(student)
        elif result.fault:
            self.faults[result.fault].append(student)

    def _add_loss(self, student: Student, grade: QuestionGrade) -> None:
        result = grade.result
        for item, is_won in rubric_rows(grade):
            if not is_won:
                lost = Text("Lost points on: {item}", {"item": Text(item.description)})
                self.rubric_losses.add(item.id, student, result.answer, lost)
        # The reasons are a headline for any unnamed failure, then a sentence for each mistake.
        reasons = result.reasons[1:] if result.behaviour else result.reasons
        sentences = dict(zip(result.mistakes, reasons, strict=False))
        for name in result.mistakes:
            self.named.add(name, student, result.answer, sentences.get(name))
        if result.status in ("wrong", "error", "timeout") and (
            result.behaviour or not result.mistakes
        ):
            symptom = _symptom(result)
            likeness = result.behaviour or _wording(symptom)
            self.unnamed.add(likeness, student, result.answer, symptom)


def write_report(course: Course, assignment: str, folder: Path) -> Path:
    """Write `folder/report.html`, which links to the pages of `write_feedback`."""
    outline = course.assignments.outline(assignment)
    tallies = {question.id: QuestionTally(question) for question in outline.questions}
    grades: list[StudentGrade] = []
    not_graded = Groups()
    for grade in course.gradebook.grades(assignment):
        if grade.student.id == grade.student.lead:
            for name, question in grade.questions.items():
                tallies[name].add(grade.student, question)
        if grade.status not in ("graded", "missing") and not grade.in_place_of_work:
            not_graded.add(str(grade.message), grade.student, "", grade.message)
        grades.append(_scores_only(grade))
    paths = page_paths([grade.student.id for grade in grades])
    scores = [grade.score for grade in grades if grade.score is not None]
    template = environment().get_template("report.html")
    page = template.render(
        lang="en",
        outline=outline,
        grades=grades,
        tallies=list(tallies.values()),
        commonest=_commonest_mistakes(tallies.values()),
        not_graded=not_graded,
        links={student: quote(path.as_posix()) for student, path in paths.items()},
        warnings=course.gradebook.warnings(assignment),
        standing=standing,
        maximum=outline.max_score,
        scores=scores,
        mean=fmean,
        median=median,
        histogram=histogram(scores, outline.max_score),
    )
    return save(page, folder / "report.html")


def _symptom(result: QuestionResult) -> Text | None:
    """What is wrong with a proof's first invalid line, or else the headline."""
    for line in result.proof or ():
        if line.verdict == "invalid" and line.message:
            return Text("At `{step}`: {reason}", {"step": line.source, "reason": line.message})
    return next(iter(result.reasons), None)


def _wording(sentence: object) -> str:
    """A message's templates without its values, which are the student's own."""
    if not isinstance(sentence, Text):
        return ""
    return sentence.template + "".join(map(_wording, sentence.values.values()))


def _commonest_mistakes(tallies: Iterable[QuestionTally]) -> list[tuple[QuestionOutline, Group]]:
    """The mistakes most worth a word in class, each with its question."""
    shared = [
        (tally.outline, group)
        for tally in tallies
        for groups in (tally.named, tally.unnamed, tally.rubric_losses)
        for _, group in groups.commonest(at_least=2)
    ]
    return sorted(shared, key=lambda each: -len(each[1].students))[:_MISTAKES_FIRST_SHOWN]


def _scores_only(grade: StudentGrade) -> StudentGrade:
    """The grade without its answers and plots, so that a large class fits in memory."""
    questions = {
        name: replace(question, result=QuestionResult(question.status, None, 0))
        for name, question in grade.questions.items()
    }
    return replace(grade, questions=questions)
