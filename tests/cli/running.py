"""Running the real command in a process of its own or, which is faster, in this one."""

import json
import subprocess
import sys

from autograder.cli import run

COMMAND = [sys.executable, "-m", "autograder"]


def in_process(*arguments):
    """The exit code."""
    return run(list(map(str, arguments)))


def kernelgrade(*arguments, cwd, code=0):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], cwd=cwd, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == code, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    assert "\x1b" not in done.stdout + done.stderr
    return done


def exported(assignment, cwd, course="course"):
    done = kernelgrade("export", assignment, "--course", course, "--format", "json", cwd=cwd)
    return {grade["student"]: grade for grade in json.loads(done.stdout)}


def write_notebook(path, *sources):
    cells = [{"cell_type": "code", "source": source} for source in sources]
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"cells": cells, "nbformat": 4}))
