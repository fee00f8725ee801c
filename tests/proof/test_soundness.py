"""Schoenberg: f(k) is pd for every pd k exactly when f has non-negative Taylor coefficients.

The oracle shares nothing with the checker. It reads claims with Python's own parser, and gets the
coefficients from values on a circle in the complex plane.
"""

import ast
import math
import operator
import random
import re

import numpy as np
import pytest

from autograder.proof import check

CIRCLE = 0.5 * np.exp(2j * np.pi * np.arange(64) / 64)
REALS = np.array([-1.5, -1, 0, 0.5, 1], dtype=complex)
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
FUNCTIONS = {
    "exp": np.exp,
    "cosh": np.cosh,
    "sinh": np.sinh,
    "sqrt": np.emath.sqrt,
    "factorial": lambda n: math.gamma(n + 1),
}
STEP = re.compile(r"\d+\. (?:for m >= (-?\d+): )?(.*?)(?: is pd| = (.*)) by .*")
MUTATIONS = [
    (r"\+", "-"),
    (r"\*", "/"),
    (r"/", "*"),
    (r"\bk\b", "(-k)"),
    (r"\bk\b", "(k - 1)"),
    (r"\bk\b", "sqrt(k^2)"),
    (r"(?<!for )(?<!, )\bm\b", "(m - 1)"),
    (r"(?<!for )(?<!, )\bm\b", "(m/2)"),
    (r"(?<!for )(?<!, )\bm\b", "(-m)"),
    (r"(?<=[ (^])[123]\b(?!:)", "(-1)"),
    (r"(?<=[ (^])[123]\b(?!:)", "(1/2)"),
    (r">= 1", ">= 0"),
    (r">= 0", ">= -1"),
    (r", 1, ", ", 0, "),
    (r"exp", "cosh"),
    (r"exp\(", "exp(-"),
]


def evaluate(node, names):
    match node:
        case ast.Constant(number):
            return float(number)
        case ast.Name(name):
            return names[name]
        case ast.UnaryOp(ast.USub(), operand):
            return -evaluate(operand, names)
        case ast.BinOp(left, op, right):
            return OPERATORS[type(op)](evaluate(left, names), evaluate(right, names))
        case ast.Call(ast.Name("sum"), [term, ast.Name(index), low, high]):
            first, last = evaluate(low, names), min(evaluate(high, names), 60)
            indices = range(int(first), int(last) + 1)
            return sum(evaluate(term, {**names, index: float(i)}) for i in indices)
        case ast.Call(ast.Name("limit"), [term, ast.Name(index)]):
            return evaluate(term, {**names, index: 2.0**30})
        case ast.Call(ast.Name(function), [argument]):
            return FUNCTIONS[function](evaluate(argument, names))
    raise ValueError(ast.dump(node))


def values(expression, k, m):
    tree = ast.parse(expression.replace("^", "**"), mode="eval").body
    return evaluate(tree, {"k": k, "m": float(m), "oo": math.inf}) + 0 * k


def holds(step):
    start, left, right = STEP.fullmatch(step).groups()
    for m in range(int(start or 0), int(start or 0) + 3):
        if right:
            if not np.allclose(values(left, REALS, m), values(right, REALS, m), 1e-4, 1e-6):
                return False
            continue
        on_circle = values(left, CIRCLE, m)
        coefficients = np.fft.fft(on_circle) / len(CIRCLE)
        if not np.all(abs(coefficients - abs(coefficients)) <= 1e-6 * abs(on_circle).max()):
            return False
    return True


def random_proof(rng):
    """A valid derivation. Each entry of `known` is a label, a kernel and the start of its `for`."""
    steps = ["1. k is pd by hypothesis"]
    known = [(1, "k", None)]

    def add(claim, rule, *cited, start=None):
        header = "" if start is None else f"for m >= {start}: "
        sources = f" from {', '.join(map(str, cited))}" if cited else ""
        steps.append(f"{len(steps) + 1}. {header}{claim} by {rule}{sources}")
        return len(steps)

    def derive(kernel, rule, *cited, start=None):
        known.append((add(f"{kernel} is pd", rule, *cited, start=start), kernel, start))
        return len(steps)

    for _ in range(3):
        (i, a, start), (j, b, other) = rng.choice(known), rng.choice(known)
        both = max((s for s in (start, other) if s is not None), default=None)
        c = rng.choice("123")
        simple = start is None and len(a) < 12 and "exp" not in a
        match rng.randrange(8 if simple else 4):
            case 0:
                derive(f"(m + {c})*({a})", "scaling", i, start=start or 0)
            case 1:
                derive(f"{c}*({a}) + {b} + 1", "sum", i, j, start=both)
            case 2:
                derive(f"({a})*({b})", "product", i, j, start=both)
            case 3:
                derive(f"({a})^{rng.choice('2m')}", "power", i, start=start or 0)
            case 4:
                terms = derive(f"({a})^m", "power", i, start=1)
                derive(f"sum(j*({a})^j, j, 1, m + 1)", "sum", terms, start=0)
            case 5:
                base = derive(f"1 + ({a})/m", "sum", i, start=1)
                family = derive(f"(1 + ({a})/m)^m", "power", base, start=1)
                value = add(f"limit((1 + ({a})/N)^N, N) = exp({a})", "calculation")
                derive(f"exp({a})", "limit", family, value)
            case 6:
                terms = derive(f"({a})^m/factorial(m)", "power", i, start=0)
                value = add(f"sum(({a})^j/factorial(j), j, 1, oo) = exp({a}) - 1", "taylor")
                derive(f"exp({a}) - 1", "series", terms, value)
            case 7:
                square = derive(f"({a})^2", "power", i)
                value = add(f"({a})^2 = ({a} + 1)*({a} - 1) + 1", "calculation")
                derive(f"({a} + 1)*({a} - 1) + 1", "rewrite", square, value)
    return steps


def mutate(steps, rng):
    """Make one kind of change from some step on, so that later steps often still match."""
    first = rng.randrange(1, len(steps))
    pattern, replacement = rng.choice([m for m in MUTATIONS if re.search(m[0], steps[first])])
    count = rng.randrange(2)

    def change(step):
        claim, by, reason = step.partition(" by ")
        return re.sub(pattern, replacement, claim, count=count) + by + reason

    return steps[:first] + [change(step) for step in steps[first:]]


@pytest.mark.parametrize(
    "step",
    [
        "1. exp(-k) is pd by x",
        "1. sqrt(k^2) is pd by x",
        "1. 1/(1 + k^2) is pd by x",
        "1. for m >= 0: (m - 1)*k is pd by x",
        "1. sum(k^j/factorial(j), j, 1, oo) = exp(k) by x",
    ],
)
def test_the_oracle_catches_falsehoods(step):
    assert not holds(step)


@pytest.mark.parametrize("seed", range(8))
def test_every_accepted_claim_is_true(seed):
    rng = random.Random(seed)
    steps = random_proof(rng)
    assert {line.verdict for line in check("\n".join(steps)).lines} == {"valid"}, steps
    for variant in (steps, *(mutate(steps, rng) for _ in range(3))):
        for line in check("\n".join(variant)).lines:
            assert line.verdict != "valid" or holds(line.source), variant
