"""Runs that are interrupted, doubled or spread over a cluster give the grades of a plain one."""

import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import pytest
from distributed import Client, LocalCluster

from autograder.authoring.loading import load_assignment
from autograder.demo.students import Students
from tests.cli.running import COMMAND, exported, kernelgrade, write_notebook

pytestmark = pytest.mark.slow

SIZE = 24


@pytest.fixture(scope="module")
def plain_run(tmp_path_factory):
    """A folder with a class, and the grades that an undisturbed run gives it."""
    folder = tmp_path_factory.mktemp("runs")
    (folder / "class").mkdir()
    students, rng = Students(load_assignment("hw1")), random.Random(0)
    for number in range(SIZE):
        notebook = students.notebook(students.answers(rng, 0.25))
        (folder / f"class/student-{number:02}.ipynb").write_bytes(notebook)
    kernelgrade("grade", "hw1", "class", cwd=folder)
    return folder, exported("hw1", folder)


@pytest.fixture
def start(plain_run, tmp_path):
    """Starts `grade` on a new course that has the same secret."""
    folder, _ = plain_run
    (tmp_path / "course").mkdir()
    shutil.copy(folder / "course/secret", tmp_path / "course")
    started = []

    def start_run(*options):
        command = [*COMMAND, "grade", "hw1", folder / "class", *options]
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        started.append(subprocess.Popen(command, cwd=tmp_path, **output))
        return started[-1]

    yield start_run
    for process in started:
        process.kill()
        process.communicate()


def saved(folder):
    address = f"file:{folder}/course/gradebook.sqlite?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
        return database.execute("SELECT count(*) FROM results").fetchone()[0]
    return 0


def wait_for_a_result(process, folder):
    while not saved(folder):
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.01)


def finish(process):
    output = process.communicate(timeout=120)[0]
    assert process.returncode == 0, output
    return output


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_with_nothing_lost_or_doubled(plain_run, start, tmp_path, stop):
    first = start("--jobs", "2")
    wait_for_a_result(first, tmp_path)
    first.send_signal(stop)
    # The pipe closes only when every worker has gone too.
    assert "Traceback" not in first.communicate(timeout=60)[0]
    kept = saved(tmp_path)
    assert 0 < kept < SIZE
    resumed = finish(start("--jobs", "1"))
    assert f"Graded {SIZE - kept} of {SIZE}" in resumed
    assert "moved" not in resumed
    assert exported("hw1", tmp_path) == plain_run[1]


def test_two_runs_at_once(plain_run, start, tmp_path):
    for run in [start("--jobs", "1"), start("--jobs", "1")]:
        finish(run)
    assert exported("hw1", tmp_path) == plain_run[1]


def test_a_cluster_gives_the_same_grades_though_a_worker_is_killed(plain_run, start, tmp_path):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, **options) as cluster, Client(cluster) as client:
        worker = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        worker += ["--nthreads=1", "--no-nanny", "--no-dashboard", "--host=127.0.0.1"]
        worker += ["--dashboard-address=127.0.0.1:0", f"--local-directory={tmp_path}"]
        workers = [subprocess.Popen(worker, cwd="/", stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            client.wait_for_workers(2, timeout=60)
            run = start("--scheduler", cluster.scheduler_address)
            wait_for_a_result(run, tmp_path)
            workers[0].kill()
            assert saved(tmp_path) < SIZE
            finish(run)
            assert exported("hw1", tmp_path) == plain_run[1]

            secret = tmp_path / "course/secret"
            write_notebook(tmp_path / "prying.ipynb", f"gram = open({str(secret)!r}, 'rb').read()")
            address = cluster.scheduler_address
            kernelgrade("grade", "hw1", "prying.ipynb", "--scheduler", address, cwd=tmp_path)
            assert "PermissionError" in exported("hw1", tmp_path)["prying"]["notes"][0]
        finally:
            for process in workers:
                process.kill()
                process.wait()


def test_without_a_sandbox_grading_needs_a_flag(tmp_path, monkeypatch):
    monkeypatch.setenv("KERNELGRADE_ISOLATION", "none")
    write_notebook(tmp_path / "s001.ipynb", "def rkhs_norm_squared(K, a): return a @ K @ a")
    refusal = kernelgrade("grade", "hw1", "s001.ipynb", cwd=tmp_path, code=1)
    assert "--allow-unsandboxed" in refusal.stderr
    done = kernelgrade("grade", "hw1", "s001.ipynb", "--allow-unsandboxed", cwd=tmp_path)
    assert "not sandboxed" in done.stderr
    assert exported("hw1", tmp_path)["s001"]["score"] == 5
