"""Tables and sparse matrices as nests of lists, arrays, strings and numbers, and back.

Rebuilding calls only the constructors named here, and allocates no more than the parts weigh, so
the sender need not be trusted. Each library is imported only when one of its values arrives.
"""

import re
from datetime import date, datetime, timedelta, timezone
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np

from autograder.tables import columns_of

MOST_COLUMNS = 4096  # pandas spends kilobytes on each
_MOST_ROWS = 2**24
_DTYPE = re.compile(r"object|str|string|boolean|U?Int\d+|Float\d+|(date|timedelta)\w*64\[\w+\]")


def table_parts(table: Any) -> list[Any]:
    heading = _cell(table.name) if table.ndim == 1 else _index(table.columns)
    return [table.ndim, heading, _index(table.index), [_column(it) for it in columns_of(table)]]


def _index(index: Any) -> list[Any]:
    names = list(map(_cell, index.names))
    if type(index).__name__ == "RangeIndex":
        return ["range", names, [index.start, index.stop, index.step]]
    return ["levels", names, [_column(index.get_level_values(i)) for i in range(index.nlevels)]]


def _column(column: Any) -> list[Any]:
    """The parts of a Series, or of an Index of one level."""
    import pandas as pd

    dtype, values = column.dtype, column.array
    if isinstance(dtype, pd.CategoricalDtype):
        return ["category", values.codes, _column(values.categories), bool(values.ordered)]
    if isinstance(dtype, pd.IntervalDtype):
        return ["interval", _column(values.left), _column(values.right), values.closed]
    if isinstance(dtype, pd.PeriodDtype):
        return ["period", values.asi8, values.freqstr]
    if isinstance(dtype, pd.DatetimeTZDtype):
        offset = dtype.tz.utcoffset(None)
        zone = str(dtype.tz) if offset is None else offset.total_seconds()
        return ["zoned", _column(pd.Index(values.tz_convert(None))), zone]
    if isinstance(dtype, np.dtype) and dtype.kind in "mM":
        return ["times", values.asi8, str(dtype)]
    if isinstance(dtype, np.dtype) and dtype.kind in "biufc":
        return ["numbers", column.to_numpy()]
    name = str(dtype) if _DTYPE.fullmatch(str(dtype)) else None
    return ["cells", list(map(_cell, column)), name]


def _cell(value: Any) -> Any:
    """The value, or `[kind, data]` for a list, a time or a missing value."""
    import pandas as pd

    if value is pd.NA or value is pd.NaT:
        return ["NA" if value is pd.NA else "NaT", None]
    if isinstance(value, date):
        return ["time" if isinstance(value, datetime) else "date", value.isoformat()]
    if isinstance(value, timedelta):
        return ["duration", pd.Timedelta(value).value]
    return ["list", value] if isinstance(value, list) else value


def build_table(ndim: int, heading: Any, index: Any, columns: list[Any]) -> Any:
    import pandas as pd

    if len(columns) > MOST_COLUMNS:
        raise ValueError("too many columns")
    rows = _build_index(*index)
    built = [_build_column(*column) for column in columns]
    if any(len(column) != len(rows) for column in built):
        raise ValueError("a column of another length")
    if ndim == 1:
        (series,) = built
        series.index, series.name = rows, _build_cell(heading)
        return series
    table = pd.DataFrame(dict(enumerate(built)), index=range(len(rows)))
    table.index, table.columns = rows, _build_index(*heading)
    return table


def _build_index(kind: str, names: list[Any], parts: list[Any]) -> Any:
    import pandas as pd

    names = list(map(_build_cell, names))
    if kind == "range":
        if len(range(*parts)) > _MOST_ROWS:
            raise ValueError("too many rows")
        return pd.RangeIndex(*parts, name=names[0])
    levels = [pd.Index(it, dtype=it.dtype) for it in (_build_column(*part) for part in parts)]
    if len(levels) == 1:
        return levels[0].set_names(names)
    return pd.MultiIndex.from_arrays(levels, names=names)


def _build_column(kind: str, values: Any, *details: Any) -> Any:
    import pandas as pd

    match kind, values, details:
        case "numbers", np.ndarray(ndim=1), []:
            return pd.Series(values)
        case "times", np.ndarray(ndim=1), [name] if _DTYPE.fullmatch(name) and "[" in name:
            return pd.Series(values.view(name))
        case "cells", list(), [name] if name is None or _DTYPE.fullmatch(name):
            cells = pd.Series(list(map(_build_cell, values)), dtype=object)
            return cells.astype(name) if name else cells.infer_objects()
        case "category", np.ndarray(ndim=1), [names, ordered]:
            return pd.Series(pd.Categorical.from_codes(values, _build_column(*names), ordered))
        case "interval", list(), [right, closed]:
            ends = _build_column(*values), _build_column(*right)
            return pd.Series(pd.IntervalIndex.from_arrays(*ends, closed))
        case "period", np.ndarray(ndim=1), [str(frequency)]:
            return pd.Series(pd.PeriodIndex.from_ordinals(values, freq=frequency))
        case "zoned", list(), [zone]:
            # ZoneInfo refuses a name that is a path, which pandas would open.
            is_named = isinstance(zone, str)
            zone = ZoneInfo(zone).key if is_named else timezone(timedelta(seconds=zone))
            return _build_column(*values).dt.tz_localize("UTC").dt.tz_convert(zone)
    raise ValueError("not a column")


def _build_cell(cell: Any) -> Any:
    import pandas as pd

    if not isinstance(cell, list):
        return cell
    kind, value = cell
    if kind in ("NA", "NaT"):
        return getattr(pd, kind)
    builders = {"time": pd.Timestamp, "date": date.fromisoformat, "duration": pd.Timedelta}
    return (builders | {"list": list})[kind](value)


def sparse_parts(matrix: Any) -> list[Any]:
    """The format, the class, the shape, and the arrays of its COO, CSC or else CSR form."""
    from scipy.sparse import sparray

    kind = "array" if isinstance(matrix, sparray) else "matrix"
    if matrix.format == "coo":
        return [matrix.format, kind, matrix.shape, matrix.data, *matrix.coords]
    packed = matrix if matrix.format == "csc" else matrix.tocsr()
    return [matrix.format, kind, matrix.shape, packed.data, packed.indices, packed.indptr]


def build_sparse(parts: list[Any], *, is_trusted: bool) -> Any:
    """The inverse of `sparse_parts`.

    From a guest, a format such as DIA stays CSR: converting could take far more memory.
    """
    from scipy import sparse

    layout, kind, shape, data, *indices = parts
    if kind not in ("array", "matrix"):
        raise ValueError("not a sparse matrix")
    if layout == "coo":
        return getattr(sparse, f"coo_{kind}")((data, tuple(indices)), shape=shape)
    packed = "csc" if layout == "csc" else "csr"
    matrix = getattr(sparse, f"{packed}_{kind}")((data, *indices), shape=shape)
    matrix.check_format(full_check=True)
    if (np.diff(matrix.indptr) < 0).any():  # scipy skips this check where there are no entries
        raise ValueError("not a sparse matrix")
    return matrix.asformat(layout) if is_trusted else matrix
