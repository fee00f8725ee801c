"""Proofs as students first type them. The drafts are model-written and model-labelled."""

import json
from functools import cache
from pathlib import Path

import pytest

from autograder.proof import check

HERE = Path(__file__).parent
SERIES = "k^n is pd\nexp(k) = Σ k^n/n!\n"


@cache
def verdicts():
    """For each draft: its name, whether it is right, its style and its verdict."""
    samples = json.loads((HERE.parent / "samples/natural-proofs.json").read_bytes())
    drafts = [(s["id"], s["valid"], s["style"], s["text"]) for s in samples]
    for block in (HERE / "first_drafts.txt").read_text("utf-8").split("\n=== ")[1:]:
        heading, _, text = block.partition("\n")
        label, style, name = heading.split()
        drafts.append((name, label == "right", style, text))
    return [(name, is_right, style, check(text).verdict) for name, is_right, style, text in drafts]


def share(is_right, styles, verdict):
    found = [v for _, right, style, v in verdicts() if right == is_right and style in styles]
    return found.count(verdict) / len(found)


def test_no_flawed_draft_is_accepted_and_no_right_one_is_refused():
    allowed = {True: ("proved", "unconfirmed"), False: ("invalid", "unconfirmed")}
    assert [name for name, right, _, verdict in verdicts() if verdict not in allowed[right]] == []


def test_most_drafts_in_steps_need_no_ta():
    assert share(True, ["near"], "proved") >= 0.9
    assert share(True, ["loose"], "proved") >= 0.7
    assert share(False, ["near", "loose"], "invalid") >= 0.5


def test_the_reading_has_the_claim_its_rule_and_its_premises():
    report = check("(1) K psd\n(2) $\\frac{K(x,z)^n}{n!}$ is a valid kernel")
    (reading,) = report.lines[1].readings
    assert str(reading) == r"$\frac{{k}^{n}}{n!}$ is pd for n ≥ 0, by `power` from step 1"
    assert r"$\frac{{k}^{n}}{n!}$" in report._repr_html_()


@pytest.mark.parametrize(
    "ending",
    [
        "exp(k) is not pd",
        "exp(k) is pd by Cauchy-Schwarz",
        "exp(k) is pd because exp is increasing",
        "exp(k) is pd since all entries are positive",
        "exp(k) is pd since the exponential of a kernel is a kernel",
        "exp(k) is pd by product",
        "exp(k) is pd if k >= 0",
        "exp(k) is pd for positive k",
        "exp(k) is pd for finite X",
        "exp(k) is pd for x = y",
        "exp(k) is strictly pd",
        "exp(k) >= 1 + k, so it is pd",
        "-k and exp(k) are pd",
        "Is exp(k) pd?",
    ],
)
def test_no_word_is_dropped(ending):
    assert check(SERIES + "exp(k) is pd").verdict == "proved"
    assert check(SERIES + ending).verdict != "proved"


def test_an_aside_is_passed_over_only_beside_a_rule_in_a_whole_proof():
    assert check(SERIES + "exp(k) is pd by series, as my tutor explained").verdict == "proved"
    assert check(SERIES + "exp(k) is pd, as my tutor explained").verdict == "unconfirmed"
    assert check("k^2 is pd by product, as my tutor explained").lines[0].verdict == "unread"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("k^2 is pd by Bochner", "`bochner` was not understood"),
        ("erf(k) is pd by scaling", "`erf` was not understood"),
        ("k^2", "Write `k^2 is pd`"),
        ("k + * 2 is pd", "from `* 2` on"),
        ("k/2n is pd", "Add brackets"),
        ("1 + k + ... is pd", "Write the general term"),
        ("it is pd", "Write its formula"),
    ],
)
def test_an_unread_line_names_its_fix_and_goes_to_a_ta(line, advice):
    report = check(f"k is pd\n{line}" if "it" not in line.split() else line)
    assert (report.verdict, report.lines[-1].verdict) == ("unconfirmed", "unread")
    assert advice in str(report.lines[-1].message)


@pytest.mark.parametrize(
    ("given", "goal", "proof", "slip"),
    [
        ("x, y in R^d", "(1 + dot(x, y))^2", "⟨x, x'⟩ pd\n1 + x^T y pd\n(1 + x·y)² pd", "+→-"),
        ("k1, k2 are pd", "k1*k2", "k_1(x,x') k_2(x,x') is a kernel (Schur)", "Schur→sum"),
        ("x, y in R", "x^2*y^2", "x^2 y^2 is pd with feature map φ(x) = x^2", "= x^2→= x^3"),
        ("x, y > 0", "max(x, y)", "x1 = 1, x2 = 2\ndet = -2 < 0, so k is not pd", "-2→-3"),
        (
            "x, y in R",
            "x + y",
            "x₁ = 0, x₂ = 1, c = (2, −1)\nΣ cᵢcⱼ(xᵢ + xⱼ) = −2 < 0\nso x + y is not pd",
            "−2→−3",
        ),
        (
            "x, y > 0",
            "1/(x + y)",
            "For t > 0, e^{-tx} e^{-ty} is pd by feature\n"
            r"$\frac{1}{x+y} = \int_0^\infty e^{-tx}e^{-ty}\,dt$, so it is pd",
            "_0→_1",
        ),
        (
            "x, y in R",
            "(x - y)^2",
            "Take x1 = 0, x2 = 1 and α = (1, −1).\nK = [[0, 1], [1, 0]], so α^T K α = -2 < 0.\n"
            "So k is not a valid kernel.",
            "-2→-3",
        ),
    ],
)
def test_proofs_about_other_kernels_are_read_too(given, goal, proof, slip):
    goal = f"{goal} is pd?"
    assert check(proof, goal, given=given).verdict == "proved"
    assert check(proof.replace(*slip.split("→")), goal, given=given).verdict != "proved"
