"""The public API: everything that an assignment's `questions.py` needs."""

from autograder.authoring.cases import Case
from autograder.authoring.judges import exactly, minimises, same, same_inner_products, satisfies
from autograder.authoring.kinds.choice import choice
from autograder.authoring.kinds.code import Curve, question
from autograder.authoring.kinds.proof import proof
from autograder.authoring.kinds.value import value
from autograder.authoring.kinds.written import written
from autograder.authoring.mistakes import Observation
from autograder.authoring.points import Points
from autograder.authoring.shapes import Wrong
from autograder.calls import Formula

__all__ = [
    "Case",
    "Curve",
    "Formula",
    "Observation",
    "Points",
    "Wrong",
    "choice",
    "exactly",
    "minimises",
    "proof",
    "question",
    "same",
    "same_inner_products",
    "satisfies",
    "value",
    "written",
]
