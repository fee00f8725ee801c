import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from autograder.authoring import Wrong, exactly, same, satisfies

SCORES = pd.DataFrame(
    {"error": [1e-3, np.nan, 3e-3], "n": [10**6, 2, 3], "kernel": ["a", "b", None]},
    index=pd.Index([0.1, 0.3, 1.0], name="lam"),
)
PLAIN, NUMBERS = SCORES.reset_index(), SCORES[["n"]].assign(m=[4, 5, 6])


def verdict(got, want, judge=None):
    judge = judge or same()
    try:
        judge.check([{}], [judge.parse(got, {}, want)], [judge.parse(want, {}, want)])
    except Wrong as wrong:
        return str(wrong.reason)
    return None


@pytest.mark.parametrize(
    ("got", "want"),
    [
        (SCORES.iloc[::-1, ::-1], SCORES),
        (SCORES.set_axis([0.1, 0.1 + 0.2, 1]), SCORES),
        (SCORES.astype({"kernel": "category", "n": "Int64", "error": object}), SCORES),
        (PLAIN.iloc[::-1], SCORES),
        (SCORES, PLAIN),
        (PLAIN.set_axis([7, 3, 5]), PLAIN),
        (PLAIN.set_axis([2, 0, 1]), PLAIN),
        (PLAIN.iloc[[2, 0, 1]], PLAIN),
        (NUMBERS.to_numpy(), NUMBERS),
        (NUMBERS.to_numpy().tolist(), NUMBERS),
        (SCORES[["n"]], SCORES["n"]),
        (SCORES["n"], SCORES[["n"]]),
        (NUMBERS.stack().iloc[::-1], NUMBERS.stack()),
        (NUMBERS.astype("Int64"), NUMBERS.to_numpy()),
        ([SCORES.iloc[::-1], 2], (SCORES, 2.0)),
        (sparse.csr_array(np.eye(2)), np.eye(2)),
        (np.eye(2), sparse.csr_array(np.eye(2))),
    ],
)
def test_a_right_table_is_accepted(got, want):
    assert verdict(got, want) is None


@pytest.mark.parametrize(
    ("got", "want", "reason"),
    [
        (SCORES.drop(columns="n"), SCORES, "column `n` is missing"),
        (SCORES.assign(more=1), SCORES, "extra column `more`"),
        (SCORES.iloc[:2], SCORES, "row `1` is missing"),
        (SCORES.iloc[[0, 1, 2, 2]], SCORES, "extra row `1`"),
        (SCORES.assign(error=[1e-3, np.nan, 3.1e-3]), SCORES, "`error` is not right in row `1`"),
        (SCORES.fillna({"error": 0}), SCORES, "`error` is not right in row `0.3`"),
        (SCORES.assign(kernel="a"), SCORES, "`kernel` is not right in row `0.3`"),
        (SCORES.astype({"n": str}), SCORES, "`n` is not right"),
        (SCORES["n"].set_axis([1.0, 0.3, 0.1]), SCORES["n"], "value in row `0.1`"),
        (PLAIN.iloc[::-1].reset_index(drop=True), PLAIN, "`lam` is not right in row `0`"),
        (PLAIN.iloc[:2], PLAIN, "2 rows in place of 3"),
        (None, SCORES, "should return a `DataFrame`"),
        ([np.eye(2), [1]], SCORES, "should return a `DataFrame`"),
        ((SCORES, 3), (SCORES, 2.0), "values are not"),
        (SCORES, np.ones((3, 3)), "real numbers"),
        (sparse.coo_array((10**6, 10**6)), np.eye(2), "real numbers"),
    ],
)
def test_feedback_names_what_differs(got, want, reason):
    assert reason in verdict(got, want)


def test_other_judges_take_tables():
    assert verdict(SCORES.iloc[::-1], SCORES, exactly()) is None
    assert verdict(pd.Series(["a"]), ["a"], exactly()) is None
    assert "`n`" in verdict(SCORES.assign(n=0), SCORES, exactly())
    reads_n = satisfies(lambda table: table["n"].sum() and None)
    assert verdict(SCORES.iloc[:1], SCORES, reads_n) is None
    assert "`n` is missing" in verdict(SCORES.drop(columns="n"), SCORES, reads_n)
