"""A claim that is supposed for n must be carried to n + 1, or the induction may miss some n."""

from dataclasses import dataclass, field

from ..text import text
from .passages import Passage
from .terms import Term, apply, atom, substitute
from .wording import Wording


@dataclass
class Inductions:
    _supposed: list[tuple[Term, str, Passage]] = field(default_factory=list)
    _concluded: list[Term] = field(default_factory=list)

    def suppose(self, kernel: Term, index: str, passage: Passage) -> None:
        self._supposed.append((kernel, index, passage))

    def conclude(self, kernel: Term) -> None:
        self._concluded.append(kernel)

    def mark_unfinished(self) -> None:
        """Give a problem to each line whose supposition is never carried to the next index."""
        for supposed, index, passage in self._supposed:
            if not any(
                _shifted(supposed, index, "+") == kernel or _shifted(kernel, index, "-") == supposed
                for kernel in self._concluded
            ):
                passage.problem = passage.problem or text(Wording.no_next_index, index=index)


def _shifted(kernel: Term, index: str, sign: str) -> Term:
    return substitute(kernel, {index: apply(sign, atom(index), atom(1))})
