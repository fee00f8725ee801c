"""hw3: positive definite or not?"""

from autograder.authoring import proof
from solutions import hw3 as solutions

# The min and max questions allow the same rules, so the list does not show which is not pd.
_WITHOUT_MIN = [
    "feature",
    "scaling",
    "sum",
    "product",
    "calculation",
    "rewrite",
    "integral",
    "counterexample",
]

combination = proof(
    "combination",
    title="A combination of two kernels",
    points=6,
    given="k1, k2 are pd; a > 0",
    goal="a*k1 + k1*k2^2 is pd?",
    model_answer=solutions.combination,
)

difference = proof(
    "difference",
    title="A squared difference",
    points=8,
    given="k1, k2 are pd",
    goal="(k1 - k2)^2 is pd?",
    model_answer=solutions.difference,
)

normalised = proof(
    "normalised",
    title="A normalised kernel",
    points=8,
    given="k is pd; k(x, x) > 0",
    goal="k(x, y)/sqrt(k(x, x)*k(y, y)) is pd?",
    model_answer=solutions.normalised,
)

cubic = proof(
    "cubic",
    title="A polynomial in the dot product",
    points=6,
    given="x, y in R^d; c >= 0",
    goal="(dot(x, y) + c)^3 is pd?",
    model_answer=solutions.cubic,
)

cosine_of_sum = proof(
    "cosine_of_sum",
    title="The cosine of a sum",
    points=6,
    given="x, y in R",
    goal="cos(x + y) is pd?",
    model_answer=solutions.cosine_of_sum,
)

cosine_of_gap = proof(
    "cosine_of_gap",
    title="The cosine of a difference",
    points=8,
    given="x, y in R",
    goal="cos(x - y) is pd?",
    model_answer=solutions.cosine_of_gap,
)

smaller = proof(
    "smaller",
    title="The smaller of two points",
    points=10,
    given="x, y > 0",
    goal="min(x, y) is pd?",
    rules=_WITHOUT_MIN,
    model_answer=solutions.smaller,
)

larger = proof(
    "larger",
    title="The larger of two points",
    points=6,
    given="x, y > 0",
    goal="max(x, y) is pd?",
    rules=_WITHOUT_MIN,
    model_answer=solutions.larger,
)

geometric = proof(
    "geometric",
    title="A quotient on an interval",
    points=10,
    given="x, y in (-1, 1)",
    goal="1/(1 - x*y) is pd?",
    model_answer=solutions.geometric,
)

logarithm = proof(
    "logarithm",
    title="A logarithm",
    points=8,
    given="x, y > 0",
    goal="log(1 + x*y) is pd?",
    model_answer=solutions.logarithm,
)

bell = proof(
    "bell",
    title="An exponential of the distance",
    points=14,
    given="x, y in R^d; s > 0",
    goal="exp(-norm(x - y)^2/(2*s^2)) is pd?",
    model_answer=solutions.bell,
)

reciprocal = proof(
    "reciprocal",
    title="The reciprocal of a sum",
    points=10,
    given="x, y > 0",
    goal="1/(x + y) is pd?",
    model_answer=solutions.reciprocal,
)
