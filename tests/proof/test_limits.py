from concurrent.futures import ThreadPoolExecutor

import pytest

from autograder.proof import check, judgements, limits
from autograder.proof.budget import Budget, answer_and_cost, remembered, spend

STEP = "1. k is pd by hypothesis"


@pytest.fixture
def forgetful():
    """What a tiny budget decides must not reach another test."""
    answer_and_cost.cache_clear()
    yield
    answer_and_cost.cache_clear()


@remembered
def chore(_):
    spend(1000)
    return True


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
        ("See Bochner.", "unconfirmed", "for_a_ta"),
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


def test_the_budget_stops_a_loop_on_any_thread(forgetful):
    def loop(_):
        while True:
            spend(1000)

    assert Budget().ask(loop, "main", otherwise="stopped") == "stopped"
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(Budget().ask, loop, "other", otherwise="stopped").result() == "stopped"


def test_a_step_that_is_too_much_work_is_not_called_wrong(monkeypatch, forgetful):
    monkeypatch.setattr(limits, "STEP_WORK", 600)
    (line,) = check("1. sum((7k)^m / m!, m, 9, oo) = 1 by taylor").lines
    assert (line.verdict, line.message.key) == ("unconfirmed", "out_of_time")


def test_work_in_the_caches_does_not_make_a_question_cheaper(monkeypatch, forgetful):
    monkeypatch.setattr(limits, "STEP_WORK", 20_000)
    ask = Budget().ask
    assert all(ask(chores, n, n + 1, otherwise=False) for n in range(30))
    assert ask(chores, 0, 15, otherwise=False)
    assert not ask(chores, 0, 25, otherwise=False)


def test_a_remembered_answer_costs_what_it_did(monkeypatch, forgetful):
    monkeypatch.setattr(limits, "PROOF_WORK", 25_000)
    for budget in (Budget(), Budget()):
        answers = [budget.ask(chores, n, n + 10, otherwise=False) for n in range(4)]
        assert answers == [True, True, True, False]


def test_a_proof_that_is_too_much_work_goes_to_a_ta(monkeypatch, forgetful):
    monkeypatch.setattr(limits, "PROOF_WORK", 1)
    assert check(STEP).verdict == "unconfirmed"


def test_a_fault_in_the_algebra_goes_to_a_ta(monkeypatch, forgetful):
    monkeypatch.setattr(judgements, "follows", lambda *_: 1 / 0)
    assert check("1. exp(k) is pd by failure").verdict == "unconfirmed"


def test_renamed_steps_share_their_work():
    check("1. for m >= 4: sum(k^j, j, 0, m) = 1 by taylor")
    misses = answer_and_cost.cache_info().misses
    check("8) for N>=4: sum(k**i,i,0,N) = 1 by taylor")
    assert answer_and_cost.cache_info().misses == misses
