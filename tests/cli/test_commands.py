import csv
import shlex
import subprocess
import sys

import pytest
from typer.main import get_command

from autograder.cli.commands import app
from autograder.cli.terminal import command_line
from tests.cli.running import exported, in_process, kernelgrade
from tests.lms.making import GOOD, write


def test_each_commands_help_has_examples_that_parse(capsys):
    for name, command in get_command(app).commands.items():
        in_process(name, "--help")
        examples = capsys.readouterr().out.split("Examples:\n")[1].splitlines()
        assert examples
        for example in examples:
            assert example.split()[:2] == ["kernelgrade", name]
            command.make_context(name, example.split()[2:])
    in_process("--version")
    assert capsys.readouterr().out.startswith("kernelgrade 0.")


def test_help_loads_nothing_heavy():
    code = "import sys, autograder.cli.commands; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pydantic", "rich", "charset_normalizer"} & set(loaded)


def test_a_suggested_command_can_be_pasted(monkeypatch):
    monkeypatch.setenv("PATH", "")
    line = command_line("review", "--course", "my course")
    assert shlex.split(line) == [
        sys.executable,
        "-m",
        "autograder",
        "review",
        "--course",
        "my course",
    ]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("grade hw9 .", 1, "hw1"),
        ("grade hw1 nowhere", 1, "nowhere"),
        ("grade hw1", 2, "grade --help"),
        ("export hw1 --format json", 1, "Grade first"),
        ("export hw1 --format xml", 2, "json"),
    ],
)
def test_an_error_is_one_line_that_says_what_to_do(
    tmp_path, monkeypatch, capsys, arguments, code, words
):
    monkeypatch.chdir(tmp_path)
    assert in_process(*arguments.split()) == code
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line
    assert not any(tmp_path.iterdir())


def test_an_error_quotes_a_students_file_name_as_text(tmp_path, capsys):
    write(tmp_path, {"a_1_501_hw1.ipynb": GOOD, "two  spaces\x1b[2J.ipynb": GOOD})
    assert in_process("grade", "hw1", tmp_path, "--course", tmp_path / "course") == 1
    assert "two  spaces�[2J.ipynb" in capsys.readouterr().err


@pytest.mark.slow
def test_the_demo_goes_from_a_canvas_zip_to_a_canvas_sheet(tmp_path):
    shown = kernelgrade("demo", "--course", "course", cwd=tmp_path).stdout
    assert "commonest mistakes" in shown
    assert len(shown.splitlines()) <= 20
    page, report, review = (line.split("  ")[-1].strip() for line in shown.splitlines()[-3:])
    assert (tmp_path / page).exists() and (tmp_path / report).exists()
    assert review.endswith(" review --course course")
    grades = exported("hw1", tmp_path)
    assert {grade["status"] for grade in grades.values()} == {"graded", "unreadable", "missing"}
    statuses = {q["status"] for grade in grades.values() for q in grade["questions"].values()}
    assert statuses == {"correct", "wrong", "missing", "error", "timeout", "needs_review"}
    with (tmp_path / "course/canvas/upload.csv").open(encoding="utf-8-sig") as sheet:
        rows = {row["ID"]: row["hw1 (101)"] for row in csv.DictReader(sheet)}
    assert (float(rows["1001"]), grades["1001"]["score"], rows["1025"]) == (90, 90, "")
    refusal = kernelgrade("export", "hw1", "--format", "canvas", cwd=tmp_path, code=1)
    assert "1001" in refusal.stderr

    student, grade = next(
        (key, grade)
        for key, grade in grades.items()
        if "forgot_n" in grade["questions"].get("ridge_alpha", {}).get("mistakes", ())
    )
    replay = kernelgrade("show", "hw1", student, "--question", "ridge_alpha", cwd=tmp_path).stdout
    assert "differs" not in replay
    for name, passed in grade["questions"]["ridge_alpha"]["details"]["classes"].items():
        lines = [line for line in replay.splitlines() if line.endswith(f", {name}")]
        assert lines
        assert passed == all("✓" in line for line in lines)
