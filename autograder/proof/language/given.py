"""What a question declares: kernels, parameters, functions, and the domain of x and y."""

from typing import Literal, NamedTuple

from ..maths.symbols import ANY_POINTS, ONE_KERNEL
from ..maths.variables import Expr, Head, apply


class Given(NamedTuple):
    """The points of an undeclared `domain` can only be handed to kernels and functions.

    `dimension` is that of the vectors, if it is fixed.
    """

    heads: tuple[Head, ...] = (ONE_KERNEL,)
    parameters: tuple[Expr, ...] = ()
    points: tuple[Expr, ...] = ANY_POINTS
    domain: Literal["numbers", "vectors"] | None = None
    dimension: int | None = None

    @property
    def kernels(self) -> tuple[str, ...]:
        return tuple(head.name for head in self.heads if head.kind == "kernel")

    @property
    def names(self) -> tuple[str, ...]:
        """Every declared name."""
        points = self.points if self.domain else ()
        return tuple(named.name for named in (*self.heads, *self.parameters, *points))

    def head(self, name: str) -> Head | None:
        return next((head for head in self.heads if head.name == name), None)

    def value(self, name: str) -> Expr | None:
        """What a bare name stands for. A kernel's is its value at (x, y)."""
        if (head := self.head(name)) and head.kind == "kernel":
            return apply(head, *self.points)
        return next((v for v in (*self.parameters, *self.points) if v.name == name), None)
