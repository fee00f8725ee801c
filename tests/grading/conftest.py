import pytest

from autograder.authoring.loading import load_assignment
from autograder.demo.students import Students
from autograder.grading.grader import Grader
from autograder.notebook.cells import Cell, Notebook
from autograder.sandbox import Limits, Sandbox


@pytest.fixture(scope="session")
def hw1():
    return load_assignment("hw1")


@pytest.fixture(scope="session")
def right(hw1):
    """A right answer to each question, none of which calls another."""
    samples = Students(hw1).samples
    answers = {name: samples[name]["right"][0] for name in hw1.question_ids}
    return answers | {"predict": samples["predict"]["right"][1]}


@pytest.fixture(scope="package")
def grader(hw1):
    with Sandbox(hw1.secret_paths) as sandbox:
        yield Grader(hw1, sandbox, Limits(seconds=1))


@pytest.fixture
def grade(grader):
    """Grades cells: a string is a code cell."""

    def run(*cells, seed=b"seed", files=None, **options):
        cells = tuple(Cell("code", c) if isinstance(c, str) else c for c in cells)
        return grader.grade(Notebook(cells, files or {}), seed, **options)

    return run
