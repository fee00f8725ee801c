"""What a question declares: kernels, parameters, functions, and the domain of x and y."""

from typing import NamedTuple


class Given(NamedTuple):
    kernels: tuple[str, ...] = ("k",)

    @property
    def names(self) -> tuple[str, ...]:
        """Every declared name."""
        return self.kernels


def read_given(text: str) -> Given:
    return Given()
