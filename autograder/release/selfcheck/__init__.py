"""The `grader` of a student's notebook: it runs the public checks and makes the zip to hand in.

Students get a copy of this package as `selfcheck`, with the modules of `autograder.notebook` that
it imports, so it may import nothing else of ours.
"""

import inspect
from typing import Any

from .checks import Verdict, run_check
from .export import make_zip
from .settings import setting


class Notebook:
    """Stands in for `otter.Notebook`, with the same methods."""

    def check(self, question: str) -> Verdict:
        return run_check(question, _callers_names())

    def check_all(self) -> None:
        names = _callers_names()
        for question in setting("tests"):
            print(run_check(question, names))

    def export(self, nb_path: str | None = None, **options: Any) -> None:
        """Takes the options of Otter's `export`, such as `files=["data.csv"]`."""
        make_zip(nb_path, options)


def _callers_names() -> dict[str, Any]:
    return inspect.stack(0)[2].frame.f_globals
