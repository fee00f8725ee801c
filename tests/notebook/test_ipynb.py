import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import Unreadable
from autograder.notebook.cells import Cell, Notebook
from autograder.notebook.ipynb import notebook_cells
from tests.lms.making import GOOD, OTHER, by_nbformat, cells, code, document, ipynb, zipped


def edited(each_cell=(), **top):
    notebook = document(cells()) | top
    notebook["cells"] = [cell | dict(each_cell) for cell in notebook["cells"]]
    return json.dumps(notebook)


SAVED = {
    "bom": b"\xef\xbb\xbf" + GOOD,
    "utf-16": GOOD.decode().encode("utf-16"),
    "crlf file": GOOD.replace(b"\n", b"\r\n"),
    "crlf sources": GOOD.replace(b"\\n", b"\\r\\n"),
    "nbformat 3": nbformat.writes(by_nbformat(), version=3),
    "colab": edited(metadata={"colab": {"provenance": []}}, nbformat_minor=0),
    "unknown kernel": edited(metadata={"kernelspec": {"name": "conda-env-ml-py"}}),
    "repeated ids": edited({"id": "same"}, nbformat_minor=5),
    "schema faults": edited({"outputs": 7, "metadata": None}, metadata=None, nbformat="four"),
    "outputs": edited({"outputs": [{"output_type": "stream", "text": "x" * 100_000}]}),
    "only sources": json.dumps(
        {"cells": [{"cell_type": cell.kind, "source": cell.source} for cell in cells()]}
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_notebook_reads_the_same_however_it_was_saved(submit, way):
    attempt = submit({"hw1.ipynb": SAVED[way]})
    assert attempt.notebook == Notebook(cells())
    assert attempt.digest == Notebook(cells()).digest


@pytest.mark.parametrize(
    "name",
    [
        *("HW1 (2).IPYNB", "hw1.ipynb.json", "hw1.ipynb.txt", "hw1.ipynb (1).txt", "hw1.json"),
        *("hw1", "hw1.py", "作业一.ipynb", "résumé.ipynb", "a/b/c/hw1.ipynb"),
    ],
)
def test_a_notebook_is_found_under_any_name(submit, name):
    attempt = submit({name: GOOD, "notes.txt": "gram", "data.json": "{}"})
    assert (attempt.digest, attempt.source) == (Notebook(cells()).digest, name)


def test_the_digest_follows_cells_and_helpers():
    notebooks = [Notebook(cells()), Notebook(cells(1)), Notebook(cells(), {"a.py": b""})]
    assert len({notebook.digest for notebook in notebooks}) == 3


def test_odd_cells_keep_their_places_and_can_be_encoded(submit):
    odd = [None, {"cell_type": "sql", "source": "x"}, {"cell_type": "code", "source": None}]
    last = {"cell_type": "code", "source": "gram = '\ud800'"}
    assert submit({"a.ipynb": json.dumps({"cells": [*odd, last]})}).notebook.cells == (
        Cell("raw", ""),
        Cell("raw", "x"),
        Cell("code", ""),
        Cell("code", "gram = '\ufffd'"),
    )


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no files"),
        ({"a.ipynb": b""}, "a.ipynb is empty"),
        ({"a.ipynb": b"\0" * 99}, "a.ipynb is empty"),
        ({"a.ipynb": GOOD[:300]}, "cut off"),
        ({"a.ipynb": GOOD.replace(b'"cells":', b'"cells"')}, "invalid at line 2"),
        ({"a.ipynb": "\n<!DOCTYPE html><html>gram</html>"}, "web page"),
        ({"a.ipynb": "{\n<<<<<<< HEAD\n"}, "merge conflict"),
        ({"a.ipynb": b"%PDF-1.7\n\xff\xfe"}, "is a PDF"),
        ({"a.ipynb": bytes(range(1, 256))}, "not a Jupyter notebook"),
        ({"a.ipynb": "[" * 100_000}, "not a Jupyter notebook"),
        ({"a.ipynb": "[1]"}, "no notebook cells"),
        ({"a.ipynb": ipynb([])}, "no notebook cells"),
        ({"a.ipynb": code(*["gram"] * 2001)}, "limit of 2000 cells"),
        ({"a.ipynb": "[" + "[]," * 1_000_001 + "0]"}, "too much output"),
        ({"a.zip": b"not a zip"}, "zip is damaged"),
        ({"a.zip": zipped({"a.ipynb": GOOD})[:-30]}, "zip is damaged"),
        ({"a.ipynb.pdf": b"%PDF"}, "only a PDF"),
        ({"a.rar": b"Rar!"}, "no notebook, only a.rar"),
        ({"a.ipynb": code("histogram = predictions = 1")}, "none of the questions"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_has_its_cause_named(submit, files, cause):
    attempt = submit(files)
    assert (attempt.status, attempt.notebook) == ("unreadable", None)
    assert cause in str(attempt.message)


def test_an_unreadable_file_has_the_digest_of_its_bytes(submit):
    first, again, other = (submit({"a.ipynb": data[:-9]}).digest for data in (GOOD, GOOD, OTHER))
    assert first == again != other


def test_a_notebook_that_ends_anywhere_is_called_cut_off():
    content = edited({"collapsed": False, "execution_count": None})
    for end in range(1, len(content)):
        with pytest.raises(Unreadable, match="cut off"):
            notebook_cells(content[:end].encode(), "a.ipynb")


KEYS = st.sampled_from(["cells", "worksheets", "cell_type", "source", "input"])
JSON = st.recursive(
    st.none() | st.integers() | st.text(st.characters(), max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(JSON, min_size=1, max_size=3))
def test_any_json_in_place_of_a_cell_is_a_clean_cell(values):
    found = notebook_cells(json.dumps({"cells": values}).encode(), "a.ipynb")
    assert len(found) == len(values)
    assert all(b"\r" not in cell.source.encode() for cell in found)


def test_a_pasted_picture_is_kept_in_its_cell():
    attachments = {"a.png": {"image/png": "AA\nAA"}, "b.svg": {"image/svg+xml": "<svg/>"}, "c": 3}
    source = "![](attachment:a.png) ![](attachment:b.svg)"
    cell = {"cell_type": "markdown", "source": source, "attachments": attachments}
    [read] = notebook_cells(json.dumps({"cells": [cell]}).encode(), "hw1.ipynb")
    assert read.source == "![](data:image/png;base64,AAAA) ![](attachment:b.svg)"


def test_early_writers_of_version_3_left_the_newlines_off():
    cell = {"cell_type": "code", "input": ["a = 1", "b = 2"], "outputs": []}
    found = notebook_cells(json.dumps({"worksheets": [{"cells": [cell]}]}).encode(), "a.ipynb")
    assert found == (Cell("code", "a = 1\nb = 2"),)
