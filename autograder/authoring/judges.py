"""Judges decide whether a returned value is right, by the property that defines the answer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, SupportsFloat

import numpy as np

from autograder.authoring.cases import Arguments
from autograder.authoring.printing import brief
from autograder.authoring.shapes import (
    Array,
    Layout,
    Wrong,
    conform,
    layout_of,
    real_array,
    several,
    type_name,
)
from autograder.authoring.tables import aligned, as_table, difference, numbers_in, with_columns
from autograder.tables import is_sparse, is_table
from autograder.text import Text, text

RTOL = 1e-6
OTHER_VALUES = text("The shape is right, but the values are not.")


@dataclass(frozen=True, kw_only=True)
class Judge(ABC):
    """How answers are compared. Methods take the calls of one case, and an answer for each."""

    shape: Callable[..., Layout] | None = None  # by default, that of the reference's answer
    rtol: float = RTOL  # the relative tolerance of `alike`
    decimals: int | None = None  # an answer may be rounded to so many

    @property
    def atol(self) -> float:
        return 0.0 if self.decimals is None else 0.5 * 10.0**-self.decimals

    def precision(self) -> Text | None:
        """Tells a student how far a number may be rounded. None if that does not apply."""
        return None

    def loosened(self) -> "Judge":
        """The same judge, but accepting two significant digits, or one decimal fewer."""
        decimals = None if self.decimals is None else self.decimals - 1
        return replace(self, rtol=max(self.rtol, 0.01), decimals=decimals)

    def parse(self, value: Any, arguments: Arguments, expected: Any) -> Any:
        """The value as arrays of the right shape, or None where None is the answer."""
        if expected is None:
            if value is not None:
                raise Wrong(text("It should return `None` here, but returned a value."))
            return None
        layout = self.layout(arguments, expected)
        if is_table(expected):
            return self.parse_table(value, expected)
        if isinstance(expected, tuple) and any(map(is_table, expected)):
            return tuple(
                self.parse_table(part, want) if is_table(want) else conform(part, shape)
                for part, want, shape in zip(
                    several(value, len(expected)), expected, list[Any](layout), strict=True
                )
            )
        return conform(value, layout)

    def parse_table(self, value: Any, expected: Any) -> Any:
        """Where several answers are right, their labels may differ too."""
        if self.has_one_answer:
            return aligned(value, expected, self.rtol, self.atol)
        return with_columns(as_table(value, expected), expected)

    def layout(self, arguments: Arguments, expected: Any) -> Layout:
        return self.shape(**arguments) if self.shape else layout_of(expected)

    def describe(self, calls: Sequence[Arguments], answers: Sequence[Any]) -> Text | None:
        """What the judge measures in these answers, for feedback. None if it is the values."""
        return None

    def printing(self, calls: Sequence[str]) -> list[str]:
        """Lines of Python that make these calls and print what `describe` speaks of."""
        return [f"print({call})" for call in calls]

    @property
    def has_one_answer(self) -> bool:
        return False

    @abstractmethod
    def check(self, calls: Sequence[Arguments], got: Sequence[Any], want: Sequence[Any]) -> None:
        """Raise `Wrong` unless the parsed answers are right."""

    @abstractmethod
    def essence(self, calls: Sequence[Arguments], answers: Sequence[Any]) -> Array:
        """A vector that is equal for answers which mean the same."""

    @abstractmethod
    def alike(self, calls: Sequence[Arguments], got: Sequence[Any], other: Sequence[Any]) -> bool:
        """Whether two sets of answers, right or not, mean the same."""


@dataclass(frozen=True, kw_only=True)
class _Same(Judge):
    view: Callable[..., Any] | None
    scale: Callable[..., SupportsFloat] | None

    @property
    def has_one_answer(self) -> bool:
        return self.view is None

    def precision(self) -> Text | None:
        if self.decimals is not None:
            return text("Give numbers to at least {count} decimal(s).", count=self.decimals)
        if not (self.has_one_answer and self.rtol):
            return None
        digits = int(np.ceil(1 - np.log10(2 * self.rtol)))
        return text("Do not round numbers to fewer than {count} significant digits.", count=digits)

    def check(self, calls: Sequence[Arguments], got: Sequence[Any], want: Sequence[Any]) -> None:
        for triple in zip(calls, got, want, strict=True):
            if reason := self._difference(*triple):
                raise Wrong(reason)

    def essence(self, calls: Sequence[Arguments], answers: Sequence[Any]) -> Array:
        return _flatten([self._seen(*pair) for pair in zip(answers, calls, strict=True)])

    def alike(self, calls: Sequence[Arguments], got: Sequence[Any], other: Sequence[Any]) -> bool:
        return not any(self._difference(*triple) for triple in zip(calls, got, other, strict=True))

    def _seen(self, answer: Any, arguments: Arguments) -> Any:
        return self.view(answer, **arguments) if self.view and answer is not None else answer

    def _difference(self, arguments: Arguments, got: Any, want: Any) -> Text | None:
        mine, theirs = self._seen(got, arguments), self._seen(want, arguments)
        pairs = [(mine, theirs)]
        if isinstance(theirs, tuple) and any(map(is_table, theirs)):
            pairs = list(zip(mine, theirs, strict=True))
        for part, right in pairs:
            if is_table(right):
                scale = float(self.scale(**arguments)) if self.scale else 0
                if reason := _table_difference(part, right, self.rtol, scale, self.atol):
                    return reason
            elif not self._close(arguments, _flatten(part), _flatten(right)):
                return OTHER_VALUES
        return None

    def _close(self, arguments: Arguments, mine: Array, theirs: Array) -> bool:
        if mine.shape != theirs.shape:
            return False
        gap = _gap(mine, theirs) - self.atol
        if gap <= 0 or gap <= self.rtol * _size(theirs):
            return True
        return self.scale is not None and gap <= self.rtol * float(self.scale(**arguments))


@dataclass(frozen=True, kw_only=True)
class _SameInnerProducts(Judge):
    scale: float

    def check(self, calls: Sequence[Arguments], got: Sequence[Any], want: Sequence[Any]) -> None:
        if not self.alike(calls, got, want):
            raise Wrong(text("The inner products of the returned vectors are not the right ones."))

    def essence(self, calls: Sequence[Arguments], answers: Sequence[Any]) -> Array:
        if len({np.shape(answer)[-1:] for answer in answers}) > 1:
            raise Wrong(text("The vectors differ in length from one point to another."))
        rows = np.vstack(answers)
        return np.ravel(rows @ rows.T)

    def alike(self, calls: Sequence[Arguments], got: Sequence[Any], other: Sequence[Any]) -> bool:
        mine, theirs = self.essence(calls, got), self.essence(calls, other)
        size = max(_size(theirs), self.scale)
        return mine.shape == theirs.shape and _gap(mine, theirs) <= self.rtol * size

    def describe(self, calls: Sequence[Arguments], answers: Sequence[Any]) -> Text:
        products = self.essence(calls, answers).reshape(len(np.vstack(answers)), -1)
        return text("vectors with the inner products `{matrix}`", matrix=brief(products))

    def printing(self, calls: Sequence[str]) -> list[str]:
        lines = ["rows = np.vstack([", *(f"    {call}," for call in calls), "])"]
        return [
            *(lines if len(calls) > 1 else [f"rows = np.vstack([{calls[0]}])"]),
            "print(rows @ rows.T)",
        ]


@dataclass(frozen=True, kw_only=True)
class Satisfies(_Same):
    condition: Callable[..., object]

    @property
    def has_one_answer(self) -> bool:
        return False

    def check(self, calls: Sequence[Arguments], got: Sequence[Any], want: Sequence[Any]) -> None:
        for arguments, answer in zip(calls, got, strict=True):
            # A check that returns False where it should raise would accept everything.
            if answer is not None and self.condition(answer, **arguments) is not None:
                raise TypeError("the function given to satisfies() must raise Wrong, not return")


@dataclass(frozen=True, kw_only=True)
class _Minimises(_Same):
    objective: Callable[..., SupportsFloat]
    within: float

    def check(self, calls: Sequence[Arguments], got: Sequence[Any], want: Sequence[Any]) -> None:
        # Below the minimum is wrong too: only rounding in a huge answer can get there.
        if not _gap(self._reached(calls, got), self._reached(calls, want)) <= self.within:
            raise Wrong(text("The result does not minimise the objective."))

    def describe(self, calls: Sequence[Arguments], answers: Sequence[Any]) -> Text:
        return text(
            "`{value}`, where the objective is `{reached}`",
            value=", ".join(map(brief, answers)),
            reached=", ".join(map(brief, self._reached(calls, answers))),
        )

    def _reached(self, calls: Sequence[Arguments], answers: Sequence[Any]) -> Array:
        pairs = zip(answers, calls, strict=True)
        return np.array([float(self.objective(answer, **call)) for answer, call in pairs])


@dataclass(frozen=True, kw_only=True)
class _Exactly(Judge):
    @property
    def has_one_answer(self) -> bool:
        return True

    def parse(self, value: Any, arguments: Arguments, expected: Any) -> Any:
        return value

    def check(self, calls: Sequence[Arguments], got: Sequence[Any], want: Sequence[Any]) -> None:
        for mine, theirs in zip(got, want, strict=True):
            if is_table(theirs):
                if reason := _table_difference(mine, theirs, rtol=0):
                    raise Wrong(reason)
            elif _plain(mine) != _plain(theirs):
                raise Wrong(text("The returned `{type}` is not right.", type=type_name(mine)))

    def essence(self, calls: Sequence[Arguments], answers: Sequence[Any]) -> Array:
        return np.empty(0)

    def alike(self, calls: Sequence[Arguments], got: Sequence[Any], other: Sequence[Any]) -> bool:
        return bool(_plain(got) == _plain(other))


def same(
    view: Callable[..., Any] | None = None,
    *,
    scale: Callable[..., SupportsFloat] | None = None,
    rtol: float = RTOL,
    decimals: int | None = None,
    shape: Callable[..., Layout] | None = None,
) -> Judge:
    """Right if max |view(answer) − view(reference)| ≤ rtol · max(|view(reference)|, scale).

    With `decimals`, the answer may also be rounded to that many: half a unit there is allowed too.
    A table is compared by its labels, and each column on its own scale.
    `view(answer, **arguments)` gives what all right answers share; by default, the answer itself.
    `scale(**arguments)` is the size of what the result is made from: give it wherever terms can
    cancel, or a true value of zero leaves no room for rounding.
    """
    return _Same(view=view, scale=scale, rtol=rtol, decimals=decimals, shape=shape)


def same_inner_products(*, shape: Callable[..., Layout], scale: float = 0) -> Judge:
    """Right if the rows returned by all calls of a case have the reference's inner products.

    They are compared relative to the largest of them, or to `scale` if that is larger.
    """
    return _SameInnerProducts(shape=shape, scale=scale)


def satisfies(
    condition: Callable[..., None],
    *,
    view: Callable[..., Any] | None = None,
    shape: Callable[..., Layout] | None = None,
) -> Judge:
    """Right unless `condition(answer, **arguments)` raises `Wrong`.

    `view`, as in `same`, lets a mistake be named whatever free choices, such as signs, it makes.
    """
    return Satisfies(condition=condition, view=view, scale=None, shape=shape)


def minimises(
    objective: Callable[..., SupportsFloat],
    *,
    within: float,
    view: Callable[..., Any] | None = None,
) -> Judge:
    """Right if `objective(answer, **arguments)` is `within` that much of the reference's.

    Solvers stop at different points, so a mistake is named when the views agree to a few percent.
    """
    return _Minimises(objective=objective, within=within, view=view, scale=None, rtol=0.03)


def exactly() -> Judge:
    """Right if equal to the reference's answer: for strings, integers and their containers."""
    return _Exactly()


def _table_difference(
    got: Any, want: Any, rtol: float, scale: float = 0, atol: float = 0
) -> Text | None:
    try:
        return difference(aligned(got, want, rtol, atol), want, rtol, scale, atol)
    except Wrong as wrong:
        return wrong.reason


def _flatten(value: Any) -> Array:
    if type(value) is np.ndarray and value.dtype == np.float64:
        return value.ravel()
    if is_table(value):
        return numbers_in(value)
    if is_sparse(value):
        value = real_array(value)
    if value is None:
        return np.empty(0)
    if isinstance(value, (tuple, list)):
        return np.concatenate([np.empty(0), *map(_flatten, value)])
    return np.asarray(value, dtype=np.float64).ravel()


def _size(vector: Array) -> float:
    """max |vector|, or NaN if it holds one. On a small array, `argmax` is quicker than `max`."""
    sizes = np.abs(vector)
    return sizes.item(sizes.argmax()) if sizes.size else 0.0


def _gap(mine: Array, theirs: Array) -> float:
    """max |mine − theirs|. After an overflow it is NaN, which fails every comparison."""
    gap = _size(mine - theirs)
    return gap if gap < np.inf else np.nan


def _plain(value: Any) -> Any:
    if is_table(value) or is_sparse(value):
        value = (
            value.to_numpy(na_value=None, dtype=object) if is_table(value) else real_array(value)
        )
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return value
