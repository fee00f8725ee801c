import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.proof import check

PROOF = """\
1. k is pd by hypothesis
2. for m >= 0: k^m is pd by power from 1
3. for m >= 1: k^(2*m) / (2*m)! is pd by scaling from 2
4. for m >= 0: k^m / m! is pd by scaling from 2
5. sum(k^m / m!, m, 0, oo) = exp(k) by calculation
6. exp(k) is pd by series from 4, 5
"""
FULL_WIDTH = {ord(c): ord(c) + 0xFEE0 for c in "()!:,=>+*/^0123456789"}
RESPELLINGS = [
    (r"\b(is|pd|by|from|for|sum|exp|oo|power|series)\b", lambda m: m[0].upper()),
    (r" ?([/=:,]|>=) ?", r"\1"),
    (r"(?m)^(\d)\. ", r"\1."),
    (r"from ", "from"),
    (r"([()^!*,])", r" \1 "),
    (r" ", "\t  "),
    (r" ", "\u3000"),
    (r" ", "\u00a0"),
    (r"\n", "\r\n\r\n    "),
    (r"\n", "  # by Schur, from 7 = 8\n# 注释\n"),
    (r"\A", "\ufeff"),
    (r"(?m)^(\d)\.", r"\1)"),
    (r"(?m)^(\d)\.", r"(\1)"),
    (r"(?m)^(\d)\.", r"（\1）"),
    (r"(?m)^(\d)\. ", r"\1、"),
    (r"(?m)^(\d)\. ", r"\1。"),
    (r"\^", "**"),
    (r"\^", "……"),
    (r"k\^m", "kᵐ"),
    (r"k\^m", "k^{m}"),
    (r"exp\(k\)", "e^k"),
    (r"exp\(k\)", "e**(k)"),
    (r"2\*m", "2m"),
    (r"2\*m", "2 m"),
    (r"2\*m", "2×m"),
    (r">=", "≥"),
    (r">=", "》="),
    (r"oo", "∞"),
    (r"oo", "+∞"),
    (r"oo", "inf"),
    (r"oo", "Infinity"),
    (r"for", "for all"),
    (r"for", "For every"),
    (r">= 1", "> 0"),
    (r">= 0", "> -1"),
    (r"0:", "0,"),
    (r"pd", "psd"),
    (r"pd", "PSD"),
    (r"pd", "p.d."),
    (r"pd", "positive definite"),
    (r"pd", "positive-definite"),
    (r"pd", "positive semi-definite"),
    (r"pd", "positive semidefinite"),
    (r"pd", "Positive (semi-)definite"),
    (r"4, 5", "4 and 5"),
    (r"4, 5", "1, 4, and 5"),
    (r"4, 5", "4、5"),
    (r"4, 5", "(4), (5)"),
    (r"\n", ".\n"),
    (r"\n", "。\n"),
    (r"\n", " . # done\n"),
    (r"(?s).+", lambda m: m[0].translate(FULL_WIDTH)),
    (r"\bm\b", "idx"),
    (r"\bm\b", "E"),
    (r"k\^m / m!", "(1/m!) k^m"),
    (r"m!", "factorial(m)"),
]
WORDS = [*re.findall(r"\w+|\S", PROOF), "limit", "sqrt", "log", "binomial", "-", "+", "9", "0.5"]
ATOMS = st.sampled_from(["k", "m", "e", "0", "1", "2", "0.5", "999"])
FORMS = ["({}+{})", "({}-{})", "({}*{})", "({}/{})", "({})^({})", "binomial({},{})"]
FORMS += ["sqrt({})", "log({})", "exp({})", "({})!", "sum({},j,0,{})", "limit({}/N,N)"]
EXPRESSIONS = st.recursive(
    ATOMS, lambda e: st.builds(str.format, st.sampled_from(FORMS), e, e), max_leaves=4
)


@pytest.mark.parametrize(("pattern", "replacement"), RESPELLINGS)
def test_typing_is_forgiven(pattern, replacement):
    text = re.sub(pattern, replacement, PROOF)
    assert text != PROOF
    report = check(text)
    assert [(line.label, line.verdict) for line in report.lines] == [
        (label, "valid") for label in range(1, 7)
    ]
    assert report.verdict == "proved"


@pytest.mark.parametrize(
    "identity",
    [
        "-k^2 = -(k*k)",
        "2^3^2 = 512",
        "8/4/2 = 1",
        "1/2*k = k/2",
        "2k^2 = 2*k*k",
        "k² = k*k",
        "2^-1 = .5",
        "3!^2 = 36",
        "2(k+1)(k-1) = 2k^2 - 2",
        "1 - 1 - 1 = -1",
        "k - -k = 2k",
    ],
)
def test_precedence_is_that_of_mathematics(identity):
    assert check(f"1. {identity} by calculation").lines[0].verdict == "valid"


def assert_gets_a_verdict(text):
    report = check(text)
    assert report.verdict != "proved"
    assert all((line.verdict == "valid") == (line.message is None) for line in report.lines)
    assert report.summary.render("zh")
    assert str(report)


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_text_gets_a_verdict(text):
    assert_gets_a_verdict(text)
    assert_gets_a_verdict(f"1. {text} is pd by constant")
    assert_gets_a_verdict(f"1. k is pd by {text}")


@settings(derandomize=True, deadline=None, max_examples=80, database=None)
@given(EXPRESSIONS)
def test_any_expression_gets_a_verdict(expression):
    assert_gets_a_verdict(f"1. for m >= 0: {expression} is pd by constant")
