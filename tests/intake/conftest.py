import pytest

from autograder.intake import read_upload
from tests.intake.making import IDS, write


@pytest.fixture
def submit(tmp_path_factory):
    """Reads these files as one student's upload."""

    def read(files, **options):
        return read_upload(write(tmp_path_factory.mktemp("upload"), files), IDS, "s1", **options)

    return read
