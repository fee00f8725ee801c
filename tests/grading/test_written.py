import pytest

from autograder.authoring.master import PLACEHOLDER
from autograder.authoring.shipped import SHIPPED_ROOT
from autograder.intake import Cell, read_submissions

ANSWER = (
    "Each partial sum is pd:\n\n$$\n\\sum_m k^m / m!\n$$\n\n"
    "and so is the limit, 因此成立, as the form is continuous."
)


def markdown(source):
    return Cell("markdown", source)


@pytest.fixture(params=["hw1/hw1.ipynb", "hw1/zh/hw1.ipynb"])
def template(request, hw1):
    """The template's cells, and where its placeholder is."""
    path = SHIPPED_ROOT / "student_templates" / request.param
    ((attempt,),) = read_submissions(path, hw1.question_ids)
    cells = list(attempt.notebook.cells)
    return cells, cells.index(markdown(PLACEHOLDER))


# Each takes the prompt and the cell after the placeholder, and gives the three cells' successors.
EDITS = {
    "replaced": lambda prompt, end: [prompt, markdown(ANSWER), end],
    "placeholder kept": lambda prompt, end: [prompt, markdown(f"{PLACEHOLDER}\n\n{ANSWER}"), end],
    "new cell": lambda prompt, end: [prompt, markdown(PLACEHOLDER), markdown(ANSWER), end],
    "split": lambda prompt, end: [prompt, *map(markdown, ANSWER.split("\n\n", 1)), end],
    "raw cell": lambda prompt, end: [prompt, Cell("raw", ANSWER), end],
    "in the prompt": lambda prompt, end: [markdown(f"{prompt.source}\n\n{ANSWER}"), end],
    "prompt deleted": lambda prompt, end: [markdown(ANSWER), end],
    "end deleted": lambda prompt, end: [prompt, markdown(ANSWER)],
    "copied": lambda prompt, end: [prompt, markdown(ANSWER), prompt, markdown(PLACEHOLDER), end],
    "at the end": lambda prompt, end: [prompt, markdown(PLACEHOLDER), end, markdown(ANSWER)],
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


def test_sentences_in_a_code_cell_reach_the_ta(grade, template):
    cells, at = template
    cells[at] = Cell("code", "# Every partial sum of the series is pd and so is their limit.")
    assert "Every partial sum" in grade(*cells).questions["ex72_writeup"].answer
