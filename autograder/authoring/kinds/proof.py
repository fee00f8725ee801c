"""A proof, which the checker in `autograder.proof` judges step by step."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import EllipsisType, NoneType

from autograder.authoring.kinds.base import FROM_TABLE, Question, Submission
from autograder.calls import Returned
from autograder.notebook.cells import Cell
from autograder.proof import Report, check
from autograder.results import ProofLine, QuestionOutline, QuestionResult, QuestionStatus
from autograder.text import text

_MOST_CREDIT_UNPROVED = 0.5
_USUAL_GIVEN = "k is pd"
_LONGEST_KEPT = 20_000  # characters
_STEP = r"(?i:^\W*\d+\W.*\bis +(?:pd|psd|positive).*\bby +\w)"
# A backslash that begins a LaTeX command. `\\`, `\"`, `\u2265`, and `\n` or `\t` before anything
# but a small letter, are Python's.
_BACKSLASH = re.compile(r"""(\\[\\\n"']|\\[nt](?![a-z])|\\u[0-9a-fA-F]{4})|\\""")
_FENCE = re.compile(r"""(?m)^\s*(?:```\w*|(?:\w+ *= *r?)?\"\"\")""")
_ENDING = re.compile(r"(?i)is\s*(?:not\s+)?(?:an?\s+)?p(?:\.?[sd]|ositive).*")
_STATUS: dict[str, QuestionStatus] = {
    "proved": "correct",
    "invalid": "wrong",
    "unconfirmed": "needs_review",
}


@dataclass(kw_only=True)
class ProofQuestion(Question):
    goal: str
    model_answer: str
    given: str = _USUAL_GIVEN
    rules: tuple[str, ...] | None = None

    kind = "proof"
    needs_proofcheck = True

    def ask(self) -> tuple[str, Cell]:
        task = "prove or disprove" if self.goal.endswith("?") else "prove"
        statement = f"In the string `{self.id}`, {task} `{self.goal.removesuffix('?')}`."
        if self.given != _USUAL_GIVEN:
            statement += f" Given: `{self.given}`."
        if self.rules is not None:
            statement += f" Use only these rules: `{', '.join(self.rules)}`."
        return statement, Cell("code", f'{self.id} = r"""\n"""')

    def model_cells(self) -> list[str]:
        return [f"{self.id} = {self.model_answer!r}"]

    def prepare(self) -> None:
        check("")

    def as_typed(self, code: str) -> str:
        """In a triple-quoted answer that is not raw, Python would corrupt `\\frac` and `\\to`."""

        def escaped(answer: re.Match[str]) -> str:
            return _BACKSLASH.sub(lambda found: found[1] or "\\\\", answer[0])

        return re.sub(rf"(?ms)^{self.id} *= *(\"\"\"|''').*?\1", escaped, code)

    def check(self, answer: str) -> Report:
        """Raises `ValueError` for a bad goal, given or rule."""
        return check(answer, self.goal, given=self.given, rules=self.rules)

    def flaws(self) -> Iterator[str]:
        try:
            report = self.check(self.model_answer)
        except ValueError as error:
            yield str(error)
            return
        if report.verdict != "proved":
            yield f"The model answer does not prove the goal. {report.summary}"
            return
        opposite = "is not pd" if self._is_pd() else "is pd"
        turned = re.sub(r"(?s)(.*)\bis (?:not )?pd", rf"\1{opposite}", self.model_answer)
        if any(self._proves(answer, opposite) for answer in (self.model_answer, turned)):
            yield f"The opposite of the model answer passes too: that it {opposite}."

    def _is_pd(self) -> bool:
        """The true side of the question, by the model answer."""
        return self._proves(self.model_answer, "is pd")

    def _proves(self, answer: str, ending: str) -> bool:
        goal = f"{_ENDING.sub('', self.goal)} {ending}"
        return check(answer, goal, given=self.given, rules=self.rules).verdict == "proved"

    def grade(self, submission: Submission) -> QuestionResult | None:
        outcome = submission.read(self.id)
        answer = outcome.value if isinstance(outcome, Returned) else None
        if isinstance(answer, NoneType | EllipsisType):
            answer = ""
        if not isinstance(answer, str):
            reason = text("`{name}` should be one string, a step on each line.", name=self.id)
            return QuestionResult("wrong", 0, self.points, (reason,))
        report = self.check(answer)
        if report.verdict != "proved" and (more := submission.write_ups.markdown_below(self.id)):
            answer = f"{answer}\n{_FENCE.sub('', more)}".strip()
            report = self.check(answer)
        if report.verdict == "empty":
            return None
        partial = round(self.points * _MOST_CREDIT_UNPROVED * report.progress, 2)
        if partial and self.goal.rstrip().endswith("?") and not self._is_pd():
            partial = 0
        lines = (ProofLine(x.source, x.verdict, x.message, x.readings) for x in report.lines)
        return QuestionResult(
            _STATUS[report.verdict],
            {"proved": self.points, "invalid": partial}.get(report.verdict),
            self.points,
            reasons=(report.summary,),
            answer=answer[:_LONGEST_KEPT],
            proof=tuple(lines),
            first_invalid_step=report.first_invalid_step,
        )

    def outline(self) -> QuestionOutline:
        return QuestionOutline(self.id, self.kind, self.points, self.title, (), self.model_answer)

    def answer_pattern(self) -> str:
        return f"{super().answer_pattern()}|{_STEP}"

    @classmethod
    def details(cls, result: QuestionResult) -> dict[str, object]:
        return {"first_invalid_step": result.first_invalid_step}


def proof(
    id: str,
    *,
    title: str,
    points: float = FROM_TABLE,
    goal: str,
    model_answer: str,
    given: str = _USUAL_GIVEN,
    rules: Iterable[str] | None = None,
) -> ProofQuestion:
    """A string, in the variable `id`, that must prove `goal` in the proof language.

    `goal` is `E is pd`, `E is not pd`, or `E is pd?` for either. `given` declares its names, as in
    `k1, k2 are pd; a > 0; x, y in R`. `rules`, if given, are the only ones allowed.
    """
    return ProofQuestion(
        id=id,
        title=title,
        points=points,
        goal=goal,
        model_answer=model_answer,
        given=given,
        rules=None if rules is None else tuple(rules),
    )
