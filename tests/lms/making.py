"""Small notebooks, folders and zips for the intake's tests."""

import io
import json
import zipfile

from nbformat import v4

from autograder.lms.submissions import read_submissions
from autograder.notebook.cells import Cell

IDS = ("gram", "predict", "ridge_alpha", "ex72_proof")


def cells(version=0):
    return (
        Cell("markdown", "# 核方法\n\nWrite `gram`, with λ > 0."),
        Cell("code", f"def gram(k, X, Z):\n    return k(X, Z) + {version}"),
        Cell("markdown", "Now `predict`."),
        Cell(
            "code", "def predict(K, a):\n    return K @ a\n\n\ndef ridge_alpha(K):\n    return -K"
        ),
        Cell("code", 'ex72_proof = """\n1. k is pd by hypothesis\n\n"""'),
    )


def document(content):
    listed = [{"cell_type": cell.kind, "source": cell.source.splitlines(True)} for cell in content]
    return {"cells": listed, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


def ipynb(content):
    return json.dumps(document(content), indent=1, ensure_ascii=False).encode()


def by_nbformat():
    new = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell}
    return v4.new_notebook(cells=[new[cell.kind](cell.source) for cell in cells()])


def code(*sources):
    return ipynb([Cell("code", source) for source in sources])


GOOD = ipynb(cells())
OTHER = ipynb(cells(1))


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


def read(path, **options):
    return read_submissions(path, IDS, assignment="hw1", **options)


def attempts(path, **options):
    return {found[-1].student: found for found in read(path, **options)}
