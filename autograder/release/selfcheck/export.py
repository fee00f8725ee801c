"""Makes the zip to hand in, from the saved notebook that this kernel is running."""

import re
import sys
import time
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from autograder.notebook.cells import Cell, Notebook
from autograder.notebook.definitions import Definitions

from .receipt import receipt
from .settings import SETTINGS, setting, text

_SAVE_SECONDS = 5


class NotExported(Exception):
    """Stops "Run all". IPython shows its message with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def make_zip(chosen: str | None, options: dict[str, Any]) -> None:
    import otter  # slow to import

    saved = _save()
    path, notebook = _this_notebook(chosen, saved)
    files = sorted({*(options.get("files") or ()), *_companions(notebook)})
    stamp = datetime.now().strftime("%Y_%m_%dT%H_%M_%S_%f")
    archive = options.get("export_path") or f"{path.stem}_{stamp}.zip"
    ours = {"force_save": False, "run_tests": False, "display_link": False, "export_path": archive}
    # On Colab, Otter insists on a folder of tests.
    exporter = otter.Notebook(str(path), tests_dir=str(SETTINGS.parent))
    exporter.export(**options | ours | {"files": files})
    if Path(archive).stat().st_size > setting("most_mb") * 1e6:
        raise NotExported(
            text(
                "{file} is larger than the limit of {limit} MB. Clear the outputs, leave out "
                "any data, and submit again.",
                file=archive,
                limit=setting("most_mb"),
            )
        )
    helpers = {name: Path(name).read_bytes() for name in files if name.endswith(".py")}
    print(*receipt(Notebook(notebook.cells, helpers)), sep="\n")
    at = datetime.fromtimestamp(path.stat().st_mtime).strftime("%Y-%m-%d %H:%M:%S")
    contents = ", ".join([str(path), *files])
    print("\n" + text("Hand in {archive}. It holds: {files}.", archive=archive, files=contents))
    if path not in saved:
        print(
            text(
                "The notebook was last saved at {time}. If you have changed it since, save it "
                "and run this cell again.",
                time=at,
            )
        )


def _save() -> set[Path]:
    """Asks JupyterLab to save the open notebook, and returns those that were saved just now."""
    from otter.check.utils import save_notebook

    def times() -> set[tuple[Path, int]]:
        return {(path, path.stat().st_mtime_ns) for path in Path().glob("*.ipynb")}

    before, deadline = times(), time.monotonic() + _SAVE_SECONDS
    save_notebook(
        str(SETTINGS), timeout=0
    )  # Otter would wait on one file, and we do not know which
    while times() == before and time.monotonic() < deadline:
        time.sleep(0.2)
    time.sleep(0.3)  # for the write to end
    return {path for path, _ in times() - before}


def _this_notebook(chosen: str | None, saved: set[Path]) -> tuple[Path, Notebook]:
    """The notebook that holds the answers last run. A kernel does not know its notebook's name."""
    paths = [Path(chosen)] if chosen else sorted(Path().glob("*.ipynb"))
    answers = _answers_run()
    holding = {
        path: notebook
        for path in paths
        if (notebook := _read(path))
        and all(any(answer in cell for cell in notebook.code.values()) for answer in answers)
    }
    holding = {path: holding[path] for path in holding.keys() & saved} or holding
    if not holding:
        raise NotExported(
            text(
                "Nothing was exported: no saved notebook in this folder has the answers that you "
                "have run. Save the notebook here, restart the kernel and run all cells. On "
                "Colab, download the notebook and hand that in."
            )
        )
    if len({notebook.cells for notebook in holding.values()}) > 1:
        raise NotExported(
            text(
                "Nothing was exported: this may be any of {files}. Save it, and put its name in "
                'the call, as in grader.export("{name}", pdf=False).',
                files=", ".join(map(str, holding)),
                name=max(holding, key=lambda path: path.stat().st_mtime),
            )
        )
    return next(iter(holding.items()))


def _answers_run() -> list[str]:
    """The statements that last defined each answer and its helpers in this kernel."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    history = shell.history_manager.input_hist_raw if shell else []
    run = Definitions(dict(enumerate(history)), {})
    names = [name for id in setting("questions") for name in (id, *run.reached_from(id))]
    return [run.last[name].statement.source.strip() for name in names if name in run.last]


def _read(path: Path) -> Notebook | None:
    import nbformat

    try:
        cells = nbformat.read(path, 4).cells  # type: ignore[no-untyped-call]
    except (OSError, ValueError, AttributeError):
        return None
    return Notebook(tuple(Cell(cell.cell_type, cell.source) for cell in cells))


def _companions(notebook: Notebook) -> list[str]:
    """The student's own files that the notebook imports or names: helpers, data and pictures."""
    words = unquote("\n".join(cell.source for cell in notebook.cells))
    imported = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    found, folders = [], [Path()]
    for folder in folders:
        for file in folder.iterdir():
            is_given = file.as_posix() in setting("handed_out")
            if (
                is_given
                or file.name.startswith((".", "__pycache__"))
                or file.suffix in (".ipynb", ".zip")
            ):
                continue
            if file.is_dir():
                folders += [] if (file / "pyvenv.cfg").exists() or file.is_symlink() else [file]
            elif str(file.resolve()) in imported or re.search(
                rf"(?<![\w.-]){re.escape(file.name)}(?!\w)", words
            ):
                found.append(file.as_posix())
    return found
