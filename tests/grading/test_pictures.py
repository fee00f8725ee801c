"""Pictures, figures and printed output reach the TA, and never cost the code its marks."""

import base64
import io
import json

import numpy as np
import pytest
from PIL import Image

from autograder.lms import linked_pictures
from autograder.notebook.cells import BEGIN_MARK, END_MARK
from autograder.notebook.pictures import set_aside

PROMPT = f"{BEGIN_MARK}\n\n## ex72_writeup"


def picture(kind="PNG", side=8):
    stream = io.BytesIO()
    noise = np.random.default_rng(0).integers(256, size=(side, side, 3), dtype=np.uint8)
    Image.fromarray(noise).save(stream, kind)
    return stream.getvalue()


def markdown(source, **rest):
    return {"cell_type": "markdown", "source": source, **rest}


def code(source, *outputs):
    return {"cell_type": "code", "source": source, "outputs": outputs}


@pytest.fixture
def write_up(submit, grader):
    """The result of the written question, and the pictures in its notebook by label."""

    def run(*cells, files=()):
        cells = [
            code("gram = 1", {"text": "outside"}),
            markdown(PROMPT),
            *cells,
            markdown(END_MARK),
        ]
        notebook = submit({"hw1.ipynb": json.dumps({"cells": cells}), **dict(files)}).notebook
        pictures = set_aside("\n".join(cell.source + cell.output for cell in notebook.cells))[1]
        return grader.grade(notebook, b"").questions["ex72_writeup"], pictures

    return run


@pytest.mark.parametrize(
    "link",
    [
        "![my scan](scans/page%201.png)",
        '![](<./scans/page 1.png> "Page")',
        '<img width=300 src="scans/page 1.png">',
        "![](C:\\Users\\me\\PAGE 1.PNG)",
    ],
)
def test_a_linked_picture_arrives(write_up, link):
    result, pictures = write_up(markdown(link), files={"scans/page 1.png": picture()})
    assert result.answer.split("\n\n")[1:] == list(pictures) != []


def test_a_picture_that_cannot_be_shown_is_named(write_up):
    result, _ = write_up(markdown("![](a.heic) ![](gone.png)"), files={"a.heic": b"ftypheic"})
    said = " ".join(map(str, result.reasons))
    assert (result.status, "`a.heic`" in said, "`gone.png`" in said) == ("needs_review", True, True)


def test_large_pictures_are_shrunk(write_up, monkeypatch):
    monkeypatch.setattr(linked_pictures, "_MOST_BYTES", 100_000)
    monkeypatch.setattr(linked_pictures, "_LONGEST_SIDE", 50)
    photo = {"a.png": {"image/png": base64.b64encode(picture(side=300)).decode()}}
    _, pictures = write_up(markdown("![](attachment:a.png)", attachments=photo))
    (address,) = pictures.values()
    assert Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).size == (50, 50)


def test_the_figures_and_output_of_the_questions_own_cells_are_shown(write_up):
    figure = {"data": {"image/png": base64.b64encode(picture()).decode(), "text/plain": "<Figure>"}}
    result, pictures = write_up(code("plot()", {"text": ["best = ", "````3"]}, figure))
    (label,) = pictures
    assert result.answer.endswith(f"plot()\n````\n\n`````text\nbest = ````3\n`````\n\n{label}")
    assert "outside" not in result.answer


def test_a_latex_cell_is_typeset(write_up):
    assert write_up(code("%%latex\n$e^k$"))[0].answer.endswith("\n$e^k$")
