from datetime import UTC, datetime

import pytest

from autograder.errors import UserError
from autograder.lms import Roster, RosterEntry
from autograder.lms.submissions import read_roster, read_submissions
from autograder.notebook.cells import Notebook
from tests.lms.lms_sheets import MOODLE, MOODLE_GROUPS, MOODLE_GROUPS_GERMAN
from tests.lms.making import GOOD, IDS, OTHER, attempts, cells, code, read, write, zipped

STAMP = "2026_03_01T09_30_15_123456"


def otter(notebook):
    return zipped({"hw1.ipynb": notebook, ".OTTER_LOG": b"\x80", "__zip_filename__": "hw1.zip"})


def strays(path, **options):
    return [stray.removeprefix("export/") for stray in read(path, **options).not_graded]


def roster(*ids):
    return Roster(map(RosterEntry, ids))


@pytest.fixture(params=["folder", "zip", "zipped folder"])
def download(request, tmp_path):
    """Saves these files as a class, in each of the ways that one arrives."""

    def save(files):
        if request.param == "folder":
            return write(tmp_path, files)
        wrapper = "export/" if request.param == "zipped folder" else ""
        archive = zipped({wrapper + name: data for name, data in files.items()})
        return write(tmp_path, {"class.zip": archive}) / "class.zip"

    return save


def test_a_plain_folder(download):
    good = {"007.ipynb": GOOD, "a.b.IPYNB.json": GOOD, "s.3/x/hw1.ipynb": GOOD, "张伟.txt": GOOD}
    rest = {"s5.zip": otter(GOOD), "s5.pdf": "", "s6.pdf": "", "roster.csv": "", "notes.txt": ""}
    path = download(good | rest | {".DS_Store": ""})
    assert {student: each.status for student, (each,) in attempts(path).items()} == {
        **dict.fromkeys(["007", "a.b", "s.3", "张伟", "s5"], "readable"),
        "s6": "unreadable",
    }
    submissions = read_submissions(path, IDS)
    assert (len(submissions), strays(path)) == (6, ["notes.txt", "roster.csv"])
    assert all(each.submitted_at is None for (each,) in submissions)


@pytest.mark.parametrize("ending", [f"_{STAMP}", "_2026_03_01", "_2026_3_1_final"])
def test_dates_in_names_are_not_canvas_ids(download, ending):
    students = {f"s1{ending}", f"s2{ending}"}
    assert set(attempts(download({f"{name}.zip": otter(GOOD) for name in students}))) == students


def test_the_latest_otter_export_counts(download):
    later = STAMP.replace("03_01", "03_02")
    files = {
        f"s1/hw1 (1)_{later}.zip": otter(OTHER),
        f"s1/hw1_{STAMP}.zip": otter(GOOD),
        "s2.ipynb": GOOD,
    }
    found = attempts(download(files))["s1"]
    assert [each.notebook.cells for each in found] == [cells(), cells(1)]
    assert found[-1].submitted_at is None


@pytest.mark.parametrize(
    ("name", "data"),
    [("s1.ipynb", GOOD), ("s1.zip", otter(GOOD)), ("s1.zip", zipped({"a/b.ipynb": GOOD}))],
    ids=["notebook", "otter", "zip"],
)
def test_one_students_file(tmp_path, name, data):
    write(tmp_path, {name: data, "s2.ipynb": OTHER})
    ((attempt,),) = read_submissions(tmp_path / name, IDS)
    assert (attempt.student, attempt.digest) == ("s1", Notebook(cells()).digest)


def test_a_notebook_gets_its_helper_but_never_a_classmates_script(tmp_path):
    write(tmp_path, {"s1.ipynb": code("from s2 import gram"), "s2.py": "gram = 1"})
    assert set(attempts(tmp_path / "s1.ipynb")["s1"][0].notebook.files) == {"s2.py"}
    assert not attempts(tmp_path)["s1"][0].notebook.files
    write(tmp_path, {"s3.ipynb": GOOD})
    assert not attempts(tmp_path / "s1.ipynb")["s1"][0].notebook.files


def test_files_are_read_only_when_their_turn_comes(tmp_path):
    students = iter(read_submissions(write(tmp_path, {"a.ipynb": GOOD, "b.ipynb": GOOD}), IDS))
    next(students)
    (tmp_path / "b.ipynb").unlink()
    assert "cannot be opened" in str(next(students)[0].message)


def test_canvas(download):
    path = download(
        {
            "student01_11_901_hw_1_2_final.ipynb": GOOD,
            "student01_11_902_report.pdf": "%PDF",
            "de_la_student_LATE_12_903_HW1 (2).ipynb": GOOD,
            f"张伟_13_904_hw1_{STAMP}.zip": otter(GOOD),
            "张伟_2019_905_hw1.ipynb": GOOD,
            "LATE_anon_aB3x9_906_hw1.ipynb": GOOD,
            "student06_16_link.html": "<html>",
            "emailed.ipynb": GOOD,
        }
    )
    with pytest.raises(UserError, match=r"emailed.ipynb\). Give --layout canvas"):
        read(path)
    assert "emailed" in attempts(path, layout="students")
    assert "emailed" in attempts(path, roster=roster("emailed"))
    assert {
        student: (each.name, each.late, each.order, each.status, each.has_namesake)
        for student, (each,) in attempts(path, layout="canvas").items()
    } == {
        "11": ("student01", False, 902, "readable", False),
        "12": ("de_la_student", True, 903, "readable", False),
        "13": ("张伟", False, 904, "readable", True),
        "2019": ("张伟", False, 905, "readable", True),
        "anon_aB3x9": ("", True, 906, "readable", False),
        "16": ("student06", False, None, "unreadable", False),
    }
    assert strays(path, roster=roster("11")) == ["emailed.ipynb"]


@pytest.mark.parametrize(
    ("names", "listed", "users"),
    [
        ("mon_1_501_9001_hw1 tue_1_502_9002_hw1", "", "501 502"),
        ("7_501_9001_hw1 2024_502_9002_hw1", "", "501 502"),
        ("team_12_LATE_501_9001_hw1", "", "501"),
        ("a_501_9001_2024_hw1 b_502_9002_01_hw1 c_503_9003_2026_3_1_hw1", "", "501 502 503"),
        ("a_501_9001_20231234_hw1 a_501_9002_hw1", "", "501"),
        ("a_501_9001_20231234_hw1 team_12_502_9002_hw1", "501 502", "501 502"),
        ("a_1_501_9001_hw1", "1", "1"),
    ],
)
def test_numbers_around_canvas_ids(download, names, listed, users):
    path = download({f"{name}.ipynb": GOOD for name in names.split()})
    assert list(attempts(path, roster=roster(*listed.split()))) == users.split()


def test_a_canvas_name_that_nothing_settles_is_a_question(download):
    with pytest.raises(UserError, match=r"user 501 or 9001\. Give Canvas's gradebook as --roster"):
        read(download({"a_501_9001_20231234_hw1.ipynb": GOOD}))


def test_canvas_resubmissions_go_by_attachment_id(download):
    notebook = code("from util import gram")
    files = {
        "a_1_98_hw1.ipynb": notebook,
        "a_1_99_util.py": "old",
        "a_1_100_util-1.py": "new",
        "a_1_101_hw1-1.ipynb": notebook,
        "a_LATE_1_102_final.ipynb": notebook,
        "b_2_103_hw1.ipynb": GOOD,
        "b_2_104_other.ipynb": OTHER,
    }
    found = attempts(download(files))
    assert [(each.order, each.late, each.notebook.files) for each in found["1"]] == [
        (99, False, {"util.py": b"old"}),
        (101, False, {"util.py": b"new"}),
        (102, True, {}),
    ]
    assert [each.status for each in found["2"]] == ["ambiguous"]


def test_each_otter_export_in_canvas_is_an_attempt(download):
    later = STAMP.replace("03_01", "03_02")
    files = {f"a_1_98_hw1_{STAMP}.zip": otter(GOOD), f"a_1_99_hw1 (1)_{later}.zip": otter(OTHER)}
    found = attempts(download(files))["1"]
    assert [each.notebook.cells for each in found] == [cells(), cells(1)]


@pytest.mark.parametrize(
    ("names", "students"),
    [
        ("submissions/s1.ipynb submissions/s2.ipynb roster.csv", "s1 s2"),
        ("hw1_submissions/s1/hw1.ipynb hw1_submissions/s2.ipynb roster.csv", "s1 s2"),
        ("week/a.ipynb week/b.ipynb week/c.ipynb week/d/hw1.ipynb roster.csv", "a b c d"),
        ("week/a_1_8_hw1.ipynb week/b_2_9_hw1.ipynb roster.csv", "1 2"),
        ("s1.ipynb submissions/s2.ipynb", "s1"),
        ("week/a.ipynb week/b.ipynb roster.csv", "a b"),
        ("s1/hw1_v1.ipynb s1/final.ipynb s1/s1_b.ipynb roster.csv", "s1"),
        ("s1/a.ipynb s1/Untitled.ipynb s1/Untitled1.ipynb s1/Untitled2.ipynb roster.csv", "s1"),
        ("s1/kernels.ipynb s2/ridge.ipynb submissions.zip", "s1 s2"),
        ("s1.ipynb submissions.ipynb", "s1 submissions"),
        ("s1/hw1.ipynb s1/a.ipynb s1/b.ipynb s1/c.ipynb roster.csv", "s1"),
    ],
)
def test_a_folder_that_holds_the_class_is_no_student(download, names, students):
    assert list(attempts(download(dict.fromkeys(names.split(), GOOD)))) == students.split()


@pytest.mark.parametrize(
    ("files", "students"),
    [
        ({"hw1.ipynb": GOOD, "scratch.ipynb": code("1 + 1")}, ["s9"]),
        ({"hw1/HW1.ipynb": GOOD, "hw1/hw1 (2).ipynb": OTHER}, ["s9"]),
        ({"hw1.pdf": "%PDF"}, ["s9"]),
        ({"hw1.ipynb": GOOD, "s1.ipynb": GOOD, "s2.ipynb": GOOD}, ["hw1", "s1", "s2"]),
        ({"s1.pdf": "", "s2.pdf": ""}, ["s1", "s2"]),
        ({"s1.ipynb": GOOD, "s2.ipynb": code("1 + 1")}, ["s1", "s2"]),
    ],
)
def test_one_students_zip_is_told_from_a_class(tmp_path, files, students):
    assert list(attempts(write(tmp_path, {"s9.zip": zipped(files)}) / "s9.zip")) == students


def test_a_zip_that_may_be_a_student_or_a_class_is_a_question(tmp_path):
    path = write(tmp_path, {"s9.zip": zipped({"hw1.ipynb": GOOD, "s1.ipynb": GOOD})}) / "s9.zip"
    with pytest.raises(UserError, match="--layout one-student"):
        read(path)
    assert list(attempts(path, layout="one-student")) == ["s9"]
    assert list(attempts(path, roster=roster("s9"))) == ["s9"]
    assert list(attempts(path, layout="students")) == ["hw1", "s1"]


BLANK = code("def gram(k, X, Z): ...")


@pytest.mark.parametrize(
    "late",
    [
        {"late/s1.ipynb": GOOD, "late/s2.ipynb": BLANK},
        {"late/s1/hw1.ipynb": GOOD, "late/s2/hw1.ipynb": BLANK},
        {"late/hw1_s1.ipynb": GOOD, "late/s2.ipynb": GOOD},
        {"late.zip": zipped({"s1.ipynb": GOOD, "s2.ipynb": BLANK})},
        {"late/s2.ipynb": GOOD},
        {f"late/s1_{STAMP}.zip": otter(GOOD), "late/s2.zip": otter(GOOD)},
    ],
)
def test_a_folder_that_may_hold_students_is_not_graded_as_one(download, late):
    path = download(late | {"s3.ipynb": GOOD})
    found = attempts(path)
    assert (found["late"][0].status, found["s3"][0].status) == ("ambiguous", "readable")
    assert "s2" in str(found["late"][0].message)
    for settled in ({"layout": "sections"}, {"roster": roster("s2", "s3")}, {"graded": ["s2"]}):
        found = attempts(path, **settled)
        assert ("late" in found, found["s2"][0].status) == (False, "readable")
    for settled in ({"layout": "students"}, {"roster": roster("late")}, {"graded": ["late"]}):
        assert attempts(path, **settled)["late"][0].status == "readable"


def test_sections(download):
    path = download({f"section{n}/s{n}{m}.ipynb": GOOD for n in "12" for m in "12"})
    with pytest.raises(UserError, match=r"or several: .*section1, .*section2.*--layout"):
        read(path)
    assert list(attempts(path, layout="sections")) == ["s11", "s12", "s21", "s22"]


def test_a_student_in_two_sections_loses_no_notebook(download):
    path = download({"s1.ipynb": GOOD, "late/s1.ipynb": OTHER})
    (attempt,) = attempts(path, layout="sections")["s1"]
    assert (attempt.status, len(attempt.not_graded)) == ("ambiguous", 2)


@pytest.mark.parametrize(
    "names", ["hw1 template scratch", "kernels hw1 Untitled1", "s1_hw1 hw1_blank Untitled"]
)
def test_a_students_work_template_and_scratch_notebook(download, names):
    work, *rest = (f"s1/{name}.ipynb" for name in names.split())
    path = download({work: GOOD, rest[0]: BLANK, rest[1]: code("1"), "s2.ipynb": GOOD})
    submissions = read(path)
    (attempt,), _ = submissions
    assert (attempt.student, attempt.digest) == ("s1", Notebook(cells()).digest)
    assert {name.removeprefix("export/") for name in submissions.not_graded} == set(rest)


def worksheet(tmp_path_factory, content):
    return read_roster(write(tmp_path_factory.mktemp("roster"), {"w.csv": content}) / "w.csv")


@pytest.mark.parametrize("sheet", [MOODLE_GROUPS, MOODLE_GROUPS_GERMAN], ids=["en", "de"])
def test_a_moodle_groups_work_goes_to_its_members(download, tmp_path_factory, sheet):
    folders = ["Team A_12", "Team B_10", "Default group", "Team C_11"]
    path = download({f"{name}_assignsubmission_file/a.ipynb": GOOD for name in folders})
    submissions = read(path, roster=worksheet(tmp_path_factory, sheet))
    assert {each.student: each.source.split("/")[-2][:6] for (each,) in submissions} == {
        "10": "Team A",
        "11": "Team A",
        "12": "Team B",
        "13": "Defaul",
    }
    assert ["Team C" in name for name in submissions.not_graded] == [True]
    assert submissions.notes[-1].endswith("3 days late); 12 (Draft (not submitted)).")


@pytest.mark.parametrize("folder", ["Team A_31", "Default group"])
def test_a_moodle_group_with_no_known_members_is_a_question(download, tmp_path_factory, folder):
    path = download({f"{folder}_assignsubmission_file/a.ipynb": GOOD})
    with pytest.raises(UserError, match="worksheet as --roster"):
        read(path, roster=worksheet(tmp_path_factory, MOODLE))


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle(download, joint):
    files = {
        f"Élève Un_31_assignsubmission_file{joint}hw1.ipynb": code("from util import gram"),
        f"Élève Un_31_assignsubmission_file{joint}util.py": "",
        f"Élève Un_31_assignsubmission_onlinetext{joint}onlinetext.html": "<p>",
        f"Élève Un_32_assignsubmission_file{joint}hw_1_2_x.zip": otter(GOOD),
    }
    assert {
        student: (each.name, list(each.notebook.files))
        for student, (each,) in attempts(download(files)).items()
    } == {"31": ("Élève Un", ["util.py"]), "32": ("Élève Un", [])}


METADATA = """---
submission_9:
  :submitters:
  - {":name": Student 01, ":sid": 007, ":email": s1@example.edu}
  :created_at: 2026-03-01 23:30:00.123456789 -08:00
submission_10:
  :submitters:
  - :name: Student 01
    :sid: '007'
    :email: s1@example.edu
  - :name: Student 02
    :sid:
    :email: s2@example.edu
  :created_at: 2026-03-02 01:00:00.000000000 Z
submission_11:
  :submitters:
  - {":sid": "0", ":email": s3@example.edu}
  - {":sid": "0", ":email": s4@example.edu}
"""


def test_gradescope(download):
    notebooks = {f"submission_{n}/hw1.ipynb": GOOD for n in (9, 10, 12)}
    path = download(notebooks | {"submission_metadata.yml": METADATA})
    found = attempts(path)
    assert list(found) == ["007", "s2@example.edu", "s3@example.edu", "s4@example.edu"]
    assert [(each.order, each.submitted_at) for each in found["007"]] == [
        (10, datetime(2026, 3, 2, 1, tzinfo=UTC)),
        (9, datetime(2026, 3, 2, 7, 30, 0, 123456, tzinfo=UTC)),
    ]
    assert (found["007"][0].name, found["007"][0].email) == ("Student 01", "s1@example.edu")
    assert found["s2@example.edu"][0].notebook == Notebook(cells())
    assert "no files" in str(found["s3@example.edu"][0].message)
    assert strays(path) == ["submission_12/hw1.ipynb"]


@pytest.mark.parametrize(
    ("files", "given", "advice"),
    [
        ({}, "nowhere", "Check the path"),
        ({"roster.csv": ""}, "", "has no submissions"),
        ({"roster.csv": "id"}, "roster.csv", "has no submissions"),
        ({"submissions.zip": zipped({"a.ipynb": GOOD})}, "", "only submissions.zip"),
        ({"class.zip": b"PK"}, "class.zip", "Download it again"),
        ({"submission_metadata.yml": "a: ["}, "", "from Gradescope again"),
        ({"submission_metadata.yml": ""}, "", "from Gradescope again"),
    ],
)
def test_a_download_that_cannot_be_read(tmp_path, files, given, advice):
    with pytest.raises(UserError, match=advice):
        read_submissions(write(tmp_path, files) / given, IDS)
