import pytest

from autograder.errors import UserError
from autograder.lms import Roster, RosterEntry
from autograder.lms.submissions import read_roster
from tests.lms.lms_sheets import CANVAS, MOODLE, MOODLE_CHINESE, MOODLE_GERMAN
from tests.lms.making import write

CLEAN = "id,name,email\n007,Élève Un,s1@example.edu\n7,Student Two,s2@example.edu\n"
ENTRIES = (
    RosterEntry("007", "Élève Un", "s1@example.edu"),
    RosterEntry("7", "Student Two", "s2@example.edu"),
)
SAVED = {
    "clean": CLEAN,
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows": CLEAN.encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces": CLEAN.replace(",", " , ").replace("Student Two ,", '"Student Two",'),
    "titles": CLEAN.replace("id,name,email", "Student ID,FULL NAME,E-mail"),
    "title rows": "Student,,\nKernel methods, spring\n\n" + CLEAN + ",,\n\n",
    "kept as text": CLEAN.replace("007", '="007"').replace("\n7", "\n'7"),
    "from pandas": CLEAN.replace("\n7,", "\n7.0,").replace("e Un", "e\xa0Un"),
    "a role column": "id,name,email,\n" + CLEAN.partition("\n")[2].replace("\n", ",Student\n"),
    "a repeated row": CLEAN + CLEAN,
    "split names": "Last Name,Email,First Name,SID\n"
    "Un,s1@example.edu,Élève,007\nTwo,s2@example.edu,Student,7",
}


@pytest.fixture
def read(tmp_path):
    return lambda content: read_roster(write(tmp_path, {"roster.csv": content}) / "roster.csv")


@pytest.mark.parametrize("way", SAVED)
def test_a_roster_reads_the_same_however_it_was_saved(read, way):
    assert read(SAVED[way]).entries == ENTRIES


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_chinese_roster(read, encoding):
    roster = read("序号,学号,姓名\n1,001,王芳\n2,002,刘洋\n".encode(encoding))
    assert roster.entries == (RosterEntry("001", "王芳"), RosterEntry("002", "刘洋"))


@pytest.mark.parametrize("title", ["student", "email"])
def test_one_column_is_enough(read, title):
    assert [entry.id for entry in read(f"{title}\na@x\nb@x\n").entries] == ["a@x", "b@x"]


def test_a_canvas_gradebook_is_a_roster(read):
    assert read(CANVAS).entries == (
        RosterEntry("11", "One, Student", "", ("007", "s1")),
        RosterEntry("12", "Two, Student", "", ("11", "s2")),
        RosterEntry("13", "Two, Student", "", ("s3",)),
    )


@pytest.mark.parametrize("sheet", [MOODLE, MOODLE_GERMAN, MOODLE_CHINESE], ids=["en", "de", "zh"])
def test_a_moodle_worksheet_is_a_roster(read, sheet):
    assert read(sheet).entries == (
        RosterEntry("31", "Student One", "s1@example.edu", ("Participant 31",)),
        RosterEntry("32", "Student Two", "s2@example.edu", ("Participant 32",)),
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header row"),
        ("s1,Student One\n", "no header row"),
        ("id,name\n", "lists no students"),
        ("id,name\n,Student One\n", "no id for 'Student One'"),
        ("id,name\n1,A\n1,B\n", "two different rows for the id 1"),
        ("id,name\n2.02611E+11,A\n", "has rounded"),
        ("id,name\n1,One, Student\n", "row 2, has more cells"),
        ('id,name\n1,"A\n2,B\n', "quote that is not closed"),
        (b"PK\x03\x04", "Save it as CSV"),
    ],
)
def test_a_faulty_roster_has_its_cause_named(read, content, cause):
    with pytest.raises(UserError, match=cause):
        read(content)


ROSTER = Roster(
    [
        *ENTRIES,
        RosterEntry("ab1", "Twin, Student", "t1@example.edu", ("7", "login")),
        RosterEntry("ab2", "Student Twin", "t2@example.edu"),
    ]
)


@pytest.mark.parametrize(
    ("student", "known", "expected"),
    [
        ("007", {}, "007"),
        ("7", {}, "7"),
        ("07", {}, None),
        (" AB1 ", {}, "ab1"),
        ("Login", {}, "ab1"),
        ("t2", {}, "ab2"),
        ("500", {"email": "T2@example.edu"}, "ab2"),
        ("ab1", {"email": "t2@example.edu"}, "ab2"),
        ("500", {"name": "unélève"}, "007"),
        ("500", {"name": "unélève", "has_namesake": True}, None),
        ("500", {"name": "Élève Un", "email": "another@example.edu"}, None),
        ("500", {"name": "Student Twin"}, None),
        ("", {}, None),
    ],
)
def test_matching(student, known, expected):
    entry = ROSTER.match(student, **known)
    assert (entry and entry.id) == expected
