import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from autograder.proof import check, judgements, limits
from autograder.proof.limits import OutOfTime, cpu_budget

STEP = "1. k is pd by hypothesis"


@pytest.fixture
def forgetful():
    """What a tiny budget decides must not reach another test."""
    yield
    judgements.meaning.cache_clear()
    judgements.inference.cache_clear()


@pytest.mark.parametrize(
    ("text", "verdict", "key"),
    [
        (..., "empty", "empty"),
        (None, "empty", "empty"),
        ("\n  ...\n# later\n", "empty", "empty"),
        ([STEP], "empty", "not_text"),
        ("#" * 50_001, "invalid", "too_long"),
        ("x\n" * 101, "invalid", "too_many_steps"),
        ("It is obvious.", "invalid", "invalid_line"),
    ],
    ids=range(7),
)
def test_what_is_no_proof(text, verdict, key):
    report = check(text)
    assert (report.verdict, report.summary.key, report.progress) == (verdict, key, 0)
    assert report.first_invalid_step is None


def test_a_long_step_keeps_its_label():
    report = check("7. " + "k + " * 200 + "k is pd by sum")
    assert (report.first_invalid_step, report.lines[0].message.key) == (7, "step_too_long")


def test_the_budget_stops_a_loop_on_any_thread_and_leaves_no_trace():
    def nothing():
        yield

    def spin():
        before = sys.gettrace()
        with pytest.raises(OutOfTime), cpu_budget(0.02):
            while True:
                next(nothing())
                list(map(lambda x: x, [1]))  # noqa: C417
        return sys.gettrace() is before

    assert spin()
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(spin).result()


def test_a_step_that_runs_out_of_time_is_not_called_wrong(monkeypatch, forgetful):
    check(STEP)
    monkeypatch.setattr(limits, "STEP_SECONDS", 0)
    (line,) = check("1. sum((7k)^m / m!, m, 9, oo) = 1 by taylor").lines
    assert (line.verdict, line.message.key) == ("unconfirmed", "out_of_time")


def test_a_proof_that_runs_out_of_time_goes_to_a_ta(monkeypatch):
    monkeypatch.setattr(limits, "PROOF_SECONDS", 0)
    assert check(STEP).verdict == "unconfirmed"


def test_a_fault_in_the_algebra_goes_to_a_ta(monkeypatch, forgetful):
    monkeypatch.setattr(judgements, "follows", lambda *_: 1 / 0)
    assert check("1. exp(k) is pd by failure").verdict == "unconfirmed"


def test_renamed_steps_share_their_work():
    check("1. for m >= 4: sum(k^j, j, 0, m) = 1 by taylor")
    misses = judgements.meaning.cache_info().misses, judgements.inference.cache_info().misses
    check("8) for N>3: sum(k**i,i,0,N) = 1 by taylor")
    assert misses == (
        judgements.meaning.cache_info().misses,
        judgements.inference.cache_info().misses,
    )
