import os
import subprocess
import time
from dataclasses import replace

import numpy as np
import pytest

from autograder.calls import Returned, Undefined
from autograder.sandbox import Limits
from autograder.sandbox.host.channel import Channel
from autograder.sandbox.protocol.messages import CHANNEL
from tests.sandbox.helpers import SHORT, kind, needs_confinement, numbered, problems, value

PRELUDE = """\
import ctypes, os, signal, sys, threading, time, numpy as np
hoard = []
def spin():
    while True: pass
def stubborn():
    while True:
        try: spin()
        except: pass
def forgiving():
    try: spin()
    except: pass
def recurse(): recurse()
def fill():
    while True: hoard.append(np.empty(10**5))
def flood(count, size):
    for i in range(count): open(str(i), "wb").write(bytes(size))
def crowd():
    for _ in range(6): threading.Thread(target=time.sleep, args=[9]).start()
def healthy(): return np.ones(10**6).sum()
"""
TIGHT = replace(SHORT, file_mb=1, scratch_mb=2, files=20, threads=4)
ACCIDENTS = [
    ("spin()", "time"),
    ("time.sleep(99)", "time"),
    ("stubborn()", "time"),
    ("forgiving()", "time"),
    ("signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals()); spin()", "time"),
    ("os.kill(os.getpid(), signal.SIGSTOP)", "time"),
    ("ctypes.string_at(0)", "crash"),
    ("os.abort()", "crash"),
    ("os._exit(0)", "exit"),
    ("sys.exit()", "exit"),
    ("exit()", "exit"),
    ("input('n?')", "input"),
    ("sys.stdin.read()", "input"),
    ("[print('x' * 10**6) for _ in range(200)]", "output"),
    ("np.ones((10**5, 10**5))", "memory"),
    ("fill()", "memory"),
    ("recurse()", "RecursionError"),
    ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    ("flood(1, 2**21)", "OSError"),
]
HOARDS = [("crowd()", "memory"), ("flood(30, 1)", "output"), ("flood(5, 10**6)", "output")]


@pytest.mark.parametrize(("accident", "expected"), ACCIDENTS + HOARDS)
def test_an_accident_in_a_cell_costs_only_its_statement(sandbox, accident, expected):
    cells = numbered(PRELUDE, f"before = 1\nif True: {accident}", "after = healthy()")
    with sandbox.open(cells, limits=TIGHT) as session:
        assert problems(session) == [(2, 2, expected)]
        assert (value(session, "before"), value(session, "after")) == (1, 10**6)


@pytest.mark.parametrize(("accident", "expected"), ACCIDENTS)
def test_an_accident_in_a_call_costs_only_its_question(sandbox, accident, expected):
    cells = numbered(PRELUDE, f"def f(bad):\n    if bad: {accident}\n    return 1")
    with sandbox.open(cells, limits=TIGHT) as session:
        first, second = session.call("f", [(False,), (True,)])
        assert (first, kind(second)) == (Returned(1), expected)
        assert session.call("healthy", [()]) == [Returned(10**6)]


@pytest.mark.parametrize(("hoard", "expected"), HOARDS)
def test_what_one_question_hoards_is_not_held_against_the_next(sandbox, hoard, expected):
    cells = numbered(PRELUDE, f"def f(seconds): {hoard}; time.sleep(seconds)")
    with sandbox.open(cells, limits=replace(TIGHT, seconds=5)) as session:
        assert kind(session.call("f", [(9,)])[0]) == expected
        session.call("f", [(0,)])
        assert session.call("healthy", [()]) == [Returned(10**6)]


def test_a_stop_names_its_line_and_ends_the_batch(sandbox):
    with sandbox.open(numbered(PRELUDE), limits=SHORT) as session:
        first, second = session.call("spin", [(), ()])
    assert first == second
    assert first.traceback.endswith("line 4, in spin\n    while True: pass")


def test_the_rest_of_a_stopped_cell_still_runs(sandbox):
    cells = numbered(PRELUDE, "spin()\na = 1\nos._exit(1)\nb = a + 1")
    with sandbox.open(cells, limits=SHORT) as session:
        assert problems(session) == [(2, 1, "time"), (2, 3, "exit")]
        assert value(session, "b") == 2


def test_definitions_outlast_the_notebooks_time(sandbox):
    cells = numbered(PRELUDE, *["spin()"] * 50, "late = abs(1)\ndef answer(): return 1")
    with sandbox.open(cells, limits=replace(SHORT, notebook_seconds=0.5)) as session:
        assert 0 < len(session.problems) < 5
        assert (session.read("late"), session.call("answer", [()])) == (Undefined(), [Returned(1)])


def test_a_notebook_that_never_stops_stalling_is_given_up(sandbox):
    cells = numbered(PRELUDE, *["class Stall: spin()"] * 50)
    with sandbox.open(cells, limits=replace(SHORT, notebook_seconds=0.2)) as session:
        assert kind(session.read("hoard")) == "time"


def test_debugging_output_costs_nothing(sandbox):
    source = """
        import contextlib, io
        def f(x):
            for i in range(40_000): print('x' * 99, x)
            with contextlib.redirect_stdout(io.StringIO()) as kept: print(x[:2])
            return kept.getvalue()
        """
    with sandbox.open(numbered(source)) as session:
        assert session.call("f", [(np.ones(200),)]) == [Returned("[1. 1.]\n")]


@needs_confinement
@pytest.mark.parametrize(
    "vandalism",
    [
        "np.asarray = np.array = np.ndarray = np.dtype = None",
        "import json; json.dumps = json.loads = json.JSONEncoder.encode = None",
        "import builtins; builtins.len = builtins.isinstance = builtins.type = None",
        "for n in range(1000):\n        try: os.close(n)\n        except OSError: pass",
        "sys.stdout.close()",
        "sys.stdout = sys.stderr = None",
        "np.seterr(all='raise')",
    ],
)
def test_replies_survive_what_a_question_did(sandbox, vandalism):
    cells = numbered(
        PRELUDE, f"def f():\n    {vandalism}", "def g(x):\n    print(x.size)\n    return x"
    )
    with sandbox.open(cells) as session:
        assert session.call("f", [()]) == [Returned(None)]
        assert session.call("g", [(np.ones(2),)])[0].value.tolist() == [1, 1]


@pytest.mark.parametrize(
    "forged",
    [
        b"[]",
        b"{}",
        b"[" * 10_000,
        b'["done"]',
        b'["fault","x"]',
        b'["returned",1,[5]]',
        b'["raised",[1],2,3,[],null]',
        b'["raised",["E"],"","",[],{"kind":"luck","name":""}]',
        b'["kept",[1]]',
        b'["stopped","boredom",""]',
        b'["ask",0,["tuple",["tuple",["formula","1"]],["dict"]]]',
    ],
    ids=lambda forged: forged[:20].decode(),
)
def test_a_forged_reply_is_a_crash_and_never_a_fault(sandbox, forged):
    source = f"""
        import os, struct
        def f(): os.write({CHANNEL}, struct.pack("<QQ", {len(forged)}, 0) + {forged!r})
        """
    with sandbox.open(numbered(source)) as session:
        assert kind(session.call("f", [()])[0]) == "crash"
        assert session.read("absent") == Undefined()


def test_a_cell_cannot_claim_more_cells_than_there_are(sandbox):
    forged = b'["next_cell"]'
    cell = f"import os, struct\nos.write({CHANNEL}, struct.pack('<QQ', 13, 0) + {forged!r})"
    with sandbox.open(numbered("before = 1", cell)) as session:
        assert (problems(session), value(session, "before")) == ([(2, 2, "crash")], 1)


def test_cells_that_share_a_request_each_have_their_own_time_and_output(sandbox):
    cells = numbered("import time", *["print('.' * 600_000)"] * 40, *["time.sleep(0.1)"] * 8)
    with sandbox.open(cells, limits=Limits(seconds=0.4, output_mb=1)) as session:
        assert problems(session) == []


@pytest.mark.parametrize(("hoard", "expected"), HOARDS)
def test_a_host_that_falls_behind_blames_the_right_cell(sandbox, monkeypatch, hoard, expected):
    send = Channel.send
    monkeypatch.setattr(Channel, "send", lambda *args: (send(*args), time.sleep(0.1)))
    cells = numbered(
        PRELUDE, "time.sleep(0.02)", "before = 1", "n = 2", f"{hoard}, time.sleep(0.3)"
    )
    with sandbox.open(cells, limits=replace(TIGHT, seconds=5, notebook_seconds=60)) as session:
        assert (problems(session), value(session, "before")) == ([(5, 1, expected)], 1)


def test_waiting_for_a_core_is_not_counted(sandbox):
    source = """
        import time
        def work():
            end = time.process_time() + 0.12
            while time.process_time() < end: pass
        """
    core = {min(os.sched_getaffinity(0))}
    rivals = [
        subprocess.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True)
        for _ in range(6)
    ]
    try:
        with sandbox.open(
            numbered(source, "import os\npid = os.getpid()"), limits=SHORT
        ) as session:
            for pid in (value(session, "pid"), *(rival.pid for rival in rivals)):
                os.sched_setaffinity(pid, core)
            assert session.call("work", [()]) == [Returned(None)]
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()


@pytest.mark.parametrize("bad", [0, -1, float("nan"), float("inf")])
def test_a_limit_must_be_a_positive_number(bad):
    with pytest.raises(ValueError, match="seconds must be a positive number"):
        Limits(seconds=bad)
