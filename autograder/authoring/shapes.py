"""The first two checks of an answer: its type, then its shape."""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.calls import Opaque
from autograder.tables import columns_of, is_sparse, is_table
from autograder.text import Text, text

Array = NDArray[np.floating]
Shape = tuple[int | None, ...]  # None: any length
Layout = Shape | list[Shape]  # a list: several results, such as a pair
_MOST_ENTRIES = 2**24  # of a sparse matrix that is made dense


class Wrong(Exception):
    """Raised by a judge, with a sentence for the student: `Wrong("`A` is not symmetric.")`."""

    def __init__(self, reason: str | Text) -> None:
        self.reason = reason if isinstance(reason, Text) else Text(reason)


def layout_of(expected: Any) -> Layout:
    if isinstance(expected, tuple):
        return [np.shape(part) for part in expected]
    return expected.shape if isinstance(expected, np.ndarray) else tuple(np.shape(expected))


def type_name(value: Any) -> str:
    if isinstance(value, Opaque):
        return value.type_name
    if isinstance(value, np.ndarray):
        return f"ndarray[{value.dtype}]"
    return "None" if value is None else type(value).__name__


def real_array(value: Any) -> Array | None:
    """The value as float64 if it is real numbers in a regular shape."""
    try:
        array = value if type(value) is np.ndarray else np.asarray(_unpacked(value))
    except (ValueError, TypeError, OverflowError):
        return None
    return array.astype(np.float64, copy=False) if array.dtype.kind in "fiub" else None


def _unpacked(value: Any) -> Any:
    """The numbers in a table or a sparse matrix. Any other value as it is."""
    if is_sparse(value) and prod(map(int, value.shape)) <= _MOST_ENTRIES:
        return value.toarray()
    if is_table(value):
        typed = value.infer_objects()
        if all(np.asarray(it.dropna()).dtype.kind in "fiub" for it in columns_of(typed)):
            return typed.to_numpy(np.float64, na_value=np.nan)
    if isinstance(value, list | tuple) and any(map(is_sparse, value)):
        return list(map(_unpacked, value))
    return value


def conform(value: Any, layout: Layout) -> Array | tuple[Array, ...]:
    """The value as finite arrays of the given layout. Raises `Wrong` otherwise.

    Several results may come as a tuple, a list, or an array with one row for each.
    """
    if not isinstance(layout, list):
        return _conform_array(value, layout)
    parts = several(value, len(layout))
    return tuple(_conform_array(part, shape) for part, shape in zip(parts, layout, strict=True))


def several(value: Any, count: int) -> Any:
    """The value as a sequence of `count` results. Raises `Wrong` if it is not one."""
    value = value.to_numpy() if is_table(value) else value
    is_sequence = isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim)
    if not is_sequence or len(value) != count:
        raise Wrong(
            text(
                "It should return {count} results, as a tuple, but returned `{type}`.",
                count=count,
                type=type_name(value),
            )
        )
    return value


def _conform_array(value: Any, shape: Shape) -> Array:
    array = real_array(value)
    if array is None:
        raise Wrong(
            text("It should return real numbers, but returned `{type}`.", type=type_name(value))
        )
    if array.shape != shape and not _fits(array.shape, shape):
        got, want = str(array.shape), str(shape).replace("None", "any")
        if not shape:
            raise Wrong(text("It should return a scalar, but returned shape `{got}`.", got=got))
        raise Wrong(text("It returned shape `{got}` in place of `{want}`.", got=got, want=want))
    if np.count_nonzero(np.isfinite(array)) < array.size:  # quicker than `all` on small arrays
        raise Wrong(text("The result holds `nan` or `inf`."))
    return array


def _fits(actual: tuple[int, ...], shape: Shape) -> bool:
    return len(actual) == len(shape) and all(
        want in (None, got) for got, want in zip(actual, shape, strict=True)
    )
