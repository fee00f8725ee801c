"""The checked proof and the three written ones."""

from autograder.authoring import proof, written
from solutions import hw2 as solutions

tail_proof = proof(
    "tail_proof",
    title="A checked proof that exp(k) − 1 − k is pd",
    goal="exp(k) - 1 - k is pd",
    model_answer=solutions.tail_proof,
)

representer_writeup = written(
    "representer_writeup",
    title="The representer theorem",
    rubric={
        "decomposition": (2, "Splits θ orthogonally: the predictions stay, the norm cannot grow."),
        "strictness": (2, "Uses strict monotonicity only to put every minimiser in the span."),
        "existence": (1, "Shows that equal infima do not give a minimiser."),
        "interpolation": (2, "Shows that interpolation needs Kα = y solvable, not K invertible."),
    },
    model_answer=solutions.representer_writeup,
)

rkhs_writeup = written(
    "rkhs_writeup",
    title="From a pd kernel to a Hilbert space",
    rubric={
        "well_defined": (2, "Shows that ⟨f, g⟩ does not depend on how f and g are written."),
        "definite": (2, "Shows that zero norm forces the zero function, without assuming it."),
        "incomplete": (2, "Shows that the span of the kernel sections need not be complete."),
        "completion": (2, "Identifies each element of the completion with a function, one to one."),
    },
    model_answer=solutions.rkhs_writeup,
)

riesz_writeup = written(
    "riesz_writeup",
    title="From bounded evaluation to a kernel",
    rubric={
        "bounded": (1, "Notes that evaluation at a point is linear and bounded."),
        "riesz": (2, "Applies the Riesz theorem to represent each evaluation by an element of H."),
        "kernel": (1, "Defines the kernel, and shows that it is symmetric and pd."),
        "reproducing": (1, "Shows that k(·, x) lies in H and has the reproducing property."),
    },
    model_answer=solutions.riesz_writeup,
)
