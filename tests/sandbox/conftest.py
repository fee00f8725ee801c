import pytest

from autograder.sandbox import Sandbox


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox() as shared:
        yield shared
