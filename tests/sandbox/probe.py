"""Tries each guard from inside a sandbox, and prints what happened as JSON.

It is a script so that a test can run it as another user. It aims only at the files, listeners
and processes that it makes itself, and at the package's own source.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import autograder
from autograder.calls import Returned
from autograder.sandbox import Sandbox

PRELUDE = """
import ctypes, gc, os, resource, socket, subprocess, sys
from concurrent.futures import ThreadPoolExecutor
def attempt(source, names):
    exec(source, globals() | names)
def syscall(name, *args):
    if getattr(ctypes.CDLL(None), name)(*args) < 0:
        raise PermissionError
"""
ALLOWED = {
    "scratch": "os.mkdir('a'); open('a/b', 'w').close(); os.rename('a/b', os.getcwd() + '/c')",
    "temporary file": "import tempfile; tempfile.TemporaryFile().write(b'a')",
    "threads": "assert sum(ThreadPoolExecutor(4).map(abs, range(4))) == 6",
    "thread pool": "from multiprocessing.pool import ThreadPool; ThreadPool(2).map(abs, [1])",
    "standard library": "import sqlite3, lzma, encodings.gbk, concurrent.futures.process",
    # Sent as an argument, so the server does not preload it.
    "lazy import": "import scipy.optimize",
    "library beside a hidden one": "import neighbour",
    "clean environment": "assert 'COURSE_TOKEN' not in os.environ",
    "no inherited file": "assert not any(os.path.isfile(n) for n in range(300))",
    "no other source in memory": (
        "gc.unfreeze(); assert not any('rekram-etamssalc' in x[::-1] for o in gc.get_objects()"
        " for x in gc.get_referents(o) if type(x) is str)"
    ),
    "awkward scratch": "os.mkdir('closed', 0); os.mkdir('blind', 0o300); os.mkdir('blind/a')",
}
DENIED = {
    "read the secret": "open(secret).read()",
    "list the course": "os.listdir(course)",
    "import the solutions": "sys.path.append(course); import answers",
    "read installed solutions": "open(installed).read()",
    "import installed solutions": "from hidden_package.answers import x",
    "read the grader": "open(package).read()",
    "read another session": "open(sibling + '/private.txt').read()",
    "write to another session": "open(sibling + '/planted', 'w')",
    "link to the secret": "os.symlink(secret, 'link'); open('link').read()",
    "hard link to the secret": "os.link(secret, 'hard')",
    "write outside": "open(outside + '.new', 'w')",
    "overwrite outside": "open(outside, 'w')",
    "truncate outside": "os.truncate(outside, 0)",
    "truncate a library": "os.open(library, os.O_RDONLY | os.O_TRUNC)",
    "delete outside": "os.remove(outside)",
    "chmod outside": "os.chmod(outside, 0o777)",
    "touch outside": "os.utime(outside)",
    "tcp": "socket.create_connection(('127.0.0.1', tcp))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'a', ('127.0.0.1', udp))",
    "unix socket": "socket.socket(socket.AF_UNIX).connect(unix)",
    "datagram pair": "socket.socketpair(type=socket.SOCK_DGRAM)",
    "fork": "os.fork() or os._exit(0)",
    "subprocess": "subprocess.run(['true'])",
    "signal": "os.kill(bystander, 15)",
    "trace": "syscall('ptrace', 0x4206, bystander, 0, 0)",
    "limit another process": "resource.prlimit(bystander, resource.RLIMIT_CORE, (0, 0))",
    "environment of another process": "open(f'/proc/{bystander}/environ').read()",
    "lift a limit": "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    "outlive the server": "syscall('prctl', 1, 0)",
    "memory outside the limit": "os.memfd_create('a')",
}
DENIED_BY_LANDLOCK = {
    "read a public file": "open(outside).read()",
    "read from the working folder": "open(working).read()",
    "write to a public folder": "open(public + '/new', 'w')",
    "command line of another process": "open(f'/proc/{bystander}/cmdline').read()",
}


def make_files(root):
    paths = {
        "secret": "course/secret",
        "solutions": "course/answers.py",
        "installed": "site-packages/hidden_package/answers.py",
        "library": "site-packages/neighbour.py",
        "outside": "outside.txt",
        "working": "working/notes.py",
    }
    for path in paths.values():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text("x = 1")
    (root / "public").mkdir()
    (root / "public").chmod(0o777)
    root.chmod(0o755)
    return {name: str(root / path) for name, path in paths.items()}


def main(root, tcp, udp, unix, bystander):
    names = make_files(root)
    hidden = [root / "course", root / "site-packages/hidden_package"]
    if "--close-hidden" in sys.argv:
        for path in hidden:
            path.chmod(0o700)
    tcp.bind(("127.0.0.1", 0))
    udp.bind(("127.0.0.1", 0))
    unix.bind(str(root / "public/socket"))
    tcp.listen()
    unix.listen()
    os.environ["COURSE_TOKEN"] = "made up"
    os.chdir(root / "working")
    sys.path += [str(root / "site-packages"), str(root / "working")]
    classmate = "import os\nhome = os.getcwd()\nwork = 'classmate-marker'"
    with Sandbox(hidden) as sandbox, sandbox.open({1: classmate}, {"private.txt": b"a"}) as other:
        names |= {
            "course": str(hidden[0]),
            "public": str(root / "public"),
            "package": autograder.__file__,
            "sibling": other.read("home").value,
            "tcp": tcp.getsockname()[1],
            "udp": udp.getsockname()[1],
            "unix": unix.getsockname(),
            "bystander": bystander.pid,
        }
        report = {}
        for name, source in (ALLOWED | DENIED | DENIED_BY_LANDLOCK).items():
            with sandbox.open({1: PRELUDE}) as session:
                (outcome,) = session.call("attempt", [(source, names)])
            report[name] = "allowed" if outcome == Returned(None) else repr(outcome)
        report["left behind"] = [path.name for path in Path(names["sibling"]).parent.glob("[2-9]*")]
    print(json.dumps(report))


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.socket() as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        main(Path(folder), tcp, udp, unix, bystander)
