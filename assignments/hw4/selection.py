"""Choosing σ and λ for the Nile's flow by leave-one-out cross-validation."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from assignments.draws import Array, decimals
from autograder.authoring import Case, question, same, value, written
from solutions import hw4 as solutions

# As in the notebook's given cell.
nile = pd.read_csv("files/nile.csv")
X = (nile[["year"]].to_numpy() - 1920) / 10
y = (nile["volume"].to_numpy() - 920) / 170
SIGMAS = [0.03, 0.1, 0.3, 1.0, 3.0, 10.0]
LAMS = [0.0001, 0.001, 0.01, 0.1, 1.0]


@question(solutions.loo_error)
def loo_error(rng: Generator) -> Iterator[Case]:
    """The leave-one-out error in closed form.

    Divide each residual by 1 − Hᵢᵢ before you square it.
    """
    for name, n, rank in ("a few points", 3, 3), ("many points", 40, 40), ("a singular K", 4, 2):
        features = np.round(rng.uniform(0.3, 1.5, (n, rank)), 1) + np.eye(n, rank)
        K = np.round(features @ features.T, 2)
        yield Case(name, K=K, y=decimals(rng, n), lam=rng.integers(5, 40) / 100)


@loo_error.mistake(credit=0.5)
def missing_n(K: Array, y: Array, lam: float) -> float:
    """It adds λ to the diagonal in place of nλ.

    The loss is a mean over the n points.
    """
    return solutions.loo_error(K, y, lam / len(y))


@loo_error.mistake(credit=0.5)
def sum_of_errors(K: Array, y: Array, lam: float) -> float:
    """It returns the sum of the squared errors in place of their mean."""
    return len(y) * solutions.loo_error(K, y, lam)


@loo_error.mistake(credit=0.2)
def training_error(K: Array, y: Array, lam: float) -> float:
    """It returns the training error.

    Divide each residual by 1 − Hᵢᵢ before you square it.
    """
    fitted = K @ np.linalg.solve(K + len(y) * lam * np.eye(len(y)), y)
    return float(np.mean((y - fitted) ** 2))


def table_of_errors() -> Any:
    grams = {sigma: solutions.gaussian_kernel(sigma)(X, X) for sigma in SIGMAS}
    rows = [(s, lam, solutions.loo_error(K, y, lam)) for s, K in grams.items() for lam in LAMS]
    return pd.DataFrame(rows, columns=["sigma", "lam", "loo"])


def best(column: str) -> float:
    table = cv_scores.right
    return float(table.loc[table["loo"].idxmin(), column])


cv_scores = value(
    "cv_scores",
    title="A table of leave-one-out errors",
    answer=table_of_errors,
    judge=same(rtol=1e-5),
)
best_sigma = value("best_sigma", title="The best σ", answer=lambda: best("sigma"))
best_lam = value("best_lam", title="The best λ", answer=lambda: best("lam"))

fit_discussion = written(
    "fit_discussion",
    title="Three fits, and what they show",
    rubric={
        "plot": (4, "Plots the data and the three fits, with labelled axes and a legend."),
        "bandwidth": (4, "Explains the narrow fit by variance and the wide one by bias."),
        "change": (2, "Notes that one bandwidth cannot suit both the drop and the calm years."),
    },
    model_answer=solutions.fit_discussion,
    plot=True,
)
