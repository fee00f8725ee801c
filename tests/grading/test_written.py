import re

import pytest

from autograder.authoring.loading import load_assignment
from autograder.authoring.shipped import SHIPPED_ROOT
from autograder.grading.grader import Grader
from autograder.lms.submissions import read_submissions
from autograder.notebook.cells import PLACEHOLDER, PLACEHOLDERS, Cell, Notebook
from autograder.notebook.pictures import inlined

ANSWER = (
    "Each partial sum is pd:\n\n$$\n\\sum_m k^m / m!\n$$\n\n"
    "and so is the limit, 因此成立, as the form is continuous."
)
HALVES = ANSWER.split("\n\n", 1)


def markdown(source):
    return Cell("markdown", source)


def before_last_line(cell, words):
    start, _, last = cell.source.strip().rpartition("\n")
    return f"{start}\n{words}\n{last}"


def reworded(cell):
    return markdown(f"{cell.source.strip()[:-3]} ok.")


@pytest.fixture(params=["hw1/hw1.ipynb", "hw1/zh/hw1.ipynb"])
def template(request, hw1):
    """The template's cells, and where its placeholder is."""
    path = SHIPPED_ROOT / "student_templates" / request.param
    ((attempt,),) = read_submissions(path, hw1.question_ids)
    cells = list(attempt.notebook.cells)
    return cells, cells.index(markdown(PLACEHOLDERS["zh" if "zh" in request.param else "en"]))


# Each takes the prompt and the cell after the placeholder, and gives the three cells' successors.
EDITS = {
    "replaced": lambda prompt, end: [prompt, markdown(ANSWER), end],
    "placeholder kept": lambda prompt, end: [prompt, markdown(f"{PLACEHOLDER}\n\n{ANSWER}"), end],
    "new cell": lambda prompt, end: [prompt, markdown(PLACEHOLDER), markdown(ANSWER), end],
    "split": lambda prompt, end: [prompt, *map(markdown, HALVES), end],
    "raw cell": lambda prompt, end: [prompt, Cell("raw", ANSWER), end],
    "in the prompt": lambda prompt, end: [markdown(f"{prompt.source}\n\n{ANSWER}"), end],
    "prompt deleted": lambda prompt, end: [markdown(ANSWER), end],
    "end deleted": lambda prompt, end: [prompt, markdown(ANSWER)],
    "copied": lambda prompt, end: [prompt, markdown(ANSWER), prompt, markdown(PLACEHOLDER), end],
    "at the end": lambda prompt, end: [prompt, markdown(PLACEHOLDER), end, markdown(ANSWER)],
    "in the next cell": lambda prompt, end: [prompt, markdown(before_last_line(end, ANSWER))],
    "continued later": lambda prompt, end: [prompt, markdown(HALVES[0]), end, markdown(HALVES[1])],
    "master reworded": lambda prompt, end: [reworded(prompt), markdown(ANSWER), reworded(end)],
    "a string": lambda prompt, end: [prompt, Cell("code", f"ex72_writeup = {ANSWER!r}"), end],
}


@pytest.mark.parametrize("edit", EDITS)
def test_the_write_up_is_found_whole_and_alone(grade, template, edit):
    cells, at = template
    cells[at - 1 : at + 2] = EDITS[edit](cells[at - 1], cells[at + 1])
    result = grade(*cells).questions["ex72_writeup"]
    assert (result.status, result.score, result.answer) == ("needs_review", None, ANSWER)


def test_a_name_at_the_top_is_not_a_write_up(grade, template):
    result = grade(markdown("student-01, group 2"), *template[0]).questions["ex72_writeup"]
    assert (result.status, result.score) == ("missing", 0)


def test_a_notebook_of_ones_own_needs_only_a_heading(grade):
    result = grade(markdown("## ex72_writeup"), markdown("Short."), "x = 1")
    assert result.questions["ex72_writeup"].answer.endswith("Short.")


@pytest.mark.parametrize(
    "source",
    [
        "# Every partial sum of the series is pd and so is their limit.",
        'answer = """Every partial sum of the series is pd and so is their limit."""',
        "# e^k = sum k^m / m!, k^m pd",
        "Image('proof.png')",
    ],
)
def test_sentences_in_a_code_cell_reach_the_ta(grade, template, source):
    cells, at = template
    cells[at] = Cell("code", source)
    assert source in grade(*cells).questions["ex72_writeup"].answer


def test_a_short_chinese_answer_is_not_taken_for_a_name(grade):
    answer = "泰勒展开后每项系数非负，各次幂正定，和与极限仍然正定，证毕。"
    assert grade(markdown(answer)).questions["ex72_writeup"].answer == answer


def test_an_answer_that_goes_on_from_a_line_of_the_prompt_is_kept(grade, template):
    cells, at = template
    cells[at - 1] = markdown(f"{cells[at - 1].source.strip()} Schur.")
    assert grade(*cells).questions["ex72_writeup"].answer.endswith("Schur.")


def test_pasted_pictures_are_answers_that_differ_as_the_pictures_do(grade, template):
    def answer(data):
        cells, at = template
        attached = {"my scan.png": {"image/png": data}}
        cells[at] = markdown(inlined("![scan](attachment:my%20scan.png)", attached))
        return grade(*cells).questions["ex72_writeup"].answer

    large = "AAAA" * 100_000
    assert answer(large) == answer([large[:76] + "\n", large[76:]]) != answer(large + "BBBB")
    assert re.fullmatch(r"\[picture \w{12}\]", answer(large))


@pytest.fixture(scope="module")
def hw2():
    return load_assignment("hw2")


@pytest.fixture
def grade_hw2(grader, hw2):
    grader = Grader(hw2, grader.sandbox, grader.limits)
    return lambda cells: grader.grade(Notebook(tuple(cells), {}), b"").questions


def test_each_of_several_write_ups_gets_its_own_words(hw2, grade_hw2):
    results = grade_hw2(
        Cell(cell.kind, cell.source.replace(PLACEHOLDER, f"About {cell.question}."))
        for cell in hw2.given["en"]
    )
    found = {n: r.answer for n, r in results.items() if r.status == "needs_review"}
    assert found == {name: f"About {name}." for name in hw2.question_ids if "writeup" in name}


@pytest.mark.parametrize(
    "cells",
    [
        [f"## representer_writeup\n{ANSWER}\n## riesz_writeup\nBy Riesz."],
        [f"## representer_writeup\n{ANSWER}", "## Q10\nBy Riesz."],
        [f"## rkhs_writeup\n{ANSWER}", "## 第10题riesz_writeup", "As in rkhs_writeup. By Riesz."],
    ],
)
def test_one_write_up_does_not_swallow_another(grade_hw2, cells):
    assert "By Riesz." in grade_hw2(map(markdown, cells))["riesz_writeup"].answer


def test_a_short_note_does_not_hide_a_misplaced_write_up(grade, template):
    cells, at = template
    cells.insert(at - 1, markdown(ANSWER))
    assert ANSWER in grade(*cells, markdown("Thanks!")).questions["ex72_writeup"].answer
