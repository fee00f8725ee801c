from dataclasses import replace
from urllib.parse import unquote

import pytest

from autograder.feedback.pages import write_feedback
from autograder.feedback.report import write_report
from autograder.gradebook import Override
from autograder.lms import Roster, RosterEntry
from autograder.results import ProofLine, QuestionResult
from autograder.text import Text, text
from tests.feedback.classroom import RIGHT, enrol, graded, read, words, wrong
from tests.gradebook.sample import mark, record


@pytest.fixture
def report(course, tmp_path):
    return lambda: read(write_report(course, "hw", tmp_path))


def groups(page, section):
    """The students of each group, by its text."""
    return {
        words(item): [words(link) for link in item.select(".people a")]
        for item in page.select(f"#{section} .groups > li")
    }


def test_scores_and_pass_rates(course, report):
    enrol(course, {"a": graded(), "b": graded(wrong("Off.")), "c": graded(wrong("Off."))})
    mark(course, "a", items=("idea", "rigour"))
    page = report()
    assert [words(tile) for tile in page.select(".tiles dd")] == [
        "3 of 3",
        "4 / 15",
        "7.7 / 15",
        "2",
    ]
    bands = [band["aria-label"] for band in page.select(".histogram li") if words(band.b)]
    assert bands == ["4 to 6 points: 2", "14 to 15 points: 1"]
    rates = [words(cell) for cell in page.select(".rates td.figure")]
    assert rates == ["33% of 3", "6 / 10", "100% of 1 so far", "5 / 5"]


def test_mistakes_come_by_frequency_with_their_own_sentences(course, report):
    both = wrong("Rare.", "Common.", "It fails on much.", mistakes=("rare", "common"))
    one = wrong("Common.", mistakes=("common",))
    enrol(course, {"a": graded(both), "b": graded(one), "forgiven": graded(one)})
    mark(course, "forgiven", "code", override=Override(10, "Fine."))
    page = report()
    assert list(groups(page, "mistakes")) == ["2 Common. common a b", "1 Rare. rare a"]
    assert list(groups(page, "commonest")) == ["2code Some code Common."]


def test_unnamed_answers_are_grouped_by_behaviour(course, report):
    results = {
        "a": wrong("Too big.", behaviour="x"),
        "b": wrong("Too big.", behaviour="y"),
        "c": wrong("Far too big.", "It changes K.", behaviour="x", mistakes=("modified",)),
    }
    enrol(course, {student: graded(result) for student, result in results.items()})
    assert list(groups(report(), "mistakes")) == [
        "1 It changes K. modified c",
        "2 Unnamed For example: Too big. a c",
        "1 Unnamed Too big. b",
    ]


def test_proofs_are_grouped_by_what_is_wrong_with_the_line(course, report):
    def proof(reason):
        return graded(
            wrong("Invalid.", proof=(ProofLine("1. k is pd", "invalid", text("{r}", r=reason)),))
        )

    false = [text("False at {k}.", k=k) for k in (0, 1)]
    enrol(course, {"a": proof(false[0]), "b": proof(Text("No rule.")), "c": proof(false[1])})
    found = groups(report(), "mistakes")
    assert list(found.values()) == [["a", "c"], ["b"]]
    assert "At 1. k is pd: No rule." in list(found)[1]


def test_blank_answers_do_not_stand_for_unmarked_ones(course, report):
    blank = replace(graded(), questions={"code": RIGHT, "essay": QuestionResult("missing", 0, 5)})
    enrol(course, {"a": graded(), "b": graded(), "blank": blank})
    assert words(report().select(".rates td.figure")[-1]) == "not marked yet"
    mark(course, "a", items=("idea", "rigour"))
    assert [words(cell) for cell in report().select(".rates td.figure")][2:] == [
        "100% of 1 so far",
        "5 / 5",
    ]


def test_write_ups_are_identical_but_for_blank_space_and_case(course, report):
    essays = {"a": "So $x + y$ is PD.", "b": " so $x+y$\nis pd.", "c": "So $x - y$ is pd."}
    essays |= {"blank": "", "spaces": " "}
    enrol(course, {student: graded(words=essay) for student, essay in essays.items()})
    assert list(groups(report(), "identical").values()) == [["a", "b"]]


def test_a_pictures_label_is_not_shown(course, report):
    enrol(course, {student: graded(words="See [picture dfa785f23be6]") for student in "ab"})
    assert "4 characters The textSee (a picture)" in words(report().select_one("#identical"))


def test_what_needs_a_person(course, report):
    faulty = QuestionResult("grader_error", None, 10, fault="gram.py, line 3")
    enrol(course, {"a": graded(), "b": graded(faulty), "done": graded()})
    course.students.set_roster(Roster(tuple(map(RosterEntry, ("a", "b", "absent")))), "hw")
    mark(course, "done", items=())
    found = groups(report(), "to-do")
    assert list(found.values()) == [["b"], ["a", "b"], ["b"], ["absent"], []]
    assert "gram.py, line 3" in next(iter(found))
    assert "not on the roster: done" in list(found)[-1]


def test_a_finished_class_needs_nobody(course, report):
    enrol(course, {"a": graded()})
    mark(course, "a", items=("idea",))
    page = report()
    assert "Every score is final" in words(page.select_one("#to-do"))
    assert next(iter(groups(page, "mistakes"))).startswith("1 Lost points on: Proves")


def test_a_class_of_nobody(course, report):
    record(course)
    assert words(report().select_one(".tiles dd")) == "0 of 0"


def test_every_link_leads_to_a_page(course, report, tmp_path):
    enrol(course, {student: graded() for student in ("a", "A", "a b#?%", "学生", "../a")})
    written = set(write_feedback(course, "hw", tmp_path))
    links = {tmp_path / unquote(link["href"]) for link in report().select("#students a")}
    assert links == written
    assert len(written) == 5
