"""The manual's commands and examples run, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

from autograder.authoring.loading import load_assignment
from autograder.authoring.new import new_assignment
from autograder.cli.commands import app
from autograder.gradebook.settings import read_settings
from tests.lms.making import code, write, zipped

ROOT = Path(__file__).parents[1]
PAGES = {
    page: MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    for page in (ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md")))
}
# tests/proof and tests/authoring run the examples of these pages.
TESTED_ELSEWHERE = ("proof-", "authoring")
# How the lines start that are not run here. Those of `kernelgrade` are still parsed.
NOT_RUN = {
    "installs": r"\S*python3? -m (venv|pip) |\S*pip install |source \S*activate|source/setup",
    "needs that install": r"source/run_autograder|cat results/",
    "is the test suite or a benchmark": r"make |\.ci/|\S*pytest |\S*python -m tests\.",
    "serves until stopped": r"jupyter |dask |kernelgrade review(?!.* --\w+-tas?\b)",
    "needs Canvas or a cluster": r"read -rs |kernelgrade (fetch|post|grade .* --scheduler) ",
    "has a test of its own": r"kernelgrade (demo|audit)|otter run ",
}
# A line with these words needs this command to have run.
NEEDS = {
    "release/": "kernelgrade release hw1",
    "--format moodle": "kernelgrade grade hw1 moodle.zip --roster worksheet.csv",
    "--revoke-ta": "kernelgrade review --add-ta ta-2",
}
RIGHT = code("def rkhs_norm_squared(K, alpha): return alpha @ K @ alpha")
FILES = {
    "student.ipynb": RIGHT,
    "student-01.ipynb": RIGHT,
    "submissions.zip": zipped({"student01_1001_5001_hw1.ipynb": RIGHT}),
    "gradebook.csv": "Student,ID,SIS User ID,SIS Login ID,Section,hw1 (101)\n"
    "Points Possible,,,,,100\nStudent 01,1001,S001,student-01,A,\n",
    "moodle.zip": zipped({"Student 01_1001_assignsubmission_file/hw1.ipynb": RIGHT}),
    "worksheet.csv": "Identifier,Full name,Email address,Status,Grade,Maximum Grade,"
    "Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments\n"
    "Participant 1001,Student 01,student-01@example.edu,Submitted for grading,,100,Yes,-,-,\n",
    "export.zip": zipped(
        {
            "submission_1/hw1.ipynb": RIGHT,
            "submission_metadata.yml": "submission_1:\n  :submitters:\n  - :sid: '1001'\n",
        }
    ),
    "notebooks/student-01.ipynb": RIGHT,
    "class/student-01.ipynb": RIGHT,
    "roster.csv": "id,name\nstudent-01,Student 01\n",
    "stats/files/wine.csv": "alcohol\n13.2\n",
    "answers/divides_by_n.ipynb": code("import numpy\nsample_variance = lambda x: numpy.var(x)"),
}


def blocks(*languages, skip=TESTED_ELSEWHERE):
    return [
        pytest.param(token.content, id=f"{page.name}:{token.map[0] + 1}")
        for page, tokens in PAGES.items()
        for token in tokens
        if token.type == "fence" and token.info in languages and not page.name.startswith(skip)
    ]


def lines(block):
    return [line for line in re.split(r"\n| && ", block.replace("\\\n", " ")) if line.strip()]


def kernelgrade(line):
    assert not app(shlex.split(line, comments=True)[1:], standalone_mode=False)


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """The files that the manual names, and a course that has graded a class of one."""
    folder = tmp_path_factory.mktemp("manual")
    new_assignment(folder / "stats")
    with chdir(write(folder, FILES)):
        kernelgrade("kernelgrade grade hw1 submissions.zip --roster gradebook.csv")
    return folder


@pytest.fixture
def here(prepared, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(prepared, tmp_path / "here"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("TMPDIR", str(tmp_path))


def test_every_command_is_parsed(monkeypatch):
    monkeypatch.setenv("CANVAS_URL", "https://canvas.example.edu/courses/7")
    commands = get_command(app).commands
    shown = set()
    for block in blocks("sh", skip=()):
        for line in lines(*block.values):
            if line.startswith("kernelgrade "):
                _, name, *arguments = shlex.split(line, comments=True)
                commands[name].make_context(name, arguments)
                shown.add(name)
    assert shown == set(commands)


@pytest.mark.slow
@pytest.mark.parametrize("block", blocks("sh"))
def test_commands(here, block):
    shell = []
    for line in lines(block):
        if any(re.match(start, line) for start in NOT_RUN.values()):
            continue
        for words, command in NEEDS.items():
            if words in line.partition("#")[0]:
                kernelgrade(command)
        if line.startswith("kernelgrade "):
            kernelgrade(line)
        else:
            shell.append(line)
    subprocess.run(["bash", "-euc", "\n".join(shell)], check=True)


@pytest.mark.slow
@pytest.mark.parametrize("block", blocks("python"))
def test_python(here, block):
    if named := re.match(r"# (questions|solutions)\.py\n", block):
        with Path("stats", f"{named[1]}.py").open("a", encoding="utf-8") as file:
            file.write(block)
        load_assignment(Path("stats"))
    else:
        Path("test_example.py").write_text(block, encoding="utf-8")
        runner = ["-m", "pytest"] if "def test_" in block else []
        subprocess.run([sys.executable, *runner, "test_example.py"], check=True)


@pytest.mark.parametrize("block", blocks("toml"))
def test_settings(tmp_path, block):
    settings = read_settings(write(tmp_path, {"settings.toml": block}) / "settings.toml")
    assert settings.schedule("hw1").deadline


def anchors(page):
    """Each heading's anchor, as GitHub makes it."""
    tokens = PAGES[page]
    titles = (tokens[n + 1].content for n, t in enumerate(tokens) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links(page):
    """The file and the anchor of each relative link and picture."""
    html = MarkdownIt().renderer.render(PAGES[page], MarkdownIt().options, {})
    for address in re.findall(r'<(?:a href|img src)="([^":]*)"', html):
        path, _, anchor = unquote(address).partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_somewhere():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(PAGES) - {target for target, _ in links(ROOT / "README.md")} == {ROOT / "README.md"}
