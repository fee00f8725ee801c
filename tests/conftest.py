import os

import pytest

# Before NumPy loads: the matrices are small, and the tests already run one on each core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture
def scaffold(tmp_path):
    """The assignment that `kernelgrade new` makes."""
    from autograder.authoring.new import new_assignment

    new_assignment(tmp_path / "stats")
    return tmp_path / "stats"


@pytest.fixture
def course(tmp_path):
    """A new, empty course."""
    from autograder.gradebook import Course

    with Course.open(tmp_path / "course") as opened:
        yield opened


@pytest.fixture
def submit(tmp_path_factory):
    """Reads these files as one student's upload."""
    from autograder.lms.submissions import read_upload
    from tests.lms.making import IDS, write

    def read(files, **options):
        return read_upload(write(tmp_path_factory.mktemp("upload"), files), IDS, "s1", **options)

    return read
