"""Exercise 7.2: exp(k) is a positive definite kernel."""

from autograder.authoring import proof, written
from solutions import hw1 as solutions

ex72_proof = proof(
    "ex72_proof",
    title="A checked proof that exp(k) is pd",
    goal="exp(k) is pd",
    model_answer=solutions.ex72_proof,
)

ex72_writeup = written(
    "ex72_writeup",
    title="The argument in your own words",
    rubric={
        "argument": (3, "Builds exp(k), entry by entry, from pd kernels by the closure rules."),
        "sums": (1, "Says why sums and non-negative multiples of pd kernels are pd."),
        "products": (2, "Says why the entrywise product of pd kernels is pd."),
        "limits": (2, "Says why a pointwise limit of pd kernels is pd."),
        "flaw": (2, "Finds the flaw: αᵢαⱼ can be negative, so an entrywise bound proves nothing."),
    },
    model_answer=solutions.ex72_writeup,
)
