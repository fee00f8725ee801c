import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

from autograder.calls import Returned
from autograder.sandbox import Sandbox, available_isolation
from autograder.sandbox.isolation import PACKAGE
from tests.sandbox import probe
from tests.sandbox.helpers import needs_confinement, numbered, value

NOBODY = {"user": 65534, "group": 65534, "extra_groups": []}
WITHOUT_MOUNTS = ["setpriv", "--bounding-set=-sys_admin", "--inh-caps=-sys_admin"]
SETTINGS = ["root", "ordinary user", "root without Landlock", "root in a container"]
IS_ROOT = os.geteuid() == 0


def python_for_nobody():
    """An interpreter of this version that another user can run: ours may be in root's home."""
    for python in (sys.executable, "/usr/bin/python{}.{}".format(*sys.version_info)):
        try:
            if subprocess.run([python, "-c", ""], cwd="/", **NOBODY).returncode == 0:
                return python
        except OSError:
            continue
    pytest.skip("no Python here can be run by another user")


def install_into(folder):
    """Lays out the package as an installed wheel, beside its libraries, for any user to read."""
    shutil.copytree(PACKAGE, folder / PACKAGE.name)
    patterns = ("numpy*", "scipy*", "py_landlock", "pyseccomp.py")
    libraries = [path for name in patterns for path in Path(np.__file__).parents[1].glob(name)]
    if subprocess.run(["cp", "-Rl", *libraries, folder], capture_output=True).returncode:
        subprocess.run(["cp", "-R", "--remove-destination", *libraries, folder], check=True)


def run_probe(command, isolation, *arguments, package_mode=0o755, **user):
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        installed = Path(folder, "site-packages")
        install_into(installed)
        (installed / PACKAGE.name).chmod(package_mode)
        Path(folder).chmod(0o755)
        return subprocess.run(
            [*command, "-S", shutil.copy(probe.__file__, folder), *arguments],
            env={"PYTHONPATH": str(installed), "KERNELGRADE_ISOLATION": isolation},
            cwd=folder,
            capture_output=True,
            text=True,
            **user,
        )


def require_mounts():
    if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("needs the right to mount")


def require_container():
    if not IS_ROOT or not shutil.which("setpriv"):
        pytest.skip("needs root and setpriv")


def report(setting):
    command = [sys.executable]
    if setting in SETTINGS[:2] and available_isolation() != "landlock":
        pytest.skip("needs Landlock")
    if setting.startswith("root") and not IS_ROOT:
        pytest.skip("needs root")
    if setting == "root in a container":
        require_container()
        run = run_probe([*WITHOUT_MOUNTS, *command], "user", "--close-hidden", package_mode=0o700)
    elif setting == "root without Landlock":
        require_mounts()
        run = run_probe(command, "user")
    elif setting == "ordinary user" and IS_ROOT:
        run = run_probe([python_for_nobody()], "landlock", **NOBODY)
    else:
        run = run_probe(command, "landlock")
    assert (run.returncode, run.stderr) == (0, "")
    return json.loads(run.stdout)


@pytest.mark.parametrize("setting", SETTINGS)
def test_guards_hold_and_honest_work_is_allowed(setting):
    found = report(setting)
    denied = probe.DENIED | (probe.DENIED_BY_LANDLOCK if setting in SETTINGS[:2] else {})
    refusals = ("'PermissionError'", "'ImportError'", "not allowed to raise")
    assert {name: found[name] for name in probe.ALLOWED if found[name] != "allowed"} == {}
    assert {n: found[n] for n in denied if not any(word in found[n] for word in refusals)} == {}
    assert found["left behind"] == []


def test_readable_course_material_is_a_fault_that_names_the_remedy():
    require_container()
    run = run_probe([*WITHOUT_MOUNTS, sys.executable], "user")
    last_line = run.stderr.splitlines()[-1]
    assert "SandboxFault" in last_line
    assert "chmod o-rwx" in last_line
    assert "/course " in last_line


@needs_confinement
@pytest.mark.parametrize("isolation", ["landlock", "user"] if IS_ROOT else ["landlock"])
def test_a_hidden_checkout_leaves_only_its_libraries_readable(monkeypatch, tmp_path, isolation):
    libraries = tmp_path / ".venv/lib/site-packages"
    (libraries / PACKAGE.name).mkdir(parents=True)
    (libraries / "library.py").write_text("x = 1")
    (tmp_path / "solutions.py").write_text("x = 2")
    if isolation == "user" or available_isolation() == "user":
        require_mounts()
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path), str(libraries)])
    monkeypatch.setenv("KERNELGRADE_ISOLATION", isolation)
    source = "import library\nx = library.x\nopen(library.__file__[:-10] + '../../../solutions.py')"
    with Sandbox([tmp_path]) as sandbox, sandbox.open({1: source}) as session:
        assert value(session, "x") == 1
        assert "OSError" in session.problems[0].outcome.types


def test_scipy_and_scikit_learn_work():
    source = """
        import scipy.integrate, scipy.optimize
        from sklearn.kernel_ridge import KernelRidge
        from sklearn.metrics import pairwise_kernels
        from sklearn.cluster import KMeans
        KernelRidge().fit([[0], [1]], [0, 1]), KMeans(1).fit([[0], [1]])
        x = scipy.optimize.brentq(lambda t: t - pairwise_kernels([[1], [2]], n_jobs=2)[0, 1], 0, 4)
        """
    with Sandbox() as sandbox, sandbox.open(numbered(source)) as session:
        assert session.problems == []
        assert session.read("x") == Returned(2)
