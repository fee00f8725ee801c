"""Run an assignment's Python files without leaving them importable."""

import importlib
import pkgutil
import sys
import threading
from collections.abc import Sequence
from contextlib import chdir, nullcontext
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from autograder.authoring.handouts import FILES

PACKAGE = "kernelgrade_assignment"
_LOCK = threading.Lock()


def import_assignment(folder: Path, roots: Sequence[Path]) -> dict[str, ModuleType]:
    """Import `questions` from `folder`, and return the assignment's own modules by name.

    Its files can import each other, plainly or relatively, and the `solutions` and `assignments`
    packages of the first root that has them. Two assignments may each have a `solutions`, so the
    interpreter is put back as it was. While they run, they can open `files/…` as a student does.
    """
    neighbours = {module.name for module in pkgutil.iter_modules([str(folder)])}
    own = {PACKAGE, "solutions", "assignments"} | (neighbours - sys.stdlib_module_names)

    def take_own_modules() -> dict[str, ModuleType]:
        names = [name for name in sys.modules if name.partition(".")[0] in own]
        return {name: sys.modules.pop(name) for name in names}

    with _LOCK:
        displaced, path, no_bytecode = take_own_modules(), sys.path[:], sys.dont_write_bytecode
        spec = ModuleSpec(PACKAGE, None, is_package=True)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[PACKAGE] = module_from_spec(spec)
        sys.path[:0] = map(str, (folder, *roots))
        # Cached bytecode misses an edit that keeps a file's size within the same second.
        sys.dont_write_bytecode = True
        importlib.invalidate_caches()
        try:
            with chdir(folder) if (folder / FILES).is_dir() else nullcontext():
                importlib.import_module(f"{PACKAGE}.questions")
        finally:
            modules = take_own_modules()
            sys.modules.update(displaced)
            sys.path[:], sys.dont_write_bytecode = path, no_bytecode
    return modules
