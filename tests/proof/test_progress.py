import pytest

from autograder.proof import check
from tests.proof.cases import load

USUAL = [
    "1. k is pd by hypothesis",
    "2. for m >= 0: k^m is pd by power from 1",
    "3. for m >= 0: k^m / m! is pd by scaling from 2",
    "4. sum(k^m / m!, m, 0, oo) = exp(k) by calculation",
    "5. exp(k) is pd by series from 3, 4",
]
PADDING = [
    "11. 1 is pd by constant",
    "12. 2k is pd by scaling from 1",
    "13. k^7 is pd by power from 1",
    "14. for N >= 1: N + k is pd by sum from 1",
    "15. exp(k) = exp(k) by calculation",
    "16. limit(exp(k), N) = exp(k) by calculation",
    "17. exp(k) >= 1 + k by calculation",
    "18. sum((-k)^m / m!, m, 0, oo) = exp(-k) by calculation",
    "19. for N >= 0: sum(k, m, 0, N) is pd by sum from 1",
    "20. exp(k) is pd by sum from 11, 12, 13, 14, 15, 16, 17, 18, 19",
]


def progress(lines):
    return check("\n".join(lines)).progress


def test_each_stage_of_the_usual_proof_counts():
    assert [progress(USUAL[:n]) for n in range(6)] == [0, 0, 0.25, 0.5, 0.75, 1]


@pytest.mark.parametrize("length", range(1, 5))
def test_padding_earns_nothing(length):
    assert progress(USUAL[:length] + PADDING) == progress(USUAL[:length])


def test_repeating_a_stage_earns_nothing():
    assert progress([*USUAL[:2], "3. for j >= 1: 2 k^j is pd by power from 1"]) == 0.25


def test_steps_that_rest_on_an_invalid_one_earn_nothing():
    assert progress(["1. k is pd by obvious", *USUAL[1:3]]) == 0


def test_the_flawed_attempt_earns_nothing():
    assert check(load("mistakes.txt")[0].text).progress == 0


def test_another_route_counts_alike():
    euler = [
        USUAL[0],
        "2. for N >= 1: 1 + k/N is pd by sum from 1",
        "3. for N >= 1: (1 + k/N)^N is pd by power from 2",
        "4. limit((1 + k/N)^N, N) = exp(k) by calculation",
    ]
    assert progress(euler) == 0.75


@pytest.mark.parametrize(
    ("goal", "steps", "share"),
    [
        ("exp(k) - 1 - k", ["for m >= 0: k^m/(m+2)! is pd by power from 1"], 0.5),
        ("exp(k) - 1 - k", [USUAL[1][3:], "sum(k^m/m!, m, 2, oo) = e^k - 1 - k by taylor"], 0.5),
        ("exp(k) - 1 - k", [step[3:] for step in USUAL[1:]], 0.5),
        ("k*exp(k)", [step[3:] for step in USUAL[1:]], 0.75),
        ("2^k", ["for m >= 0: (k*log(2))^m/m! is pd by power from 1"], 0.5),
        ("exp(k^2)", ["for m >= 0: k^(2m)/m! is pd by power from 1"], 0.5),
        ("(1 + k)^2", ["1 + k is pd by sum from 1", "2 + 2k is pd by sum from 1"], 0.5),
        ("(1 + k)^2", ["2 + k is pd by sum from 1", "k^9 is pd by power from 1"], 0),
        ("sum(k^m/m!^2, m, 0, oo)", [USUAL[1][3:]], 0.5),
    ],
)
def test_other_goals_get_their_share(goal, steps, share):
    text = "\n".join([USUAL[0], *(f"{label}. {step}" for label, step in enumerate(steps, 2))])
    assert check(text, f"{goal} is pd").progress == share
