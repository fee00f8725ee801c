"""The rule for going on after a failure: later statements may add a name, and never replace one."""

from numbers import Number
from types import FunctionType, ModuleType, NoneType
from typing import Any

from numpy import ndarray

from autograder.notebook.statements import Statement
from autograder.sandbox.guest.inert import Inert
from autograder.tables import columns_of, is_sparse, is_table

ABSENT = object()
_DEPTH = 20  # of containers
_IMMUTABLE = (Number, str, bytes, tuple, frozenset, NoneType)


class Protection:
    """The names of a namespace, and the builtins, as they were at one moment."""

    def __init__(self, namespace: dict[str, Any], builtins: dict[str, Any]) -> None:
        self._namespace = namespace
        self._builtins = builtins
        values = dict.fromkeys(builtins, ABSENT) | namespace
        # Python itself rebinds names such as `__doc__`.
        self.values = {name: values[name] for name in values if not _is_dunder(name)}

    def edited_by(self, statement: Statement) -> set[str]:
        """The protected names whose value the statement would edit, under any alias."""
        edited = set()
        for root in statement.changes:
            value = self._namespace.get(root, ABSENT)
            is_call_on_module = (
                isinstance(value, ModuleType | Inert) and root not in statement.edits
            )
            if value is ABSENT or is_call_on_module:
                continue
            if isinstance(value, _IMMUTABLE):  # equal numbers may be one object without an alias
                edited |= {root} & self.values.keys()
            else:
                edited |= {name for name, protected in self.values.items() if protected is value}
        return edited

    def restore(self) -> set[str]:
        """Undoes every rebinding and deletion, and gives the names whose value had changed."""
        changed = set()
        for name, value in self.values.items():
            new = self._namespace.get(name, ABSENT)
            if new is value:
                continue
            if value is ABSENT:
                del self._namespace[name]
            else:
                self._namespace[name] = value
            if snapshot(new) != snapshot(self._builtins.get(name) if value is ABSENT else value):
                changed.add(name)
        return changed


def _is_dunder(name: object) -> bool:
    return str(name).startswith("__") and str(name).endswith("__")


def snapshot(value: Any, depth: int = 0) -> Any:
    """A value that differs once this one has changed. Only plain data is looked into."""
    kind = type(value)
    if kind is ndarray:
        return value.shape, value.dtype, value.tobytes()
    if isinstance(value, float):
        return float.hex(value)  # so that a NaN equals itself
    if kind is int or kind is str:
        return value
    if kind in (list, tuple, dict) and depth < _DEPTH:
        items = value.items() if kind is dict else value
        return kind, [snapshot(item, depth + 1) for item in items]
    if kind is FunctionType:
        return id(value)
    if is_sparse(value):  # sorting its entries in place, as many operations do, is no change
        entries = value.tocoo(copy=True)
        entries.sum_duplicates()
        entries.eliminate_zeros()
        return value.shape, snapshot([entries.data, *(it.astype(int) for it in entries.coords)])
    if is_table(value):
        labels = [(list(axis.names), _contents(axis)) for axis in value.axes]
        return labels, [(repr(it.name), _contents(it)) for it in columns_of(value)]
    return id(value)


def _contents(column: Any) -> Any:
    values = column.to_numpy()
    return str(column.dtype), repr(values.tolist()) if values.dtype.hasobject else values.tobytes()
