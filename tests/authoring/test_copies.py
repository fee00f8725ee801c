"""`kernelgrade new --from`, and the table of points."""

import pytest

from autograder.audit.samples import read_samples
from autograder.authoring.loading import load_assignment
from autograder.authoring.new import new_assignment
from autograder.errors import UserError
from autograder.gradebook.staff_files import other_assignments
from tests.authoring.scaffolded import edit


@pytest.fixture
def copy(tmp_path):
    new_assignment(tmp_path / "mine", "hw1")
    return tmp_path / "mine"


def test_a_copy_uses_only_its_own_files_and_can_be_copied(copy, tmp_path):
    new_assignment(tmp_path / "again", copy)
    assignment, original = load_assignment(tmp_path / "again"), load_assignment("hw1")
    assert all(path.is_relative_to(assignment.folder) for path in assignment.sources.values())
    assert (assignment.name, assignment.given) == ("again", original.given)
    assert assignment.outline().questions == original.outline().questions


def test_one_deleted_line_drops_a_question_everywhere(copy):
    edit(copy / "questions.py", "    gaussian_gram=10,\n", "")
    assignment = load_assignment(copy)
    assert assignment.dropped == ("gaussian_gram",)
    assert list(read_samples(assignment)) == list(assignment.question_ids)
    assert sum(question.points for question in assignment.questions) == 90
    for lang, heading in ("en", "Question 2: `ridge_alpha`"), ("zh", "第 2 题：`ridge_alpha`"):
        notebook = "\n".join(cell.source for cell in assignment.given[lang])
        assert heading in notebook and "show_feature_orders" in notebook
        assert "gaussian_gram" not in notebook
    assert "hw1" not in other_assignments(assignment) and "hw2" in other_assignments(assignment)


def test_a_rubric_follows_its_questions_points(copy):
    edit(copy / "questions.py", "ex72_writeup=10", "ex72_writeup=3.33")
    question = load_assignment(copy).outline().questions[-1]
    assert question.points == 3.33
    assert [item.points for item in question.rubric] == [0.99, 0.33, 0.67, 0.67, 0.67]


def test_a_new_question_with_points_of_its_own_needs_no_entry(copy):
    new = "from autograder.authoring import value\nn = value('n', title='N', points=1, answer=3)\n"
    edit(copy / "questions.py", "POINTS = ", new + "POINTS = ")
    assert load_assignment(copy).question_ids[-1] == "n"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("    gram=10", "    gramm=10", "gramm: POINTS lists it"),
        ("    gram=10", "    gram=0", "positive number"),
        ("    gram=10", "    **{'gram': 10}", "write the table as"),
        ("POINTS = Points(", "dict(", "it needs points"),
    ],
)
def test_an_authors_error_in_the_table_is_named(copy, old, new, words):
    edit(copy / "questions.py", old, new)
    with pytest.raises(UserError, match=words):
        load_assignment(copy)


def test_a_question_that_mentions_a_dropped_one_is_named(copy):
    edit(copy / "questions.py", "    gram=10,\n", "")
    assert "question predict still" in " ".join(load_assignment(copy).mentions_of_dropped())


def test_only_the_starter_question_leaves_the_notebook_with_its_code(scaffold):
    (scaffold / "questions.py").write_text(
        "from autograder.authoring import value\n"
        "x = value('x', title='X', points=1, answer=1)  # in place of sample_variance"
    )
    assignment = load_assignment(scaffold)
    assert [cell.question for cell in assignment.given["en"]] == [None, None, "x", "x"]
    edit(scaffold / "stats.ipynb", '"starter"', "")
    with pytest.raises(UserError, match="delete its cells, from `# BEGIN QUESTION`"):
        load_assignment(scaffold)
