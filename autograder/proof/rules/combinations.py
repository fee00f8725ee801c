"""Find how an expression is put together from cited kernels, however it was rearranged."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations, islice

import sympy as sp

from ..maths.algebra import Vector, is_zero, normal
from ..maths.symbols import Expr, Scope
from .premises import Premises

_MOST_SUBSETS = 300


def cited_kernels(premises: Premises, like: Expr, scope: Scope) -> list[Expr]:
    """Families are taken at the indices that `like` and the other kernels suggest."""
    hints = sp.Tuple(like, *(claim.sides[0] for claim in premises.kernels if not claim.scope))
    instances = (premises.instances(claim, hints, scope) for claim in premises.kernels)
    return list(dict.fromkeys(kernel for sides in instances for (kernel,) in sides))


def solutions(target: Vector, pool: Mapping[Expr, Vector]) -> Iterator[dict[Expr, Expr]]:
    """Ways to write `target` as a linear combination of independent members of the pool."""
    pool = _useful(target, pool)
    keys = list(dict.fromkeys(key for vector in (target, *pool.values()) for key in vector))
    sizes = range(min(len(keys), len(pool)), -1, -1)
    subsets = (subset for size in sizes for subset in combinations(pool, size))
    for subset in islice(subsets, _MOST_SUBSETS):
        columns = [*(pool[member] for member in subset), target]
        if not target.keys() <= {key for column in columns[:-1] for key in column}:
            continue
        matrix = sp.Matrix(
            len(keys), len(columns), [c.get(key, 0) for key in keys for c in columns]
        )
        reduced, pivots = matrix.rref(iszerofunc=is_zero, simplify=normal)
        if pivots == tuple(range(len(subset))):
            yield {member: reduced[row, -1] for row, member in enumerate(subset)}


def _useful(target: Vector, pool: Mapping[Expr, Vector]) -> Mapping[Expr, Vector]:
    """Drop each member with a part that the target lacks and nothing else could cancel."""
    holders = Counter(key for vector in (target, *pool.values()) for key in vector)
    kept = {m: v for m, v in pool.items() if v and all(holders[key] > 1 for key in v)}
    return kept if len(kept) == len(pool) else _useful(target, kept)
