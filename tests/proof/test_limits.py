import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

import pytest

from autograder.proof import check, judgements, limits
from autograder.proof.budget import Budget, answer_and_cost, scratch

STEP = "1. k is pd by hypothesis"


@pytest.fixture
def forgetful(monkeypatch):
    """What a tiny budget decides must not reach another test."""
    monkeypatch.setattr(limits, "FREE_CALLS", 5000)
    yield
    answer_and_cost.cache_clear()


@scratch
def chore(_):
    """A thousand calls, unless it is cached."""
    return all(True for _ in range(1000))


def chores(start, stop):
    return all(map(chore, range(start, stop)))


@pytest.mark.parametrize(
    ("text", "verdict", "key"),
    [
        (..., "empty", "empty"),
        (None, "empty", "empty"),
        ("\n  ...\n# later\n", "empty", "empty"),
        ([STEP], "empty", "not_text"),
        ("#" * 50_001, "unconfirmed", "too_long"),
        ("x\n" * 101, "unconfirmed", "too_many_steps"),
        ("It is obvious.", "unconfirmed", "for_a_ta"),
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


def test_the_budget_stops_a_loop_on_any_thread_and_leaves_no_trace(monkeypatch, forgetful):
    monkeypatch.setattr(limits, "STEP_CALLS", 20_000)

    def nothing():
        yield

    def loop(_):
        while True:
            next(nothing())
            list(map(lambda x: x, [1]))  # noqa: C417

    def spin(name):
        before = sys.gettrace()
        return (
            Budget().ask(loop, name, otherwise="stopped") == "stopped" and sys.gettrace() is before
        )

    assert spin("main")
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(spin, "other").result()


def test_a_step_that_is_too_much_work_is_not_called_wrong(monkeypatch, forgetful):
    monkeypatch.setattr(limits, "STEP_CALLS", 6000)
    (line,) = check("1. sum((7k)^m / m!, m, 9, oo) = 1 by taylor").lines
    assert (line.verdict, line.message.key) == ("unconfirmed", "out_of_time")


def test_work_in_the_caches_does_not_make_a_question_cheaper(monkeypatch, forgetful):
    monkeypatch.setattr(limits, "STEP_CALLS", 20_000)
    ask = Budget().ask
    assert all(ask(chores, n, n + 1, otherwise=False) for n in range(30))
    assert ask(chores, 0, 15, otherwise=False)
    assert not ask(chores, 0, 25, otherwise=False)


def test_a_remembered_answer_costs_what_it_did(monkeypatch, forgetful):
    monkeypatch.setattr(limits, "PROOF_CALLS", 25_000)
    for budget in (Budget(), Budget()):
        answers = [budget.ask(chores, n, n + 10, otherwise=False) for n in range(4)]
        assert answers == [True, True, True, False]


def test_loading_a_module_costs_nothing(tmp_path, monkeypatch, forgetful):
    (tmp_path / "slow_to_load.py").write_text("loaded = all(map(lambda _: True, range(50_000)))")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(limits, "STEP_CALLS", 20_000)
    assert Budget().ask(import_module, "slow_to_load", otherwise=None).loaded


def test_what_the_clock_cut_short_is_asked_again(monkeypatch, forgetful):
    with monkeypatch.context() as patch:
        patch.setattr(limits, "STEP_SECONDS", 0)
        assert not Budget().ask(chores, 0, 3, otherwise=False)
    assert Budget().ask(chores, 0, 3, otherwise=False)


def test_a_proof_that_is_too_much_work_goes_to_a_ta(monkeypatch, forgetful):
    answer_and_cost.cache_clear()
    monkeypatch.setattr(limits, "FREE_CALLS", 1)
    monkeypatch.setattr(limits, "PROOF_CALLS", 1)
    assert check(STEP).verdict == "unconfirmed"


def test_a_fault_in_the_algebra_goes_to_a_ta(monkeypatch, forgetful):
    monkeypatch.setattr(judgements, "follows", lambda *_: 1 / 0)
    assert check("1. exp(k) is pd by failure").verdict == "unconfirmed"


def test_renamed_steps_share_their_work():
    check("1. for m >= 4: sum(k^j, j, 0, m) = 1 by taylor")
    misses = answer_and_cost.cache_info().misses
    check("8) for N>3: sum(k**i,i,0,N) = 1 by taylor")
    assert answer_and_cost.cache_info().misses == misses
