"""Which confinement this machine offers, and what a confined process needs to see."""

import ctypes
import os
import sys
import sysconfig
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from autograder.errors import UserError

Isolation = Literal["landlock", "user", "none"]
PACKAGE = Path(__file__).resolve().parents[1]


class SandboxFault(Exception):
    """The sandbox itself failed. It says nothing about the student's work."""


def available_isolation() -> Isolation:
    """The strongest isolation on offer, or the weaker one that KERNELGRADE_ISOLATION names."""
    wanted = os.environ.get("KERNELGRADE_ISOLATION") or "landlock"
    if wanted not in ("landlock", "user", "none"):
        raise UserError(f"KERNELGRADE_ISOLATION is {wanted!r}: set it to landlock, user or none.")
    if sys.platform != "linux" or wanted == "none":
        return "none"
    if wanted == "landlock" and _has_landlock() and has_seccomp():
        return "landlock"
    return "user" if os.geteuid() == 0 else "none"


@cache
def _has_landlock() -> bool:
    import py_landlock  # installed on Linux only

    try:
        py_landlock.get_abi_version()
    except py_landlock.LandlockError:
        return False
    return True


def has_seccomp() -> bool:
    try:
        ctypes.CDLL("libseccomp.so.2")
    except OSError:
        return False
    return Path("/proc/self/status").read_bytes().count(b"\nSeccomp:") == 1


def library_folders() -> list[str]:
    """The entries of `sys.path` that hold installed packages.

    The rest (the working folder, a checkout, most of PYTHONPATH) may hold course material.
    """
    numpy_home = Path(np.__file__).resolve().parents[1]
    standard = Path(sysconfig.get_path("stdlib")).resolve()
    folders = dict.fromkeys(Path(entry).resolve() for entry in sys.path)
    return [
        str(folder)
        for folder in folders
        if folder.is_dir()
        and (
            folder.name in ("site-packages", "dist-packages", "lib-dynload", "DLLs")
            or folder in (numpy_home, standard)
        )
    ]
