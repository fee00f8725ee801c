"""A single or multiple choice, answered with the options' letters."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from autograder.authoring.definition_errors import DefinitionError
from autograder.authoring.kinds.base import FROM_TABLE, Question, Submission, paragraphs
from autograder.authoring.printing import brief
from autograder.calls import Returned
from autograder.notebook.cells import Cell
from autograder.results import QuestionOutline, QuestionResult
from autograder.text import Text, text


@dataclass(kw_only=True)
class ChoiceQuestion(Question):
    options: Mapping[str, str]  # by their keys in lower case
    right: frozenset[str]
    is_multiple: bool
    partial: bool
    statement: str

    kind = "choice"

    def ask(self) -> tuple[Text, Cell]:
        options = (
            Text("- **{key}**: {option}", {"key": key, "option": Text(option)})
            for key, option in self.options.items()
        )
        task = (
            text("Assign to `{name}` a list of the letters of all that apply.", name=self.id)
            if self.is_multiple
            else text("Assign to `{name}` the one right letter, as a string.", name=self.id)
        )
        return paragraphs(Text(self.statement), *options, task), Cell("code", f"{self.id} = ...")

    def model_cells(self) -> list[str]:
        return [f"{self.id} = {self._as_answer(self.right)!r}"]

    def grade(self, submission: Submission) -> QuestionResult | None:
        outcome = submission.read_plain(self.id)
        if not isinstance(outcome, Returned) or outcome.value is None or outcome.value is ...:
            return None
        return self.verdict(outcome.value)

    def verdict(self, answer: Any) -> QuestionResult | None:
        """None if nothing is ticked."""
        ticked = self._ticked(answer)
        if not ticked:
            return None
        echo = text("`{name}` is `{value}`.", name=self.id, value=brief(answer))
        if unknown := ticked - self.options.keys():
            reason = text(
                "It should hold only letters from `{keys}`.", keys=", ".join(self.options)
            )
            if isinstance(answer, str | list | tuple) and max(map(len, unknown)) > 1:
                # Words, such as "a and c" or an option's text, may well be the right answer.
                reasons = (reason, echo, text("A TA will mark this answer."))
                return QuestionResult("needs_review", None, self.points, reasons)
            return QuestionResult("wrong", 0, self.points, (reason, echo))
        if ticked == self.right:
            return QuestionResult("correct", self.points, self.points)
        # Random ticks hit equal shares of the right and the wrong options, so they average 0.
        right_share = len(ticked & self.right) / len(self.right)
        wrong_share = len(ticked - self.right) / (len(self.options) - len(self.right))
        score = round(self.points * max(right_share - wrong_share, 0), 2) if self.partial else 0
        reason = text("That is not the right choice.")
        if not self.is_multiple and len(ticked) > 1:
            reason = text("Only one option may be chosen.")
        behaviour = ",".join(sorted(ticked))
        return QuestionResult("wrong", score, self.points, (reason, echo), behaviour=behaviour)

    def _ticked(self, answer: Any) -> set[str]:
        """The keys in `"a"`, `"A, c"`, `"ac"` or a list of those, and any other words."""
        ticked = set()
        for item in answer if isinstance(answer, list | tuple) else [answer]:
            written = unicodedata.normalize("NFKC", item if isinstance(item, str) else brief(item))
            for word in re.findall(r"\w+", written.lower()):
                is_several_keys = word not in self.options and set(word) <= self.options.keys()
                ticked |= set(word) if is_several_keys else {word}
        return ticked

    def _as_answer(self, keys: Collection[str]) -> str | list[str]:
        return sorted(keys) if self.is_multiple else min(keys)

    def is_given_away(self, accepts: Callable[[Any], bool], constants: Sequence[Any]) -> bool:
        """Whether the checks tell the right answer from one that differs in a single tick."""
        others = [self.right ^ {key} if self.is_multiple else {key} for key in self.options]
        possible = [other for other in others if 0 < len(other) < len(self.options)]
        return not all(accepts(self._as_answer(other)) for other in possible)

    def outline(self) -> QuestionOutline:
        lines = (f"{'✓' if k in self.right else '✗'} {k}: {it}" for k, it in self.options.items())
        model = "\n".join(lines)
        return QuestionOutline(self.id, self.kind, self.points, self.title, model_answer=model)


def choice(
    id: str,
    *,
    title: str,
    options: Mapping[str, str],
    answer: str | Collection[str],
    points: float = FROM_TABLE,
    partial: bool = False,
    statement: str = "",
) -> ChoiceQuestion:
    """A choice among `options`, by letter. `answer` is one letter, or a set for "all that apply".

    Only the exact answer earns points. With `partial`, another earns the share of right options
    that it ticks, less the share of wrong ones. `statement` is as for `value`.
    """
    if not isinstance(options, Mapping) or not all(re.fullmatch(r"\w+", str(k)) for k in options):
        raise DefinitionError(id, 'its options must be by letter, as in {"a": "…", "b": "…"}')
    by_key = {str(key).lower(): str(option) for key, option in options.items()}
    is_multiple = isinstance(answer, Collection) and not isinstance(answer, str)
    right = frozenset(str(key).lower() for key in (answer if is_multiple else [answer]))
    if len(by_key) < len(options):
        raise DefinitionError(id, "two of its options have the same letter")
    if not right or not right < by_key.keys():
        raise DefinitionError(id, f"its answer must be some, and not all, of {', '.join(by_key)}")
    return ChoiceQuestion(
        id=id,
        title=title,
        points=points,
        options=by_key,
        right=right,
        is_multiple=is_multiple,
        partial=partial and is_multiple,
        statement=statement,
    )
