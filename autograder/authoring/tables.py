"""Comparing a returned table with the reference's, by their labels."""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import product
from typing import Any

import numpy as np

from autograder.authoring.printing import brief, shorten
from autograder.authoring.shapes import Array, Wrong, conform, real_array, type_name
from autograder.tables import columns_of, is_table
from autograder.text import Text, text

_LONGEST = 60  # characters of a label or a value, in a sentence


def as_table(value: Any, want: Any) -> Any:
    """The value as a DataFrame or a Series, as `want` is. A plain array gets `want`'s labels."""
    import pandas as pd

    if not is_table(value):
        if not _has_shape(value, want.shape):
            raise _not_a_table(value, want)
        plain = np.array(value, dtype=object)
        value = pd.DataFrame(plain.reshape(len(want), len(columns_of(want))), index=want.index)
        value = value.infer_objects().set_axis(pd.DataFrame(want).columns, axis=1)
    if value.ndim == want.ndim:
        return value
    if len(columns_of(value)) != 1 or len(columns_of(want)) != 1:
        raise _not_a_table(value, want)
    return value.iloc[:, 0] if want.ndim == 1 else value.to_frame()


def aligned(value: Any, want: Any, rtol: float, atol: float = 0) -> Any:
    """The value with `want`'s rows and columns, in their order. Raises `Wrong` if it has others.

    Labels match in any order. Where either table has only the default 0, 1, 2, … for labels, the
    position may match instead. A named index may be given as columns, and the other way round.
    """
    got = as_table(_with_index_of(value, want), want)
    # Columns first, so that a missing column is reported before a missing row.
    columns = list(_orders(got.columns, want.columns, is_rows=False)) if got.ndim == 2 else [None]
    readings = []
    for rows, order in product(_orders(got.index, want.index, is_rows=True), columns):
        reading = got.iloc[rows if order is None else (rows, order)]
        for axis, labels in enumerate(want.axes):
            reading = reading.set_axis(labels, axis=axis)
        readings.append(reading)
    if len(readings) == 1:
        return readings[0]
    return next((it for it in readings if not difference(it, want, rtol, atol=atol)), readings[0])


def with_columns(got: Any, want: Any) -> Any:
    """The table with `want`'s columns and its own rows, so that an author's check can read it."""
    if want.ndim == 2:
        order = next(_orders(got.columns, want.columns, is_rows=False))
        got = got.iloc[:, order].set_axis(want.columns, axis=1)
    for mine, theirs in zip(columns_of(got), columns_of(want), strict=True):
        if (numbers := real_array(theirs)) is not None and np.isfinite(numbers).all():
            conform(mine, (None,))
    return got


def difference(got: Any, want: Any, rtol: float, scale: float = 0, atol: float = 0) -> Text | None:
    """The first cell that differs in two aligned tables. Missing values equal each other.

    Numbers may differ by atol + rtol · max(scale, the largest in `want`'s column).
    """
    for mine, theirs in zip(columns_of(got), columns_of(want), strict=True):
        a, b = real_array(mine), real_array(theirs)
        if a is None or b is None:
            agree = np.array([_key(x) == _key(y) for x, y in zip(mine, theirs, strict=True)], bool)
        else:
            size = np.abs(b[np.isfinite(b)]).max(initial=scale)
            agree = np.isclose(a, b, rtol=0, atol=atol + rtol * size, equal_nan=True)
        if not agree.all():
            row = _shown(want.index[agree.argmin()])
            if want.ndim == 1:
                return text("The value in row `{row}` is not right.", row=row)
            column = _shown(theirs.name)
            return text("Column `{column}` is not right in row `{row}`.", column=column, row=row)
    return None


def numbers_in(table: Any) -> Array:
    """The finite entries of its numeric columns, as one vector."""
    columns = (real_array(column) for column in columns_of(table))
    numbers = np.concatenate([np.empty(0), *(it for it in columns if it is not None)])
    return np.compress(np.isfinite(numbers), numbers)


def _has_shape(value: Any, shape: tuple[int, ...]) -> bool:
    try:
        return isinstance(value, np.ndarray | list | tuple) and np.shape(value) == shape
    except ValueError:  # rows of different lengths
        return False


def _not_a_table(value: Any, want: Any) -> Wrong:
    return Wrong(
        text(
            "It should return a `{want}` of shape `{shape}`, but returned `{type}`.",
            want=type_name(want),
            shape=str(want.shape),
            type=f"{type_name(value)} {getattr(value, 'shape', '')}".strip(),
        )
    )


def _with_index_of(got: Any, want: Any) -> Any:
    """Moves labels between the index and the columns, to where `want` has them."""
    if not is_table(got):
        return got
    levels, wanted = list(got.index.names), list(want.index.names)
    if len({*levels}) < len(levels):
        return got
    columns, wanted_columns = (list(getattr(table, "columns", ())) for table in (got, want))
    if len(levels) > 1 and levels != wanted and Counter(levels) == Counter(wanted):
        return got.reorder_levels(wanted)
    if all(columns.count(name) == 1 and name not in wanted_columns for name in wanted):
        return got.set_index(wanted)
    taken = columns if got.ndim == 2 else [got.name]
    if all(name in wanted_columns and name not in taken for name in levels):
        return got.reset_index()
    return got


def _orders(mine: Any, theirs: Any, *, is_rows: bool) -> Iterator[list[int]]:
    """Each way to line `mine` up with `theirs`, as a list of positions in `mine`."""
    have, want = _positions(mine), _positions(theirs)
    is_labelled = not (_is_default(mine) or _is_default(theirs))
    if have.keys() == want.keys():
        yield (by_label := [have[label] for label in want])
        if not is_labelled and by_label != sorted(by_label):
            yield sorted(by_label)
    elif not is_labelled and len(mine) == len(theirs):
        yield list(range(len(mine)))
    elif is_rows and not is_labelled:
        raise Wrong(text("It has {got} rows in place of {want}.", got=len(mine), want=len(theirs)))
    elif missing := [at for label, at in want.items() if label not in have]:
        label = _shown(theirs[missing[0]])
        row = text("The row `{label}` is missing.", label=label)
        raise Wrong(row if is_rows else text("The column `{label}` is missing.", label=label))
    else:
        label = _shown(mine[next(at for label, at in have.items() if label not in want)])
        row = text("It has an extra row `{label}`.", label=label)
        raise Wrong(row if is_rows else text("It has an extra column `{label}`.", label=label))


def _is_default(labels: Any) -> bool:
    is_counting = labels.dtype.kind in "iu" and np.array_equal(labels, np.arange(len(labels)))
    return is_counting and labels.name is None


def _positions(labels: Any) -> dict[tuple[Any, int], int]:
    """Each label's position. Equal labels are told apart by how many came before."""
    seen, positions = Counter[Any](), {}
    for position, key in enumerate(map(_key, labels)):
        positions[key, seen[key]] = position
        seen[key] += 1
    return positions


def _key(value: Any) -> Any:
    """What a label or a cell is compared by. A computed label, such as a λ, may be rounded off."""
    import pandas as pd

    if isinstance(value, np.ndarray | list | tuple):
        return tuple(map(_key, value)) if getattr(value, "ndim", 1) else _key(np.array(value)[()])
    if pd.isna(value) is True:
        return None
    if isinstance(value, float | np.floating):
        return float(value) if value % 1 == 0 else float(f"{value:.10g}")
    if isinstance(value, dict):
        return frozenset((key, _key(item)) for key, item in value.items())
    return value if isinstance(value, Hashable) else repr(value)


def _shown(label: Any) -> str:
    return shorten(label if isinstance(label, str) else brief(label), _LONGEST)
