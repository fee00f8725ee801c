"""Proofs about declared kernels, points and parameters. The exercises are model-labelled."""

import math
import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from autograder.authoring.loading import load_assignment
from autograder.proof import check
from tests.proof.cases import keys

EXERCISES = Path(__file__).with_name("exercises.txt").read_text(encoding="utf-8").split("== ")[1:]
HW3 = {question.id: question for question in load_assignment("hw3").questions}
DOMAINS = {"x, y in R": (-2, 2), "x, y > 0": (0, 3), "x, y in (-1, 1)": (-1, 1)}
PARAMETERS = {"a > 0": (0, 2), "a in R": (-2, 2), "a > 1": (1, 3)}
MAPS = ["@", "@^2", "(1 - @)", "exp(a*@)", "cos(@)", "abs(@)", "(a*@)", "log(1 + @^2)", "(@ + a)"]
WEIGHTS = ["2", "a", "a^2", "log(1 + a^2)", "(a - 1)", "max(x, y)", "abs(x - y)"]
NAMES = {name: getattr(math, name) for name in ("exp", "cos", "log")}


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda text: text.partition("\n")[0])
def test_exercises(exercise):
    heading, _, proof = exercise.partition("\n")
    wanted, given, goal = heading.split(" | ")
    report = check(proof, goal, given=given)
    assert report.verdict == {"proved": "proved", "wrong": "invalid"}[wanted], report


def random_steps(rng):
    """Steps that are often valid, and often fall into a trap."""
    f, g, c = rng.choice(MAPS), rng.choice(MAPS), rng.choice(WEIGHTS)
    fx, fy = f.replace("@", "x"), rng.choice([f, f, f, g]).replace("@", "y")
    first = rng.choice([f"{fx}*{fy} is pd by feature", f"min({fx}, {fy}) is pd by min"])
    a = f"({first.partition(' is pd')[0]})"
    pulled = re.sub(r"\b[xy]\b", lambda point: g.replace("@", point[0]), a)
    rest = [
        [f"{c}*{a} is pd by scaling from 1"],
        [f"{pulled} is pd by pullback from 1"],
        [f"{a} {rng.choice('+-')} {c} is pd by sum from 1"],
        [
            f"for n >= 0: {a}^n is pd by power from 1",
            f"sum({a}^n, n, 0, oo) = 1/(1 - {a}) by calculation",
            f"1/(1 - {a}) is pd by series from 2, 3",
        ],
        [
            f"for t > 0: exp(-t*{fx})*exp(-t*{fy}) is pd by feature",
            f"integral(exp(-t*{fx})*exp(-t*{fy}), t, 0, oo) = 1/({fx} + {fy}) by calculation",
            f"1/({fx} + {fy}) is pd by integral from 2, 3",
        ],
    ]
    return [f"{i}. {step}" for i, step in enumerate([first, *rng.choice(rest)], 1)]


def is_psd(kernel, domain, parameter, rng):
    """Python evaluates the claim, so that the oracle shares nothing with the checker."""
    code = compile(kernel.replace("^", "**"), "claim", "eval")
    for _ in range(10):
        a, points = rng.uniform(*parameter), [rng.uniform(*domain) for _ in range(6)]
        rows = ([{"x": x, "y": y, "a": a} for y in points] for x in points)
        gram = np.array([[eval(code, NAMES, values) for values in row] for row in rows])
        if not np.allclose(gram, gram.T) or np.linalg.eigvalsh(gram)[0] < -1e-9 * abs(gram).max():
            return False
    return True


def test_every_accepted_claim_has_psd_gram_matrices():
    rng, accepted, caught = random.Random(0), 0, 0
    for _ in range(30):
        domain, parameter = rng.choice(list(DOMAINS)), rng.choice(list(PARAMETERS))
        report = check("\n".join(random_steps(rng)), "x*y is pd", given=f"{domain}; {parameter}")
        for line in report.lines:
            if claim := re.fullmatch(r"\d\. (?!for)(.*) is pd by .*", line.source):
                true = is_psd(claim[1], DOMAINS[domain], PARAMETERS[parameter], rng)
                assert true or line.verdict != "valid", (domain, parameter, report)
                accepted += line.verdict == "valid"
                caught += not true
    assert accepted > 10 and caught > 10


def test_a_false_step_gets_points_a_gram_matrix_and_weights():
    report = check("1. x + y is pd by feature", "1/(x + y) is pd?", given="x, y > 0")
    assert "`x = [1, 2]` gives the Gram matrix `K = [[2, 3], [3, 4]]`" in str(report)
    assert "`α = [-3, 2]` gives `αᵀKα = -2`" in str(report)


@pytest.mark.parametrize("claim", ["max(x, y)", "3*max(x, y)"])
def test_no_counter_example_is_shown_that_answers_the_question(claim):
    (line,) = check(f"1. {claim} is pd by min", "max(x, y) is pd?", given="x, y > 0").lines
    assert line.verdict == "invalid"
    assert "found_negative" not in keys(line.message)


def test_the_summary_names_the_side_that_was_proved():
    question = HW3["larger"]
    assert "`max(x, y) is not pd` follows" in str(question.check(question.model_answer).summary)


def test_a_question_may_limit_the_rules():
    proof, goal = "1. min(x, y) is pd by min", "min(x, y) is pd"
    assert check(proof, goal, given="x, y > 0").verdict == "proved"
    assert check(proof, goal, given="x, y > 0", rules=["feature"]).verdict != "proved"


@pytest.mark.parametrize(
    "given", ["k is nice", "x > 0", "a > 1; a < 0", "f is any increasing function", "a > b"]
)
def test_a_bad_given_is_the_callers_error(given):
    with pytest.raises(ValueError, match="Bad given"):
        check("", "1 is pd", given=given)


def test_only_the_true_side_earns_partial_credit():
    start = "1. x*y is pd by feature\n2. 1 + x*y is pd by sum from 1"
    assert check(start, "(1 + x*y)^3 is pd?", given="x, y > 0").progress > 0
    assert check(start, "log(1 + x*y) is pd?", given="x, y > 0").progress == 0
    denial = "\n3. (1 + x*y)^3 is not pd by counterexample x = [1], alpha = [1]"
    assert check(start + denial, "(1 + x*y)^3 is pd?", given="x, y > 0").progress == 0


def test_the_audit_names_a_bad_question():
    question = HW3["larger"]
    assert list(question.flaws()) == []
    assert "Bad given" in next(replace(question, given="x is big").flaws())
    assert "does not prove" in next(replace(question, goal="max(x, y) is pd").flaws())


def test_bars_around_a_vector_are_not_marked_down():
    proof = "exp(-|x|^2) exp(-|y|^2) is pd (feature map)"
    report = check(proof, "exp(-norm(x)^2) * exp(-norm(y)^2) is pd", given="x, y in R^d")
    assert report.verdict == "unconfirmed"
