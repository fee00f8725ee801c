from textwrap import dedent

import pytest

from autograder.calls import Returned, Stopped
from autograder.sandbox import Limits, available_isolation

SHORT = Limits(seconds=0.2, memory_mb=100)
needs_confinement = pytest.mark.skipif(
    available_isolation() == "none", reason="this machine offers no isolation"
)


def numbered(*sources):
    return {number: dedent(source) for number, source in enumerate(sources, 1)}


def value(session, name):
    outcome = session.read(name)
    assert isinstance(outcome, Returned), (outcome, session.problems)
    return outcome.value


def kind(outcome):
    """The cause of a stop, or the name of the exception."""
    return outcome.cause if isinstance(outcome, Stopped) else outcome.types[0]


def problems(session):
    return [(problem.cell, problem.line, kind(problem.outcome)) for problem in session.problems]
