"""Telling pandas tables and sparse matrices from other values, without importing either library."""

import sys
from typing import Any


def is_table(value: Any) -> bool:
    """Whether it is a DataFrame or a Series."""
    if (pandas := sys.modules.get("pandas")) is None:
        return False
    return isinstance(value, (getattr(pandas, "DataFrame", ()), getattr(pandas, "Series", ())))


def is_sparse(value: Any) -> bool:
    if (sparse := sys.modules.get("scipy.sparse")) is None:
        return False
    return isinstance(value, (getattr(sparse, "sparray", ()), getattr(sparse, "spmatrix", ())))


def columns_of(table: Any) -> list[Any]:
    """Each column as a Series. A Series is its own one column."""
    return [table] if table.ndim == 1 else [column for _, column in table.items()]
