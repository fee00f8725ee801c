import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from autograder.calls import Returned
from autograder.errors import UserError
from autograder.sandbox import Sandbox, SandboxFault, available_isolation
from autograder.sandbox.host import session
from tests.sandbox.helpers import SHORT, kind, numbered, problems, value

WHERE = "import os\nwhere = os.getpid(), os.getppid(), os.getcwd()\ndef f(): return g()"
GRADER = f"""
from autograder.sandbox import Sandbox
spin = "def spin():\\n    ready()\\n    while True: pass"
try:
    with Sandbox() as sandbox, sandbox.open({{1: {WHERE!r}, 2: spin}}) as session:
        where = session.read("where").value
        session.call("spin", [()], {{"ready": lambda: print(*where, flush=True)}})
except KeyboardInterrupt:
    pass
"""


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def test_closing_leaves_nothing_behind():
    with Sandbox() as sandbox:
        deep = "for _ in range(1200): os.mkdir('a'); os.chdir('a')"
        with sandbox.open(numbered(WHERE, deep)) as closed:
            child, server, scratch = value(closed, "where")
        assert not is_running(child)
        assert list(Path(scratch).parent.glob("[0-9]*")) == []
        forgotten = sandbox.open({1: WHERE})
        child = value(forgotten, "where")[0]
    assert not (is_running(child) or is_running(server) or Path(scratch).parent.exists())
    forgotten.close()


@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_grader_leaves_nothing_behind(signal_number):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", GRADER], process_group=0, **pipes) as grader:
        child, server, scratch = grader.stdout.readline().split()
        os.killpg(grader.pid, signal_number)
        assert grader.stderr.read() == ""
    assert eventually(lambda: not (is_running(child) or is_running(server)))
    assert not Path(scratch).parent.exists()


def test_a_dead_server_is_our_fault_and_is_replaced():
    with Sandbox() as sandbox, sandbox.open({1: WHERE}) as busy, sandbox.open({1: WHERE}) as idle:
        child, server, scratch = value(busy, "where")

        def kill_server():
            os.kill(server, signal.SIGKILL)
            assert eventually(lambda: not is_running(child))

        with pytest.raises(SandboxFault, match="server stopped"):
            busy.call("f", [()], {"g": kill_server})
        assert not Path(scratch).parent.exists()
        assert busy.call("f", [()], {"g": int}) == idle.call("f", [()], {"g": int}) == [Returned(0)]


def test_without_a_fork_server_time_limits_still_hold(monkeypatch):
    monkeypatch.setattr(session, "_FORKS", False)
    cells = numbered(WHERE, "os._exit(1)", "def g():\n    while True: pass")
    with Sandbox() as sandbox, sandbox.open(cells, limits=SHORT) as opened:
        child, _, scratch = value(opened, "where")
        assert problems(opened) == [(2, 1, "exit")]
        assert kind(opened.call("f", [()])[0]) == "time"
    assert not (is_running(child) or Path(scratch).exists())


def test_the_environment_can_weaken_the_isolation(monkeypatch):
    monkeypatch.setenv("KERNELGRADE_ISOLATION", "user")
    assert available_isolation() == ("user" if os.geteuid() == 0 else "none")
    monkeypatch.setenv("KERNELGRADE_ISOLATION", "none")
    assert available_isolation() == "none"
    monkeypatch.setenv("KERNELGRADE_ISOLATION", "off")
    with pytest.raises(UserError, match="landlock, user or none"):
        available_isolation()


def test_the_grader_imports_no_heavy_library():
    check = (
        "import sys, autograder.sandbox\n"
        "assert not {'scipy', 'pandas', 'libcst', 'IPython', 'matplotlib'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_one_notebooks_libraries_are_not_loaded_for_those_without_any(sandbox):
    has_scipy = "import sys\nhas_it = 'sci' 'py' in sys.modules"
    for first, expected in ("", False), ("import scipy", True), ("", False):
        with sandbox.open(numbered(first, has_scipy)) as opened:
            assert value(opened, "has_it") is expected
