"""Finds whether an error arose because the sandbox lacks a library, a file or the network."""

import errno
import re
import sys
from traceback import walk_tb
from types import ModuleType

from autograder.calls import Lack
from autograder.sandbox.protocol.messages import LACK_ATTRIBUTE

_POOL_MODULES = ("multiprocessing.", "concurrent.futures.process.", "joblib.")
_PROCESS_CALL = re.compile(r"fork|forkpty|posix_spawnp?|exec[lv]p?e?")
# The messages of IPython, pandas and NumPy, which set no `filename`.
_MISSING_FILE = re.compile(
    r"""File `['"](.+)['"]` not found\..*|File (.+) does not exist|(.+) not found\."""
)


def lack_of(error: BaseException, scratch: str) -> Lack | None:
    """What was lacking, for the error or one that led to it. Paths are relative to `scratch`."""
    chain = [error]
    for link in chain:
        if lack := getattr(link, LACK_ATTRIBUTE, None) or _own_lack(link):
            return Lack(lack.kind, lack.name.removeprefix(scratch))
        chain += [e for e in (link.__cause__, link.__context__) if e is not None and e not in chain]
    return None


def _own_lack(error: BaseException) -> Lack | None:
    match error:
        case ModuleNotFoundError(name=str(name)):
            package = name.partition(".")[0]
            # A namespace such as `google` has no file, and its parts are installed one by one.
            is_installed = package != name and not _is_namespace(sys.modules.get(package))
            return None if is_installed else Lack("library", package)
        case ImportError(name=str(name)) | AttributeError(obj=ModuleType(__name__=name)):
            return Lack("python") if name.partition(".")[0] in sys.stdlib_module_names else None
        case OSError():
            return _system_lack(error)
    return None


def _is_namespace(module: ModuleType | None) -> bool:
    return hasattr(module, "__path__") and getattr(module, "__file__", None) is None


def _system_lack(error: OSError) -> Lack | None:
    for frame, _ in list(walk_tb(error.__traceback__))[-1:]:  # where it was raised
        module = f"{frame.f_globals.get('__name__')}."
        if module == "socket.":
            return Lack("network")
        is_about_a_file = error.filename and not str(error.filename).startswith("/dev/shm")
        if module == "subprocess." or (module.startswith(_POOL_MODULES) and not is_about_a_file):
            return Lack("process")
        if error.errno == errno.EPERM and any(map(_PROCESS_CALL.fullmatch, frame.f_code.co_names)):
            return Lack("process")
    if isinstance(error, FileNotFoundError) and error.filename is not None:
        return Lack("file", str(error.filename))
    if match := _MISSING_FILE.fullmatch(str(error).partition("\n")[0]):
        return Lack("file", match[match.lastindex or 0])
    return Lack("file") if isinstance(error, FileNotFoundError) else None
