"""The student's template: what `otter assign` makes of a master notebook, in any language.

`python -m autograder.release.template assignments student_templates` writes them all.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from autograder.authoring.dropping import CellJson
from autograder.authoring.master import copy_folder, read_master
from autograder.errors import UserError
from autograder.notebook.cells import PLACEHOLDER, PLACEHOLDERS
from autograder.text import LANGUAGES


def build_template(
    master: Path, lang: str = "en", appendix: Sequence[CellJson] = ()
) -> dict[str, bytes]:
    """The notebook and any files that the master hands out with it, by relative path."""
    notebook = read_master(master, lang, appendix)
    with tempfile.TemporaryDirectory() as scratch:
        source = copy_folder(master, Path(scratch, "source"))
        (source / master.name).write_text(json.dumps(notebook), encoding="utf-8")
        # Otter changes directory and leaves temporary files behind, so it gets its own process.
        command = ["otter", "assign", "--no-run-tests", "--no-pdfs", f"source/{master.name}", "out"]
        otter = subprocess.run(
            [sys.executable, "-X", "utf8", "-m", *command],
            cwd=scratch,
            env=os.environ | {"TMPDIR": scratch},
            capture_output=True,
            encoding="utf-8",
        )
        if otter.returncode:
            reason = otter.stderr.strip().rpartition("\n")[2]
            raise UserError(f"Otter cannot make a template from {master}: {reason}")
        if Path(scratch, "out", "student", "data").exists():
            raise UserError(f"{master} hands out data/, which is private. Move that to files/.")
        files = read_files(Path(scratch, "out", "student"))
    placeholder = PLACEHOLDERS[lang].encode()
    return files | {master.name: files[master.name].replace(PLACEHOLDER.encode(), placeholder)}


def templates(assignments: Path) -> Iterator[tuple[Path, str, Path]]:
    """Each master in a folder of assignments, each language it has, and its template's folder."""
    for folder in sorted(assignments.iterdir()):
        for master in folder.glob("*.ipynb"):
            yield master, "en", Path(folder.name)
            for lang in LANGUAGES:
                if (folder / lang).is_dir():
                    yield master, lang, Path(folder.name, lang)


def read_files(folder: Path) -> dict[str, bytes]:
    """Every file under a folder, by relative path, apart from Python's caches."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and "__pycache__" not in path.relative_to(folder).parts
    }


def write_files(files: Mapping[str, bytes | Path], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            shutil.copyfile(content, folder / name)
        else:
            (folder / name).write_bytes(content)


def main(assignments: str, output: str) -> None:
    for master, lang, folder in templates(Path(assignments)):
        write_files(build_template(master, lang), output / folder)
        print(output / folder / master.name)


if __name__ == "__main__":
    main(*sys.argv[1:])
