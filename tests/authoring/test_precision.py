"""Values that may be rounded, and what a student is told of the precision."""

import pandas as pd
import pytest

from autograder.authoring import same, value
from autograder.text import Catalogue

render = Catalogue({}).render


def asking(answer, judge=None):
    return value("x", title="X", points=1, answer=answer, judge=judge)


@pytest.mark.parametrize("form", [float, lambda x: [x, 900.0], lambda x: pd.Series({"a": x})])
@pytest.mark.parametrize(
    ("given", "is_right"), [(0.169, True), (0.16855, True), (0.1686, True), (0.167, False)]
)
def test_decimals_allow_rounding(form, given, is_right):
    result = asking(form(0.16855), same(decimals=3)).verdict(form(given))
    assert result.score == is_right
    assert ("not close enough" in " ".join(map(render, result.reasons))) != is_right


def test_a_tie_may_be_rounded_either_way():
    assert [asking(0.125, same(decimals=2)).verdict(x).score for x in (0.12, 0.13)] == [1, 1]


def test_a_far_number_is_not_called_close():
    assert render(asking(0.16855).verdict(0.3).reasons[0]) == "The number is not right."


def test_the_statement_gives_the_precision():
    assert "3 decimal" in render(asking(0.5, same(decimals=3)).ask()[0])
    assert "7 significant" in render(asking(1.0000004999).ask()[0])
    assert asking(1.0000004999).verdict(1.0).score == 1
    for words in "yes", ["x", "y"]:
        assert "round" not in render(asking(words).ask()[0])
