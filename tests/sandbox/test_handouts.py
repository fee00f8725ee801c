import os

import pytest

from autograder.sandbox import Limits, Sandbox, available_isolation
from autograder.sandbox.host import session as sessions
from tests.sandbox.helpers import numbered, problems, value

CELLS = numbered(
    "import os\nnames = os.listdir('files')\nsize = len(open('files/a/big').read())",
    "open('files/a/big', 'w')",
    "open('files/new', 'w')",
    "os.remove('files/a/big')",
)


@pytest.mark.parametrize("mode", ["landlock", "user", "none"])
def test_handouts_are_read_only_and_outside_the_limits(mode, tmp_path, monkeypatch):
    monkeypatch.setenv("KERNELGRADE_ISOLATION", mode)
    if available_isolation() != mode:
        pytest.skip(f"this machine does not offer {mode}")
    big = tmp_path / "big"
    big.write_text("x" * 3_000_000)
    before = big.stat()
    own_copy = {"files/a/big": b"mine", "files/other": b""}
    with Sandbox([tmp_path], handouts={"a/big": big}) as sandbox:
        for _ in range(2):
            with sandbox.open(CELLS, own_copy, Limits(scratch_mb=1, file_mb=1)) as session:
                assert (value(session, "names"), value(session, "size")) == (["a"], 3_000_000)
                assert problems(session) == [(cell, 1, "PermissionError") for cell in (2, 3, 4)]
    assert big.stat()[:7] == before[:7]  # its mode, links, owner and size


def test_handouts_reach_a_guest_that_is_not_forked(tmp_path, monkeypatch):
    monkeypatch.setattr(sessions, "_FORKS", False)
    (tmp_path / "a").write_text("ours")
    cells = numbered("import os\ntext = open('files/a').read()\nplace = os.path.realpath('files')")
    with Sandbox(handouts={"a": tmp_path / "a"}) as sandbox, sandbox.open(cells) as session:
        assert value(session, "text") == "ours"
        place = value(session, "place")
    assert not os.path.lexists(place)
