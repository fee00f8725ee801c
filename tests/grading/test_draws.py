"""Each student's cases are new, and sharing the common draw changes no result."""

import numpy as np

from autograder.authoring import Case, question, same
from autograder.grading.code import grade_function
from autograder.grading.trials import trusted_caller


def total(x):
    return float(np.sum(x))


def many(rng):
    for n in range(1, 15):
        yield Case("short" if n < 8 else "long", x=rng.uniform(1, 2, n))


def graded(asked, function, seed):
    return grade_function(asked, trusted_caller(asked, function), seed, lambda _: None)


def test_a_table_of_earlier_inputs_does_not_cover_for_a_wrong_method():
    asked, table = question(total, points=1)(many), {}

    def learning(x):
        table[x.tobytes()] = total(x)

    graded(asked, learning, b"first")
    result = graded(asked, lambda x: table.get(x.tobytes(), total(x[:7])), b"second")
    assert (result.status, result.classes) == ("wrong", {"short": True, "long": False})


def test_a_judge_that_writes_into_its_values_does_not_reach_the_next_student():
    def doubling(answer, x):
        x *= 2
        answer *= 2
        return answer

    asked = question(lambda x: x + 1, points=1, judge=same(doubling))(many)
    results = [graded(asked, lambda x: x + (len(x) < 8), b"a") for _ in range(2)]
    assert [result.classes for result in results] == [{"short": True, "long": False}] * 2
