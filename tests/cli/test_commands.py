import csv
import subprocess
import sys

import pytest

from tests.cli.running import exported, kernelgrade

COMMANDS = "demo release grade show drop review feedback export new audit"


def test_help_has_examples_and_loads_nothing_heavy(tmp_path):
    listed = kernelgrade("--help", cwd=tmp_path).stdout
    for command in COMMANDS.split():
        assert command in listed
        assert f"  kernelgrade {command}" in kernelgrade(command, "--help", cwd=tmp_path).stdout
    assert kernelgrade("--version", cwd=tmp_path).stdout.startswith("kernelgrade 0.")
    code = "import sys, autograder.cli.commands; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pydantic", "rich"} & set(loaded)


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
def test_an_error_is_one_line_that_says_what_to_do(tmp_path, arguments, code, words):
    done = kernelgrade(*arguments.split(), cwd=tmp_path, code=code)
    assert len(done.stderr.splitlines()) == 1
    assert words in done.stderr
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
def test_the_demo_goes_from_a_canvas_zip_to_a_canvas_sheet(tmp_path):
    shown = kernelgrade("demo", "--course", "course", cwd=tmp_path).stdout
    assert "commonest mistakes" in shown
    assert len(shown.splitlines()) <= 20
    page, report, app = (line.split("  ")[-1].strip() for line in shown.splitlines()[-3:])
    assert (tmp_path / page).exists() and (tmp_path / report).exists()
    assert app == "kernelgrade review --course course"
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
