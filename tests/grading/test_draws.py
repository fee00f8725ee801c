"""Which cases are new for each student, and that sharing the others changes no result."""

import numpy as np
import pytest

from autograder.authoring import Case, question, same
from autograder.grading.code import grade_function
from autograder.grading.draws import own_draw
from autograder.grading.trials import trusted_caller


def total(x):
    return float(np.sum(x))


def many(rng):
    for n in range(1, 15):
        yield Case("short" if n < 8 else "long", x=rng.uniform(1, 2, n))


def few(rng):
    return list(many(rng))[:11]


def fixed_first(rng):
    yield from (Case("fixed", x=np.ones(n)) for n in (1, 2, 3))
    yield from many(rng)


def shuffled(rng):
    return rng.permutation(list(many(rng))).tolist()


def graded(asked, function, seed):
    return grade_function(asked, trusted_caller(asked, function), seed, lambda _: None)


@pytest.mark.parametrize(
    ("draw", "new"),
    [(many, range(2)), (fixed_first, [3, 4]), (few, range(11)), (shuffled, range(14))],
)
def test_the_cases_that_are_new_for_each_seed(draw, new):
    asked = question(total, points=1)(draw)
    pairs = enumerate(zip(own_draw(asked, b"a"), own_draw(asked, b"b"), strict=True))
    assert [n for n, (one, other) in pairs if one.expected != other.expected] == list(new)


@pytest.mark.parametrize("draw", [many, fixed_first, few, shuffled])
def test_a_table_of_every_input_from_earlier_attempts_does_not_pass(draw):
    asked, table = question(total, points=1)(draw), {}

    def learning(x):
        table[x.tobytes()] = total(x)

    graded(asked, learning, b"first")
    graded(asked, learning, b"second")
    result = graded(asked, lambda x: table.get(x.tobytes(), 0.0), b"third")
    assert result.status == "wrong"


def test_a_judge_that_writes_into_its_values_does_not_reach_the_next_student():
    def doubling(answer, x):
        x *= 2
        answer *= 2
        return answer

    asked = question(lambda x: x + 1, points=1, judge=same(doubling))(many)
    assert [graded(asked, lambda x: x + 1, b"a").status for _ in range(2)] == ["correct"] * 2
