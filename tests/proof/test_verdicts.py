import json
from pathlib import Path

import pytest

from autograder.proof import check
from tests.proof.cases import keys, load

SAMPLES = json.loads((Path(__file__).parents[1] / "samples/proofs.json").read_text("utf-8"))
TAIL = """
1. k is pd by hypothesis
2. for m >= 2: k^m / m! is pd by power from 1
3. sum(k^m / m!, m, 2, oo) = e^k - (k + 1) by taylor
4. -k + e^k - 1 is pd by series from 2, 3
"""
DOUBTFUL = """
1. k is pd by hypothesis
2. for N >= 1: 1 + k/N is pd by sum from 1
3. for N >= 1: (1 + k/N)^N is pd by power from 2
4. limit((1 + k/N)^N, N) is pd by limit from 3
5. limit((1 + k/N)^N, N) = exp(limit(N*(exp(k/N) - 1), N)) by calculation
6. exp(limit(N*(exp(k/N) - 1), N)) is pd by rewrite from 4, 5
7. exp(limit(N*(exp(k/N) - 1), N)) = exp(k) by calculation
8. exp(k) is pd by rewrite from 6, 7
"""


def cases(file_name):
    return pytest.mark.parametrize("case", load(file_name), ids=lambda case: case.name)


def assert_lines(report, case):
    for line, verdict, reason in zip(report.lines, case.verdicts, case.reasons, strict=True):
        assert line.verdict == verdict, (line.source, line.message)
        assert reason is None or reason in keys(line.message), (line.source, line.message)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["id"])
def test_samples(sample):
    report = check(sample["text"])
    assert report.verdict in (("proved",) if sample["valid"] else ("invalid", "empty"))
    assert report.first_invalid_step == sample["first_bad_step"]


@cases("routes.txt")
def test_every_route_is_accepted(case):
    report = check(case.text, case.goal)
    assert_lines(report, case)
    assert (report.verdict, report.first_invalid_step, report.progress) == ("proved", None, 1)


@cases("mistakes.txt")
def test_each_mistake_gets_its_reason(case):
    report = check(case.text, case.goal)
    assert_lines(report, case)
    first = next((x.label for x in report.lines if x.verdict in ("invalid", "unread")), None)
    assert report.first_invalid_step == first
    if case.name.endswith("(for a TA)"):
        assert report.verdict == "unconfirmed"
    else:
        assert report.verdict == "invalid"
        assert report.summary.key == ("invalid_step" if first else "goal_not_reached")


@pytest.mark.parametrize(
    ("step", "verdict", "reason"),
    [
        pytest.param(step, verdict, reason, id=step[:60])
        for case in load("calculations.txt")
        for step, verdict, reason in zip(
            case.text.splitlines(), case.verdicts, case.reasons, strict=True
        )
    ],
)
def test_calculations(step, verdict, reason):
    (line,) = check(step).lines
    assert line.verdict == verdict, line.message
    assert reason is None or reason in keys(line.message)


def test_the_goal_is_a_parameter():
    assert check(TAIL, "exp(k) - 1 - k is pd").verdict == "proved"
    assert check(TAIL).summary.key == "goal_not_stated"
    assert check(TAIL, "exp(-k) is pd").summary.key == "goal_not_reached"


@pytest.mark.parametrize("goal", ["", "exp(k)", "k = k", "1/k is pd", "k^m is pd"])
def test_a_bad_goal_is_the_callers_error(goal):
    with pytest.raises(ValueError, match="Bad goal"):
        check(TAIL, goal)


def test_a_goal_that_rests_on_a_doubt_goes_to_a_ta():
    report = check(DOUBTFUL)
    assert (report.verdict, report.first_invalid_step) == ("unconfirmed", None)
    assert report.summary.values["label"] == "5"


def test_an_invalid_step_under_the_goal_outweighs_a_doubt():
    report = check(DOUBTFUL.replace("1 + k/N is pd", "1 - k/N is pd"))
    assert (report.verdict, report.first_invalid_step) == ("invalid", 2)


def test_a_doubt_that_the_goal_does_not_need_is_harmless():
    stray = "\n9. limit(N*(exp(k/N) - 1), N) = k by calculation"
    assert check(SAMPLES[0]["text"] + stray).verdict == "proved"


def test_witnesses_use_the_students_names():
    text = "1. for {0} >= 0: k/{0} is pd by hypothesis"
    assert "`q`, which is zero at `q = 0`" in str(check(text.format("q")))
    assert "`N`, which is zero at `N = 0`" in str(check(text.format("N")))
    reversed_sum = "1. limit(sum(k^(N-j) / j!, j, 0, N), N) = 1 by calculation"
    assert "j, 0, N), N)" in check(reversed_sum).lines[0].message.render("en")


def test_a_false_identity_gets_both_values():
    assert "`k = -1`: the left side is 1 and the right side is -1" in str(
        check("1. sqrt(k^2) = k by calculation")
    )


def test_a_kernel_that_is_not_pd_gets_a_matrix_and_a_vector():
    # K = I gives [[0, -1], [-1, 0]].
    assert (
        "`K = [[1, 0], [0, 1]]` and `α = (1, 1)`, the quadratic form of the claimed kernel is -2"
        in str(check("1. k - 1 is pd by hypothesis"))
    )
