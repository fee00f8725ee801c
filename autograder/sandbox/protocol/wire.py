"""How a message is sent: a header, a tree, then the bytes of its arrays.

In the tree a scalar stands for itself, and anything else is a list that starts with a tag.
A guest writes the tree as JSON, and decoding builds only the types named here, so a guest need
not be trusted. The host is trusted, and writes it with `marshal`, which is several times faster.
"""

import json
from collections.abc import Callable
from marshal import dumps, loads
from math import inf, prod
from numbers import Number
from struct import Struct
from sys import maxsize
from typing import Any

# Bound now, because student code may replace the attributes of `numpy`.
from numpy import array, asarray, bool_, dtype, errstate, float64, ndarray

from autograder.calls import Formula, Opaque
from autograder.sandbox.limits import MB
from autograder.sandbox.protocol import tables
from autograder.tables import is_sparse, is_table

HEADER = Struct("<QQ")  # the lengths of the tree and of the bytes
VALUE_BYTES = 16 * MB  # one value from a student, roughly as it weighs once decoded
_ITEM_BYTES = 96
_DEPTH = 20
_KEYS = 1000  # keys that are chosen to collide make a dict quadratic
_INT_BITS = 1023  # so that every integer can become a float
_DTYPES = {dtype(code).str: dtype(code) for code in "?bBhHiIqQefdFD"}
_CODES = {kind: code for code, kind in _DTYPES.items()}  # `dtype.str` is slow
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_from_json = json.JSONDecoder().raw_decode


class _TooLarge(Exception):
    pass


class Encoder:
    """Builds one message.

    `refer` gives the tree for a function, or for an object of a class that a notebook defines;
    without it, those are opaque. With `as_arrays`, tables and sparse matrices become plain arrays.
    """

    def __init__(
        self, refer: Callable[[Any], list[Any]] | None = None, *, as_arrays: bool = False
    ) -> None:
        self._refer = refer
        self._as_arrays = as_arrays
        self._chunks: list[bytes] = []
        self._room: float = maxsize

    def to_host(self, *fields: Any) -> bytes:
        """The bytes to send. Each field is plain data, or a tree from this encoder."""
        return self._framed(_to_json(fields).encode())

    def to_guest(self, *fields: Any) -> bytes:
        """Like `to_host`. No field may hold a subclass of a built-in type."""
        return self._framed(dumps(fields))

    def _framed(self, tree: bytes) -> bytes:
        chunks = self._chunks
        return b"".join([HEADER.pack(len(tree), sum(map(len, chunks))), tree, *chunks])

    def bounded(self, value: Any) -> Any:
        """Like `tree`, but a value too large or too deep becomes opaque as a whole."""
        self._room, kept = VALUE_BYTES, len(self._chunks)
        try:
            return self.tree(value)
        except _TooLarge:
            del self._chunks[kept:]
            return ["opaque", f"{type(value).__name__} (too large)"]

    def tree(self, value: Any, depth: int = 0) -> Any:
        self._room -= _ITEM_BYTES
        if self._room < 0 or depth > _DEPTH:
            raise _TooLarge
        kind = type(value)
        if kind is ndarray:
            return self._array(value, value, depth)
        if kind is float or kind is bool or value is None:
            return value
        if kind is int and value.bit_length() <= _INT_BITS:
            return value
        if kind is float64:
            return float(value)
        if kind is Formula and self._refer:
            return self._refer(value)
        return self._other(value, depth)

    def _other(self, value: Any, depth: int) -> Any:
        """The tree of a container, or of a rarer type that takes slower checks."""
        if isinstance(value, ndarray):
            return self._array(asarray(value), value, depth)
        if isinstance(value, (list, tuple)):
            tag = "list" if isinstance(value, list) else "tuple"
            return [tag, *[self.tree(item, depth + 1) for item in value]]
        if isinstance(value, str):
            self._spend(16 * len(value))
            return str.__str__(value)  # a subclass becomes plain text
        if isinstance(value, dict) and not is_sparse(value):
            self._spend(0 if len(value) <= _KEYS else inf)
            return ["dict", *[self.tree(pair, depth) for pair in value.items()]]
        if value is ...:
            return ["ellipsis"]
        if not self._as_arrays and (is_table(value) or is_sparse(value)):
            return self._table(value, depth)
        if self._refer and (callable(value) or type(value).__module__ == "__main__"):
            return self._refer(value)
        if (number := _plain_number(value)) is not None:
            return ["complex", number.real, number.imag] if type(number) is complex else number
        return self.array_like(value, depth)

    def _table(self, value: Any, depth: int) -> list[Any]:
        """A table or a sparse matrix. Its size is checked first, since its parts are copies."""
        if is_sparse(value):
            rows = 0 if value.format in ("coo", "csc") else value.shape[0]
            self._spend(0 if 4 * (value.nnz + rows) <= self._room else inf)
            return ["sparse", self.tree(tables.sparse_parts(value), depth)]
        fits = max(value.size, len(value)) <= self._room
        self._spend(0 if fits and prod(value.shape[1:]) <= tables.MOST_COLUMNS else inf)
        return ["table", self.tree(tables.table_parts(value), depth)]

    def array_like(self, value: Any, depth: int) -> list[Any]:
        """An object with `toarray` or `__array__`, as an array."""
        is_packed = hasattr(type(value), "toarray")
        if not (is_packed or hasattr(type(value), "__array__")):
            return self.opaque(value)
        try:
            fits = 8 * prod(map(int, getattr(value, "shape", ()))) <= self._room
            values = asarray(value.toarray() if is_packed else value) if fits else None
        except (TypeError, ValueError, RuntimeError):
            return self.opaque(value)
        if values is None:
            raise _TooLarge
        return self._array(values, value, depth)

    def opaque(self, value: Any) -> list[str]:
        return ["opaque", value.type_name if type(value) is Opaque else type(value).__name__]

    def _array(self, values: Any, original: Any, depth: int) -> list[Any]:
        self._spend(values.nbytes or max(values.shape, default=0))
        if values.dtype not in _CODES:
            self._spend(values.size * _ITEM_BYTES if values.dtype.hasobject else 0)
            if (plain := _plain_array(values)) is None:
                is_ragged = values.ndim == 1 and all(type(row) is ndarray for row in values)
                return self.tree(list(values), depth) if is_ragged else self.opaque(original)
            values = plain
        self._chunks.append(values.tobytes())
        return ["array", _CODES[values.dtype], values.shape]

    def _spend(self, size: float) -> None:
        self._room -= size
        if self._room < 0:
            raise _TooLarge


def _plain_number(value: Any) -> int | float | complex | None:
    if isinstance(value, (bool, bool_)):
        return bool(value)
    is_symbolic = type(value).__module__.startswith("sympy.") and getattr(value, "is_number", False)
    if not (isinstance(value, Number) or is_symbolic):
        return None
    number: Any = value
    if isinstance(number, complex) or getattr(number, "dtype", dtype(float)).kind == "c":
        return complex(number)
    if hasattr(number, "__index__") and not is_symbolic and int(number).bit_length() <= _INT_BITS:
        return int(number)
    for convert in (float, complex):
        try:
            return convert(number)
        except OverflowError:
            return inf if number > 0 else -inf
        except (TypeError, ValueError):
            continue
    return None


def _plain_array(values: Any) -> Any:
    """Long doubles, foreign byte orders and objects that are numbers, as doubles; else None."""
    if values.dtype.kind == "O":
        numbers = [_plain_number(item) for item in values.flat]
        if None in numbers:
            return None
        is_complex = any(type(number) is complex for number in numbers)
        return array(numbers, complex if is_complex else float).reshape(values.shape)
    if values.dtype.kind not in "iufc":
        return None
    with errstate(all="ignore"):
        return values.astype(complex if values.dtype.kind == "c" else float)


class Decoder:
    """Reads one message, whose trees must be taken in order. A malformed one raises."""

    def __init__(self, body: bytes, tree_size: int, *, is_from_host: bool = False) -> None:
        tree = body[:tree_size]
        self.fields = loads(tree) if is_from_host else _from_json(tree.decode("ascii"))[0]
        self._is_from_host = is_from_host
        self._body = body
        self._offset = tree_size

    def value(
        self, tree: Any, resolve: Callable[[str, Any], Any] | None = None, depth: int = 0
    ) -> Any:
        """`resolve(tag, key)` gives what stands for a function; without it, none may occur."""
        kind = type(tree)
        if kind is list and tree[0] == "array":
            return self._array(*tree)
        if kind is float or kind is bool or tree is None:
            return tree
        if kind is int and tree.bit_length() <= _INT_BITS:
            return tree
        if kind is str:
            return clean(tree)
        if kind is not list or depth > _DEPTH + 1:
            raise ValueError("not a value")
        tag, *parts = tree
        if tag == "list" or tag == "tuple":
            items = [self.value(part, resolve, depth + 1) for part in parts]
            return items if tag == "list" else tuple(items)
        if tag == "dict" and len(parts) <= _KEYS:
            return dict(self.value(part, resolve, depth) for part in parts)
        if tag == "table" or tag == "sparse":
            return self._table(tag, self.value(parts[0], resolve, depth))
        if tag == "complex":
            return complex(*map(float, parts))
        if tag == "ellipsis":
            return ...
        if tag == "opaque":
            return Opaque(clean(parts[0][:100]))
        if resolve is None:
            raise ValueError("unknown tag")
        return resolve(tag, *parts)

    def _table(self, tag: str, parts: Any) -> Any:
        """A table or a sparse matrix, or an `Opaque` if it holds something that cannot be sent."""
        try:
            if tag == "sparse":
                return tables.build_sparse(parts, is_trusted=self._is_from_host)
            return tables.build_table(*parts)
        except ImportError:
            raise
        except Exception:
            return Opaque(f"{tag} (unreadable)")

    def _array(self, _tag: str, code: str, shape: list[int]) -> Any:
        for length in shape:
            if not 0 <= length <= VALUE_BYTES:
                raise ValueError("not a shape")
        values: Any = ndarray(shape, _DTYPES[code], self._body, self._offset)
        self._offset += values.nbytes
        return values.copy()


class ArgumentEncoder(Encoder):
    """Encodes an author's arguments, and raises for one that would not arrive as it was sent."""

    def array_like(self, value: Any, depth: int) -> list[Any]:
        return self.opaque(value)

    def opaque(self, value: Any) -> list[str]:
        if not isinstance(value, Opaque):
            raise TypeError(f"A {type(value).__name__} cannot be passed into the sandbox.")
        return super().opaque(value)


def clean(text: str) -> str:
    """The text without lone surrogates, which no file or database accepts."""
    return str.encode(text, errors="replace").decode()
