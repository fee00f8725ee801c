"""The geometry of the charts, which the templates draw."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray

from autograder.results import Plot

WIDTH, HEIGHT = 380, 180  # of the area inside the axes
_MOST_ZOOM_OUT = 1.5  # how far the view grows for a student's curve, in heights of the right one
_HUGE = 1e300  # differences of larger numbers overflow


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    start: float  # the pixel of `low`
    end: float

    def pixels(self, values: ArrayLike) -> NDArray[np.float64]:
        """Each value's pixel. One far off the axis is clamped, so that a browser can draw it."""
        span = self.high - self.low
        near = np.clip(np.asarray(values, float), self.low - 50 * span, self.high + 50 * span)
        return np.asarray(self.start + (near - self.low) / span * (self.end - self.start)).round(1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """Round values, as (pixel, label)."""
        values = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(self.low, self.high)
        inside = [value for value in values if self.low <= value <= self.high]
        labels = (f"{value + 0:g}".replace("-", "−") for value in inside)
        return list(zip(self.pixels(inside).tolist(), labels, strict=True))


@dataclass(frozen=True)
class Curves:
    x: Axis
    y: Axis
    theirs: str  # the points of an SVG polyline
    right: str
    points: list[tuple[float, float]]
    clipped: bool  # the student's curve leaves the view


def curves(plot: Plot) -> Curves:
    """The plot in pixels. The view fits the right curve and the data, and may cut the student's."""
    data_x, data_y = [x for x, _ in plot.points], [y for _, y in plot.points]
    low, high = _extent([*plot.right, *data_y])
    reach = _MOST_ZOOM_OUT * (high - low)
    near = np.clip(plot.theirs, low - reach, high + reach)
    low, high = _extent([low, high, *near])
    margin = 0.06 * (high - low)
    x = Axis(*_extent([*plot.x, *data_x]), 0, WIDTH)
    y = Axis(low - margin, high + margin, HEIGHT, 0)

    def placed(xs: ArrayLike, ys: ArrayLike) -> list[tuple[float, float]]:
        return list(zip(x.pixels(xs).tolist(), y.pixels(ys).tolist(), strict=True))

    def line(ys: ArrayLike) -> str:
        return " ".join(f"{across:g},{down:g}" for across, down in placed(plot.x, ys))

    clipped = any(not y.low <= value <= y.high for value in plot.theirs)
    return Curves(x, y, line(plot.theirs), line(plot.right), placed(data_x, data_y), clipped)


def histogram(scores: Sequence[float], maximum: float) -> list[tuple[float, float, int]]:
    """(low, high, count) for about ten bands of a round width. Only the last includes its high."""
    top = max([maximum, *scores]) or 1
    bounds = MaxNLocator(14, steps=[1, 2, 5, 10]).tick_values(0, top)
    edges = [edge for edge in np.round(bounds, 6).tolist() if 0 <= edge < top] + [top]
    counts, _ = np.histogram(scores, edges)
    return list(zip(edges, edges[1:], counts.tolist(), strict=False))


def _extent(values: list[float]) -> tuple[float, float]:
    """The least and the greatest, moved apart if they are as good as equal."""
    low, high = np.clip([min(values, default=0), max(values, default=0)], -_HUGE, _HUGE).tolist()
    if high - low > 1e-4 * abs(high) + 1e-12:
        return low, high
    margin = abs(high) / 2 + 1
    return low - margin, high + margin
