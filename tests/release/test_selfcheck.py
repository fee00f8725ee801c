"""What the bundle's `grader` says, and which notebook it exports."""

import linecache
import zipfile
from dataclasses import asdict

import nbformat
import pytest

from autograder.notebook.cells import PLACEHOLDER, GivenCell
from autograder.release import selfcheck
from autograder.release.selfcheck import export, settings
from autograder.text import engine_translations

TEST = """
from otter.test_files import test_case
name = "f"
@test_case()
def test_f(f):
    assert f(2) == 4, "Square the number."
"""
DOCTEST = {"name": "g", "suites": [{"type": "doctest", "cases": [{"code": ">>> g(2)\n4"}]}]}
STUB, RIGHT = "def f(x):\n    ...", "def f(x):\n    return sum([x * x])"
PROMPT = "### `why`: Say why it holds"
GIVEN = [
    GivenCell("code", STUB, "answer", "f"),
    GivenCell("markdown", PROMPT, "prompt", "why"),
    GivenCell("markdown", PLACEHOLDER, "answer", "why"),
]


@pytest.fixture(autouse=True)
def bundle(tmp_path, monkeypatch):
    values = {
        "questions": ["f", "why"],
        "prose": ["why"],
        "given": list(map(asdict, GIVEN)),
        "tests": {"f": TEST, "g": DOCTEST},
        "handed_out": ["README.md"],
        "most_mb": 1,
        "translations": {},
    }
    monkeypatch.setattr(settings, "_read", lambda: values)
    monkeypatch.setattr(export, "_save", set)
    monkeypatch.setattr(export, "_answers_run", lambda: [RIGHT])
    monkeypatch.chdir(tmp_path)
    return values


def check(source, question="f"):
    linecache.cache["<cell>"] = (0, None, source.splitlines(True), "<cell>")
    names = {"grader": selfcheck.Notebook()}
    exec(compile(f"{source}\nsaid = grader.check({question!r})", "<cell>", "exec"), names)
    return repr(names["said"])


def save(name, *code, words=PLACEHOLDER):
    v4 = nbformat.v4
    cells = [*map(v4.new_code_cell, code), *map(v4.new_markdown_cell, (PROMPT, words))]
    nbformat.write(v4.new_notebook(cells=cells), name)


def test_a_check_gives_its_hint_once_or_the_students_own_line():
    assert check(RIGHT).startswith("✓")
    assert check("f = abs") == "✗ f: Square the number."
    assert "Run the cell above" in check("")
    crash = check("def f(x):\n    return x / 0")
    assert "ZeroDivisionError" in crash and crash.endswith("on line 2:\n    return x / 0")
    assert "assert x < 0" in check("def f(x):\n    assert x < 0")


def test_a_doctest_is_checked_too():
    assert check("g = lambda x: x * x", "g").startswith("✓")
    assert check("g = abs", "g").split() == ["✗", "g:", "Expected:", "4", "Got:", "2"]
    assert "Run the cell above" in check("", "g")


def test_a_chinese_bundle_speaks_chinese(bundle):
    bundle["translations"] = engine_translations("zh")
    assert "全部通过" in check(RIGHT) and "请先运行" in check("")


def test_the_export_holds_the_work_that_was_run_and_says_what_is_in_it(tmp_path, capsys):
    save("hw.ipynb", STUB)
    save("mine.ipynb", RIGHT, "sum = 0", words="See ![](scans/page%201.png), not README.md")
    (tmp_path / "scans").mkdir()
    for name in "scans/page 1.png", "scans/other.png", "README.md":
        (tmp_path / name).write_text("x")
    selfcheck.Notebook().export(pdf=False, force_save=True, ignore_log=True)
    (archive,) = tmp_path.glob("*.zip")
    names = {name for name in zipfile.ZipFile(archive).namelist() if not name.startswith("_")}
    assert names == {"mine.ipynb", "scans/page 1.png"}
    said = capsys.readouterr().out
    for words in "✓ f: cell 1", "Cell 2 defines `sum`", "✓ why", "last saved at":
        assert words in said


def test_the_export_refuses_stale_work_and_asks_between_two(tmp_path, capsys):
    save("hw.ipynb", STUB)
    with pytest.raises(export.NotExported, match="no saved notebook"):
        selfcheck.Notebook().export(pdf=False)
    save("hw.ipynb", RIGHT)
    save("mine.ipynb", RIGHT, words="Because.")
    with pytest.raises(export.NotExported, match=r"hw\.ipynb, mine\.ipynb"):
        selfcheck.Notebook().export(pdf=False)
    assert not list(tmp_path.glob("*.zip"))
    selfcheck.Notebook().export("hw.ipynb", pdf=False)
    assert "✗ why: nothing below the question" in capsys.readouterr().out
