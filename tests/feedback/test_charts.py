import pytest

from autograder.feedback.charts import HEIGHT, WIDTH, curves, histogram
from autograder.results import Plot
from autograder.text import Text


def chart(theirs, right, x=(0, 1, 2)):
    return curves(Plot(Text("A fit"), x, theirs, right, ((x[1], right[1]),)))


def pixels(line):
    return [tuple(map(float, point.split(","))) for point in line.split()]


def test_curves_points_and_ticks_share_one_scale():
    drawn = chart((0, 2, 4), (0, 1, 2))
    theirs, right = pixels(drawn.theirs), pixels(drawn.right)
    assert [x for x, _ in right] == [0, WIDTH / 2, WIDTH]
    assert theirs[1][1] == right[2][1] < right[0][1]
    assert (theirs[1][1], "2") in drawn.y.ticks
    assert drawn.points == [right[1]]
    assert not drawn.clipped


def test_a_wild_curve_does_not_flatten_the_right_one():
    drawn = chart((-1.7e308, 0, 1.7e308), (0, 1, 2))
    heights = [y for _, y in pixels(drawn.right)]
    assert max(heights) - min(heights) > HEIGHT / 5
    assert all(abs(y) < 1e5 for _, y in pixels(drawn.theirs))
    assert drawn.clipped


@pytest.mark.parametrize("level", [0, 1e-300, -7, 1e200])
def test_flat_curves_are_in_view(level):
    drawn = chart((level,) * 3, (level,) * 3)
    assert all(0 < y < HEIGHT for _, y in pixels(drawn.right))
    assert len(drawn.y.ticks) >= 2


@pytest.mark.parametrize("maximum", [0.5, 1, 7.5, 15, 100, 105])
def test_a_histogram_counts_every_score_once(maximum):
    bands = histogram([0, maximum / 3, maximum, maximum], maximum)
    assert (bands[0][0], bands[-1][1]) == (0, maximum)
    assert (bands[0][2], sum(count for *_, count in bands), bands[-1][2]) == (1, 4, 2)
