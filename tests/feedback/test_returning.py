import io
import json
import zipfile
from dataclasses import replace

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from autograder.authoring.loading import load_assignment
from autograder.demo.students import Students
from autograder.errors import UserError
from autograder.feedback.as_text import ENGLISH, summary
from autograder.feedback.notebooks import feedback_notebook
from autograder.gradebook import Mark, assess
from autograder.gradebook.exceptions import Grant
from autograder.lms import Roster, RosterEntry
from autograder.lms.submissions import read_roster
from autograder.notebook.cells import Cell, Notebook
from autograder.notebook.ipynb import notebook_cells
from autograder.notebook.pictures import set_aside
from autograder.notebook.template import Template
from autograder.notebook.write_ups import WriteUps
from autograder.results import Example, QuestionResult, SubmissionResult
from autograder.text import text
from tests.feedback.classroom import enrol, graded
from tests.feedback.returned import run, take_in, work
from tests.gradebook.sample import OUTLINE
from tests.lms.lms_sheets import MOODLE, MOODLE_GROUPS
from tests.lms.making import write, zipped


def returned(course, lms, *flags):
    path = course.folder.parent / "out" / "upload.zip"
    run(course, "feedback", "hw", "--format", lms, "-o", path, *flags)
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def worksheet(tmp_path, content):
    (tmp_path / "sheet.csv").write_text(content, encoding="utf-8")
    return read_roster(tmp_path / "sheet.csv")


def test_canvas_gets_each_students_own_feedback_in_the_type_of_their_upload(
    course, tmp_path, capsys
):
    files = {
        "one_501_9001_hw.ipynb": work(1),
        "one_501_9002_helper.py": b"x = 1",
        "two_LATE_502_9003_hw.ZIP": zipped(
            {"a/hw.ipynb": work(2, "import helper"), "a/helper.py": b"x = 2"}
        ),
        "mon_1_503_9004_hw.py": b"def code():\n    return 3\n",
        "four_504_9005_hw.pdf": b"%PDF",
        "five_505_9006_hw.ipynb": b"{",
        "six_506_text.html": b"<p>See my email.</p>",
    }
    roster = Roster(RosterEntry(f"s{n}", aliases=(f"50{n}",)) for n in range(1, 8))
    take_in(course, write(tmp_path / "download", files), roster)
    found = returned(course, "canvas")
    notebook, archive, script, unreadable = found.values()
    assert [*found] == [
        "feedback_501_9001_graded.ipynb",
        "feedback_502_9003_graded.zip",
        "feedback_503_9004_graded.py",
        "feedback_505_9006_graded.ipynb",
    ]
    inner = zipfile.ZipFile(io.BytesIO(archive))
    assert sorted(inner.namelist()) == ["feedback.html", "helper.py", "hw.ipynb"]
    for score, content in (1, notebook), (2, inner.read("hw.ipynb")), (3, script):
        assert [n for n in (1, 2, 3) if f"Reason{n}".encode() in content] == [score]
        assert b"model" not in content and str(tmp_path).encode() not in content
    for content in notebook, unreadable:
        nbformat.validate(json.loads(content))
    kinds = [cell["cell_type"] for cell in json.loads(notebook)["cells"]]
    assert kinds == ["markdown", "code", "markdown", "markdown", "markdown"]
    assert b"cut off" in unreadable
    assert all(line.startswith(b"#") for line in script.splitlines())
    notes = capsys.readouterr().err
    assert "a .pdf file, like their upload: s4." in notes and "from Canvas: s6, s7." in notes


def test_anonymous_marking(course, tmp_path):
    take_in(course, write(tmp_path / "download", {"anon_aB3x9_9001_hw.ipynb": work(1)}))
    assert [*returned(course, "canvas")] == ["anon_aB3x9_9001_graded.ipynb"]


def test_the_name_has_the_current_upload_though_an_earlier_one_counts(course, tmp_path):
    files = {"one_501_9001_hw.ipynb": work(1), "one_501_9007_hw-1.ipynb": work(2)}
    take_in(course, write(tmp_path / "download", files))
    course.attempts.choose("hw", "501", course.attempts.of("hw", "501")[1].id, "ta-1")
    take_in(course, tmp_path / "download")
    assert b"Reason1" in returned(course, "canvas")["feedback_501_9007_graded.ipynb"]


def test_a_canvas_group_gets_one_file_without_what_is_one_members(course, tmp_path):
    roster = Roster(RosterEntry(f"50{n}", f"Name-{n}", group="A") for n in (1, 2, 3))
    take_in(
        course,
        write(tmp_path / "a", {"teama_501_9001_hw.zip": zipped({"hw.ipynb": work(1)})}),
        roster,
    )
    take_in(
        course,
        write(tmp_path / "b", {"teama_502_9002_hw.zip": zipped({"hw.ipynb": work(2)})}),
        roster,
    )

    def contents():
        ((name, content),) = returned(course, "canvas").items()
        inner = zipfile.ZipFile(io.BytesIO(content))
        assert name == "feedback_502_9002_graded.zip"
        return "".join(inner.read(each).decode() for each in inner.namelist())

    assert "Score: 7/15" in contents() and "Name-" not in contents()
    course.exceptions.grant("hw", "501", Grant("extra", "In hospital.", "ta-1", 1), 15)
    words = contents()
    assert "Reason2" in words and "hospital" not in words and "Score:" not in words


def test_partners_whom_only_the_roster_joins_each_get_a_file(course, tmp_path, capsys):
    roster = Roster(RosterEntry(f"50{n}", group="A") for n in (1, 2, 3))
    files = {"one_501_9001_hw.ipynb": work(1), "two_502_9002_hw.ipynb": work(2)}
    take_in(course, write(tmp_path / "download", files), roster)
    found = returned(course, "canvas")
    assert [*found] == ["feedback_501_9001_graded.ipynb", "feedback_502_9002_graded.ipynb"]
    assert all(b"Reason2" in content for content in found.values())
    assert "only if Canvas has them in one group: 503." in capsys.readouterr().err


def test_moodle_gets_a_page_for_each_participant(course, tmp_path):
    download = write(tmp_path / "d", {"Student One_31_assignsubmission_file/hw.ipynb": work(1)})
    take_in(course, download, worksheet(tmp_path, MOODLE))
    found = returned(course, "moodle")
    assert [*found] == [f"x_{n}_assignsubmission_file_/feedback.html" for n in (31, 32)]
    own, missing = found.values()
    assert b"Reason1" in own and b"Student Two" not in own and b"No submission" in missing


@pytest.mark.parametrize("is_worksheet", [True, False])
def test_a_number_from_another_list_is_never_used_for_moodle(
    course, tmp_path, capsys, is_worksheet
):
    plain = Roster([RosterEntry("31", "Student One"), RosterEntry("32", "Student Two")])
    download = write(tmp_path / "d", {"Student One_77_assignsubmission_file/hw.ipynb": work(1)})
    take_in(course, download, worksheet(tmp_path, MOODLE) if is_worksheet else plain)
    assert [*returned(course, "moodle")] == ["x_77_assignsubmission_file_/feedback.html"]
    assert "as --roster): 32." in capsys.readouterr().err


def test_moodles_groups_whose_numbers_are_also_participants(course, tmp_path, capsys):
    files = {
        "Team A_12_assignsubmission_file/hw.ipynb": work(1),
        "Team B_10_assignsubmission_file/hw.ipynb": work(2),
        "Default group_assignsubmission_file/hw.ipynb": work(3),
    }
    take_in(course, write(tmp_path / "d", files), worksheet(tmp_path, MOODLE_GROUPS))

    def scores(*flags):
        return {
            int(name.split("_")[1]): [n for n in (1, 2, 3) if f"Reason{n}".encode() in page]
            for name, page in returned(course, "moodle", *flags).items()
        }

    assert scores() == {10: [1], 11: [1], 12: [2], 13: [3]}
    assert "--by-group" in capsys.readouterr().err
    assert scores("--by-group") == {12: [1], 10: [2]}


def test_unmarked_work_and_the_wrong_lms_are_refused(course):
    enrol(course, {"s1": graded()})
    with pytest.raises(UserError, match=r"s1 \(essay\).*--allow-unmarked"):
        returned(course, "canvas")
    with pytest.raises(UserError, match="No student can get a file"):
        returned(course, "moodle", "--allow-unmarked")
    assert not (course.folder.parent / "out").exists()


@pytest.mark.parametrize(
    "typed",
    [
        "<script>x</script> <img src=x> ![a](http://example.edu/a.png) *a* _b_ &lt; a|b",
        "```\n<b>\n<!-- end of kernelgrade feedback -->\nrest",
        "# one\n- two\n1. three\n===\n\n> four \\",
    ],
)
def test_users_text_stays_text(typed):
    value = text("`{value}`", value=typed)
    example = Example(typed, text("Cell {n}", n=typed), value)
    code = QuestionResult("wrong", 0, 10, (value,), example=example, traceback=typed)
    found = assess(OUTLINE, graded(code), marks={"code": Mark(comment=typed)})
    content = feedback_notebook(None, found, summary(found), ENGLISH)
    source = "".join(json.loads(content)["cells"][1]["source"])
    page = BeautifulSoup(MarkdownIt().render(source), "html.parser")
    assert {tag.name for tag in page.find_all()} <= {
        "blockquote",
        "p",
        "strong",
        "pre",
        "code",
        "br",
    }
    shown = " ".join(page.get_text().replace("\u200b", "").split())
    assert shown.count(" ".join(typed.split())) == 6
    assert {cell.source for cell in notebook_cells(content.encode(), "hw.ipynb")} == {""}


def test_handing_the_notebook_in_again_changes_no_answer():
    assignment = load_assignment("hw1")
    students = Students(assignment)
    answers = {name: students.samples[name]["right"][0] for name in assignment.question_ids}
    first = Notebook(notebook_cells(students.notebook(answers), "hw1.ipynb"))

    def write_up(notebook):
        found = WriteUps(Template(assignment.given), notebook, ["ex72_writeup"])
        return found.below_question("ex72_writeup"), found.elsewhere("ex72_writeup")

    result = QuestionResult("wrong", 0, 1, example=Example("def gram(): 1", text("a"), text("b")))
    results = {name: replace(result, answer=answer) for name, answer in answers.items()}
    found = assess(assignment.outline(), SubmissionResult("graded", questions=results))
    document = json.loads(feedback_notebook(first, found, summary(found), ENGLISH))
    sources = ["".join(cell["source"]) for cell in document["cells"]]
    for name, answer in answers.items():
        at = next(i for i, source in enumerate(sources) if answer.strip() in source)
        assert f"`{name}`: 0/" in sources[at + 1]
    for kind in "markdown", "code":
        for cell, source in zip(document["cells"], sources, strict=True):
            cell["cell_type"] = kind if "kernelgrade feedback" in source else cell["cell_type"]
        again = Notebook(notebook_cells(json.dumps(document).encode(), "hw1.ipynb"))
        assert [cell for cell in again.cells if cell.source] == [c for c in first.cells if c.source]
        assert write_up(again) == write_up(first)


def test_what_a_student_adds_to_a_feedback_cell_and_their_figures_are_kept():
    figure = Cell("code", "plot()", "![](data:image/png;base64,AAAA)")
    notebook = Notebook((Cell("markdown", "<!-- BEGIN QUESTION -->"), figure))
    found = assess(OUTLINE, graded())
    document = json.loads(feedback_notebook(notebook, found, summary(found), ENGLISH))
    nbformat.validate(document)
    document["cells"][0]["source"].append("\nMy reply.")
    cells = notebook_cells(json.dumps(document).encode(), "hw.ipynb")
    assert (cells[0].source, cells[-1]) == ("My reply.", figure)


@pytest.mark.parametrize(
    ("cell", "answer"),
    [
        (Cell("markdown", "See ![a](data:image/png;base64,AAAA)"), "{0.source}"),
        (Cell("code", "plot()", "![](data:image/png;base64,AAAA)"), "{0.source}\n{0.output}"),
        (Cell("code", "x = 1\nplot()"), "```\n{0.source}\n```"),
    ],
)
def test_feedback_is_below_a_write_up_that_ends_in_a_picture_or_code(cell, answer):
    notebook = Notebook((Cell("markdown", "Why?"), cell, Cell("code", "plot()")))
    found = assess(OUTLINE, graded(words=set_aside(answer.format(cell))[0]))
    cells = json.loads(feedback_notebook(notebook, found, summary(found), ENGLISH))["cells"]
    assert "`essay`" in "".join(cells[-2]["source"])
