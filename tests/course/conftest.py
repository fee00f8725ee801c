import pytest

from autograder.course import Course


@pytest.fixture
def course(tmp_path):
    with Course.open(tmp_path / "course") as opened:
        yield opened
