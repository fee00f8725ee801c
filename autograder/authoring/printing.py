"""Values printed for feedback: exactly, as Python source, or briefly."""

import re
from datetime import date, datetime, timedelta
from typing import Any

import numpy as np

from autograder.calls import Formula, Opaque
from autograder.tables import columns_of, is_sparse, is_table

_LONGEST = 400
_NOISE = 1e-13  # an entry this small beside entries of size 1 is rounding error, and prints as 0


def literal(value: Any) -> str:
    """Python that rebuilds an argument to the last bit."""
    if isinstance(value, Formula):
        return value.source
    if isinstance(value, np.ndarray):
        items = (value + 0 if value.dtype.kind == "f" else value).tolist()
        dtype = "" if np.array(items).dtype == value.dtype else f", dtype={str(value.dtype)!r}"
        return f"np.array({literal(items)}{dtype})" + (
            "" if value.size else f".reshape{value.shape}"
        )
    if is_table(value):
        return _table_literal(value)
    if is_sparse(value):
        entries = value.tocoo()
        parts = literal((entries.data, tuple(it.tolist() for it in entries.coords)))
        return f"sparse.{type(value).__name__}(sparse.coo_array({parts}, shape={value.shape}))"
    if type(value).__module__.startswith("pandas") or isinstance(value, date | timedelta):
        return _pandas_literal(value)
    if isinstance(value, np.generic):
        return literal(value.item())
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, float) and not np.isfinite(value):
        return repr(value).replace("nan", "np.nan").replace("inf", "np.inf")
    return repr(value)


def imports_for(source: str) -> list[str]:
    """The imports beside NumPy's that the literals in this source need."""
    needs = {"pd": "import pandas as pd", "sparse": "from scipy import sparse"}
    return [line for name, line in needs.items() if re.search(rf"\b{name}\.\w+\(", source)]


def _pandas_literal(value: Any) -> str:
    import pandas as pd

    if value is pd.NA or value is pd.NaT:
        return "pd.NA" if value is pd.NA else "pd.NaT"
    if isinstance(value, pd.Interval):
        return f"pd.Interval({literal(value.left)}, {literal(value.right)}, {value.closed!r})"
    if isinstance(value, date):
        return f"pd.Timestamp({str(value)!r})" + ("" if isinstance(value, datetime) else ".date()")
    return f"pd.{pd.Timedelta(value) if isinstance(value, timedelta) else value!r}"


def _table_literal(table: Any) -> str:
    rows = _index_literal(table.index)
    index = "" if rows == f"pd.RangeIndex(0, {len(table)}, 1)" and table.size else f", index={rows}"
    if table.ndim == 1:
        name = "" if table.name is None else f", name={literal(table.name)}"
        return f"pd.Series({_column_literal(table)}{index}{name})"
    is_plain = table.columns.is_unique and table.columns.names == [None]
    labels = table.columns if is_plain else range(table.shape[1])
    columns = "".join(
        f"    {literal(label)}: {_column_literal(column)},\n"
        for label, column in zip(labels, columns_of(table), strict=True)
    )
    heading = "" if is_plain else f".set_axis({_index_literal(table.columns)}, axis=1)"
    return f"pd.DataFrame({{\n{columns}}}{index}){heading}"


def _index_literal(index: Any) -> str:
    if index.nlevels > 1:
        levels = ", ".join(_index_literal(index.get_level_values(i)) for i in range(index.nlevels))
        return f"pd.MultiIndex.from_arrays([{levels}])"
    name = "" if index.name is None else f", name={literal(index.name)}"
    if type(index).__name__ == "RangeIndex":
        return f"pd.RangeIndex({index.start}, {index.stop}, {index.step}{name})"
    return f"pd.Index({_column_literal(index)}{name})"


def _column_literal(column: Any) -> str:
    """A plain list wherever pandas would infer the column's dtype from it."""
    values, dtype = literal(column.tolist()), str(column.dtype)
    if dtype == "category":
        names = literal(column.dtype.categories.tolist())
        return f"pd.Categorical({values}, {names}, ordered={column.dtype.ordered})"
    if len(column) and dtype in ("float64", "int64", "bool", "str", "object"):
        return values
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufc":
        return f"np.array({values}, {dtype!r})"
    return f"pd.array({values}, {dtype!r})"


def brief(value: Any) -> str:
    """A result to seven digits, with a line for each row of a matrix."""
    printed = _printed(value)
    return printed if len(printed) <= _LONGEST else printed[:_LONGEST] + "…"


def shorten(words: str, longest: int) -> str:
    line = " ".join(words[: 4 * longest].split())
    return line if len(line) <= longest else line[:longest] + "…"


def _printed(value: Any) -> str:
    if is_table(value):
        return str(value.to_string(max_rows=12, float_format=lambda it: _printed(float(it))))
    if is_sparse(value):
        shape = value.shape
        return _printed(value.toarray()) if max(shape) <= 1000 else f"<sparse, of shape {shape}>"
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and np.isfinite(value).all():
        noise = _NOISE * min(np.abs(value).max(initial=0), 1)
        value = np.where(np.abs(value) < noise, 0, value)
    if isinstance(value, np.ndarray | np.generic):
        return _printed(value.tolist())
    if isinstance(value, dict):
        return "{" + ", ".join(f"{k!r}: {_printed(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        has_rows = any(isinstance(item, list | np.ndarray) for item in value[:1])
        shown = [*map(_printed, value[:20]), *(["…"] if len(value) > 20 else [])]
        items = (",\n " if has_rows else ", ").join(shown)
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if isinstance(value, float):
        return f"{value + 0:.7g}"
    if isinstance(value, int) and value.bit_length() > 4 * _LONGEST:
        return "…"
    return f"<{value.type_name}>" if isinstance(value, Opaque) else repr(value)
