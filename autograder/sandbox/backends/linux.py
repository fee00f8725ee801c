"""The system calls that Python does not wrap."""

import ctypes
import os
from pathlib import Path

SET_PARENT_DEATH_SIGNAL = 1
SET_SECCOMP = 22
SET_NO_NEW_PRIVILEGES = 38
_CAPABILITY_VERSION = 0x20080522
READ_ANY_FILE = 0b100  # CAP_DAC_READ_SEARCH
_USE_ANY_FILE = 0b110  # that, and CAP_DAC_OVERRIDE
_NEW_MOUNT_NAMESPACE = 0x20000
_READ_ONLY, _BIND, _RECURSIVE, _PRIVATE = 0x1, 0x1000, 0x4000, 0x40000

_libc = ctypes.CDLL(None, use_errno=True)
_libc.prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]
_libc.mount.argtypes = [*[ctypes.c_char_p] * 3, ctypes.c_ulong, ctypes.c_char_p]
_CapabilityHeader = ctypes.c_uint32 * 2
_CapabilitySets = ctypes.c_uint32 * 6  # effective, permitted and inheritable; low words, then high


def _check(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def prctl(option: int, first: int, second: int = 0) -> None:
    _check(_libc.prctl(option, first, second, 0, 0))


def drop_capabilities(keep: int = _USE_ANY_FILE) -> None:
    """Root keeps only its right to files, which Landlock bounds: libraries may be in any home."""
    header, held = _CapabilityHeader(_CAPABILITY_VERSION, 0), _CapabilitySets()
    _check(_libc.capget(header, held))
    kept = held[0] & keep
    _check(_libc.capset(header, _CapabilitySets(kept, kept)))


def make_mounts_private() -> None:
    """From here on, what this process mounts is seen only by itself and its children."""
    _check(_libc.unshare(_NEW_MOUNT_NAMESPACE))
    _check(_libc.mount(None, b"/", None, _RECURSIVE | _PRIVATE, None))


def cover(path: Path, closed_file: Path) -> None:
    """Mounts over the path something that only root can open."""
    if path.is_dir():
        _check(_libc.mount(b"none", bytes(path), b"tmpfs", _READ_ONLY, b"mode=000"))
    else:
        _check(_libc.mount(bytes(closed_file), bytes(path), None, _BIND, None))
