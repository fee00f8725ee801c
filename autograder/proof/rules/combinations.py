"""Find how an expression is put together from cited kernels, however it was rearranged."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations, islice

import sympy as sp
from sympy.polys.matrices import DomainMatrix

from ..budget import spend
from ..maths.algebra import Vector
from ..maths.symbols import Expr, Scope, nodes
from .premises import Premises

_MOST_SUBSETS = 30
_LARGEST_SUBSET = 6


def cited_kernels(premises: Premises, like: Expr, scope: Scope) -> list[Expr]:
    """Families are taken at the indices that `like` and the other kernels suggest."""
    hints = sp.Tuple(like, *(claim.sides[0] for claim in premises.kernels if not claim.scope))
    instances = (premises.instances(claim, hints, scope) for claim in premises.kernels)
    return list(dict.fromkeys(kernel for sides in instances for (kernel,) in sides))


def solutions(target: Vector, pool: Mapping[Expr, Vector]) -> Iterator[dict[Expr, Expr]]:
    """Ways to write `target` as a linear combination of independent members of the pool."""
    for subset in islice(_promising(target, pool), _MOST_SUBSETS):
        columns = (*subset.values(), target)
        keys = list(dict.fromkeys(key for column in columns for key in column))
        entries = [column.get(key, 0) for key in keys for column in columns]
        if len(subset) <= len(keys):
            spend(len(subset) * sum(nodes(sp.S(entry)) ** 2 for entry in entries) * 5)
            system = DomainMatrix.from_Matrix(sp.Matrix(len(keys), len(columns), entries))
            reduced, pivots = system.to_field().rref()
            if pivots == tuple(range(len(subset))):
                yield dict(zip(subset, reduced.to_Matrix()[:, -1], strict=False))


def _promising(target: Vector, pool: Mapping[Expr, Vector]) -> Iterator[Mapping[Expr, Vector]]:
    """Subsets whose parts could add up to the target's: the whole pool, then the smallest first."""
    pool = _useful(target, pool)
    if not _covers(pool, target):
        return
    yield pool
    for size in range(min(len(pool), _LARGEST_SUBSET + 1)):
        for subset in map(dict, combinations(pool.items(), size)):
            spend(size)
            if _covers(subset, target) and len(_useful(target, subset)) == size:
                yield subset


def _covers(pool: Mapping[Expr, Vector], target: Vector) -> bool:
    return target.keys() <= {key for vector in pool.values() for key in vector}


def _useful(target: Vector, pool: Mapping[Expr, Vector]) -> Mapping[Expr, Vector]:
    """Drop each member with a part that the target lacks and nothing else could cancel."""
    holders = Counter(key for vector in (target, *pool.values()) for key in vector)
    kept = {m: v for m, v in pool.items() if v and all(holders[key] > 1 for key in v)}
    return kept if len(kept) == len(pool) else _useful(target, kept)
