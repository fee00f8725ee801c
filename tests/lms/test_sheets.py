import csv
import io

import pytest

from autograder.errors import UserError
from autograder.lms.registry import SHEETS
from autograder.lms.sheets import SheetGrade, SheetRequest, spreadsheet_text
from tests.lms.lms_sheets import CANVAS, MOODLE, MOODLE_CHINESE, MOODLE_GERMAN, MOODLE_GROUPS

NAMES = ("hw1", "The representer theorem")


def fill_canvas(*request):
    return SHEETS["canvas"].lms.fill_sheet(SheetRequest(*request))


def fill_moodle(sheet, grades, max_score):
    return SHEETS["moodle"].lms.fill_sheet(SheetRequest(sheet, grades, NAMES, max_score))


def grade(student, score, *aliases, comment=""):
    return SheetGrade(student, aliases, score, comment)


def rows(content, delimiter=","):
    return list(csv.reader(io.StringIO(content), delimiter=delimiter))


def changes(before, filled):
    """The cells that differ, by their row and column in the sheet that was given."""
    old, new = rows(before), rows(filled.text)
    by_id = {tuple(row[:2]): r for r, row in enumerate(old)}
    places = range(len(old)) if len(old) == len(new) else [by_id[tuple(row[:2])] for row in new]
    return {
        (r, c): cell
        for r, row in zip(places, new, strict=True)
        for c, cell in zip(map(old[0].index, new[0]), row, strict=True)
        if old[r][c] != cell
    }


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "sheet.csv").write_text(content, encoding="utf-8-sig")
        return tmp_path / "sheet.csv"

    return save


def test_canvas_changes_only_the_grades_that_it_has(saved):
    grades = [grade("11", 82.5), grade("12", 50), grade("13", None), grade("14", 1)]
    filled = fill_canvas(saved(CANVAS), grades, NAMES, 100)
    assert changes(CANVAS, filled) == {(3, 6): "82.5"}
    assert filled.notes == (
        "Filled the column HW 1: Kernels (71).",
        "12 is excused in the sheet, and stays so.",
        "Not in the sheet: 14.",
        "No grade, so left as it was: Two, Student (13).",
    )


def test_canvas_finds_students_by_their_other_ids(saved):
    grades = [grade("007", 100), grade("x", 0, "S3"), grade("11", None)]
    filled = fill_canvas(saved(CANVAS), grades, NAMES, 100)
    assert changes(CANVAS, filled) == {(3, 6): "100", (5, 6): "0"}


def test_a_number_that_is_two_students_id_goes_by_the_other_ids(saved):
    filled = fill_canvas(saved(CANVAS), [grade("11", 50, "s2")], NAMES, 100, "HW10")
    assert changes(CANVAS, filled) == {(4, 5): "5"}


def test_two_scores_for_one_row_are_refused(saved):
    with pytest.raises(UserError, match="007 and s1 are the same student"):
        fill_canvas(saved(CANVAS), [grade("007", 1), grade("s1", 2)], NAMES, 100)


@pytest.mark.parametrize("column", ["hw10", "HW10 (70)", "70"])
def test_canvas_scales_to_the_named_columns_points(saved, column):
    filled = fill_canvas(saved(CANVAS), [grade("11", 82.5)], NAMES, 100, column)
    assert changes(CANVAS, filled) == {(3, 5): "8.25"}
    assert "Scores were scaled from 100 points to the sheet's 10." in filled.notes


def test_a_maximum_is_read_in_any_width_or_refused(saved):
    header = "Student,ID,SIS User ID,SIS Login ID,Section,hw1 (7)"

    def fill(maximum):
        sheet = f"{header}\n    Points Possible,,,,,{maximum}\nA,11,,,,\n"
        return rows(fill_canvas(saved(sheet), [grade("11", 90)], NAMES, 100).text)[-1][-1]

    assert fill("５０．００") == "45"
    with pytest.raises(UserError, match="not a number"):
        fill("50 pts")


@pytest.mark.parametrize("title", ["hw1", "Homework 01", "The Representer Theorem"])
def test_an_exact_title_wins(saved, title):
    sheet = CANVAS.replace("HW10", title)
    assert changes(sheet, fill_canvas(saved(sheet), [grade("11", 0)], NAMES, 10)) == {(3, 5): "0"}


def test_canvas_asks_where_the_column_is_in_doubt(saved):
    with pytest.raises(UserError, match=r"Give --column: HW1 - quiz \(70\); HW 1"):
        fill_canvas(saved(CANVAS.replace("HW10", "HW1 - quiz")), [], NAMES, 100)
    for column in ("HW3", "ID", "Current Score"):
        with pytest.raises(UserError, match="not one column"):
            fill_canvas(saved(CANVAS), [], NAMES, 100, column)


@pytest.mark.parametrize("title", ["Homework 1 reflection", "Quiz on hw1", "HW 1-2", "HW 1.5"])
def test_a_title_that_only_contains_the_name_is_another_assignments(saved, title):
    filled = fill_canvas(saved(CANVAS.replace("HW 1: Kernels", title)), [], NAMES, 100)
    assert rows(filled.text)[0][5:] == ["hw1"]


def test_canvas_gets_only_our_column_with_commas_and_no_score_over_na(saved):
    sheet = CANVAS.replace("EX", "N/A").replace(", ", " ").replace(",", "\t")
    filled = fill_canvas(saved(sheet), [grade("12", 1)], NAMES, 100)
    assert rows(filled.text)[0] == [*rows(CANVAS)[0][:5], "HW 1: Kernels (71)"]
    assert rows(filled.text)[4][5] == "N/A"
    assert "12 has N/A" in filled.notes[1]


def test_ids_that_fit_two_rows_fill_neither(saved):
    filled = fill_canvas(saved(CANVAS), [grade("13", 1, "s1")], NAMES, 100)
    assert changes(CANVAS, filled) == {}
    assert "fit several rows" in filled.notes[1]


def test_canvas_gets_a_new_column_once(saved):
    filled = fill_canvas(saved(CANVAS), [grade("11", 7)], ["hw2"], 50)
    assert [row[-1] for row in rows(filled.text)] == ["hw2", "50", "7", "", "", ""]
    assert fill_canvas(saved(filled.text), [grade("11", 7)], ["hw2"], 50).text == filled.text


def test_canvas_keeps_semicolons_and_decimal_commas(saved):
    sheet = "Student;ID;Section;hw1 (1)\nPoints Possible;;;1.000,00\n=A1;11;A;\n"
    filled = fill_canvas(saved(sheet), [grade("11", 33.333)], NAMES, 100)
    assert rows(filled.text, ";")[2] == ["'=A1", "11", "A", "333,33"]


def test_canvas_without_a_sheet():
    grades = [grade("11", 82.5), grade("007", 0), grade("=x", 1), grade("12", None)]
    assert rows(fill_canvas(None, grades, NAMES, 100).text) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "hw1"],
        ["    Points Possible", "", "", "", "", "100"],
        ["11", "11", "", "", "", "82.5"],
        ["007", "", "007", "007", "", "0"],
        ["'=x", "", "'=x", "'=x", "", "1"],
    ]


@pytest.mark.parametrize(
    ("sheet", "written"),
    [(MOODLE, "82.5"), (MOODLE_GERMAN, "16,5"), (MOODLE_CHINESE, "82.5")],
    ids=["en", "de", "zh"],
)
@pytest.mark.parametrize("known_as", [("31",), ("s-1", "S1@example.edu")])
def test_moodle_in_any_language(saved, sheet, written, known_as):
    student, *aliases = known_as
    grades = [grade(student, 82.5, *aliases, comment="-1: a <b> & c\nnext"), grade("32", None)]
    assert changes(sheet, fill_moodle(saved(sheet), grades, 100)) == {
        (1, 4): written,
        (1, 9): "&#45;1: a &lt;b&gt; &amp; c<br>next",
    }


def test_moodle_says_when_it_replaces_a_comment(saved):
    filled = fill_moodle(saved(MOODLE), [grade("32", 1, comment="Late")], 100)
    assert "The sheet's feedback comment was replaced for: 32." in filled.notes


@pytest.mark.parametrize("sheet", [MOODLE.replace("Yes", "No"), MOODLE_CHINESE.replace("是", "否")])
def test_moodle_leaves_a_grade_that_cannot_be_changed(saved, sheet):
    filled = fill_moodle(saved(sheet), [grade("31", 1, comment="Good")], 100)
    assert changes(sheet, filled) == {}
    assert "cannot be changed" in filled.notes[0]


def test_a_grade_made_under_a_groups_number_goes_to_its_members(saved):
    grades = [SheetGrade("12", (), 80, "", "12", "Team A"), SheetGrade("13", (), 9, "", "13", "X")]
    filled = fill_moodle(saved(MOODLE_GROUPS), grades, 100)
    assert changes(MOODLE_GROUPS, filled) == {(1, 5): "80", (2, 5): "80"}
    assert "The grade of X is left out" in filled.notes[0]
    assert filled.notes[2].endswith(": 10 (Submitted for grading - 3 days late).")


def test_a_formula_in_a_moodle_name_stays_text(saved):
    sheet = MOODLE.replace("Student One", "=1+1")
    assert changes(sheet, fill_moodle(saved(sheet), [], 100)) == {(1, 1): "'=1+1"}


def test_the_wrong_sheet_is_refused(saved):
    with pytest.raises(UserError, match="Export the gradebook"):
        fill_canvas(saved(MOODLE), [], NAMES, 100)
    for sheet in (
        CANVAS,
        MOODLE.replace("Maximum Grade", "Scale"),
        MOODLE_GERMAN.replace("20,00", "a\nb"),
    ):
        with pytest.raises(UserError, match="Download grading worksheet"):
            fill_moodle(saved(sheet), [], 100)


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-x", "@SUM(A1)", " =1", "\tx", "\rx", "＝1"])
def test_text_that_starts_like_a_formula_stays_text(cell):
    assert spreadsheet_text(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["", "007", "a=b", "张伟"])
def test_other_text_is_left_alone(cell):
    assert spreadsheet_text(cell) == cell
