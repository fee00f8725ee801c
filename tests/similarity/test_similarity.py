import json
from dataclasses import replace

import numpy as np
import pytest
from bs4 import BeautifulSoup

from autograder.calls import Raised, Returned
from autograder.gradebook import Student, assess
from autograder.grading.trials import Trial
from autograder.grading.wrong_outputs import wrong_outputs
from autograder.notebook.cells import Cell
from autograder.results import QuestionResult, SubmissionResult
from autograder.review import create_app
from autograder.similarity.pairs import REFERENCE, Similarities
from autograder.similarity.texts import fingerprinted
from autograder.text import text
from tests.feedback.returned import run
from tests.lms.making import ipynb, write
from tests.similarity.classes import PROOF, WRITE_UP, Answers, hw1, planted_class


@pytest.fixture(scope="module")
def assignment():
    return hw1()


@pytest.fixture
def draw(assignment):
    return Answers(assignment, seed=1)


def listed(assignment, answers, template=(), members=()):
    """The pairs in order, each with its questions. An answer is a text or a whole result."""
    outline, grades = assignment.outline(), []
    for name, own in answers.items():
        results = {
            q: QuestionResult("wrong", 0, 1, answer=a) if isinstance(a, str) else a
            for q, a in own.items()
        }
        student = Student(name, members=members if name in members else ())
        grades.append(assess(outline, SubmissionResult("graded", questions=results), student))
    found = Similarities(outline, grades, template)
    return {
        frozenset(found.works[i].name for i in pair): [e.question for e in found.evidence(*pair)]
        for pair in found.pairs()
    }


def test_planted_copies_come_first_also_ten_of_one_solution(assignment):
    answers, planted = planted_class(assignment, 300)
    assert set([*listed(assignment, answers)][: len(planted)]) == planted


@pytest.mark.parametrize(("size", "copies", "pairs"), [(5, 2, 1), (8, 5, 0), (8, 6, 0), (12, 3, 3)])
def test_in_a_small_class_what_many_have_is_not_rare(assignment, draw, size, copies, pairs):
    answers = {f"s{n}": {WRITE_UP: draw.honest()[WRITE_UP]} for n in range(size)}
    answers |= dict.fromkeys([*answers][:copies], draw.honest())
    assert sum(REFERENCE not in pair for pair in listed(assignment, answers)) == pairs


def test_a_write_up_or_a_proof_is_evidence_and_so_are_the_reference_solutions(assignment, draw):
    answers = {f"s{n}": {WRITE_UP: draw.honest()[WRITE_UP]} for n in range(20)}
    models = {each.id: each.model_answer for each in assignment.outline().questions}
    answers["s1"] = {WRITE_UP: f"My own start.\n{answers['s0'][WRITE_UP].upper()}"}
    answers["s2"] |= {PROOF: models[PROOF].replace(" m ", " j ").replace("\n", " # mine\n")}
    answers["s3"] |= draw.disguised({"min_norm_alpha": models["min_norm_alpha"]})
    assert listed(assignment, answers) == {
        frozenset(("s0", "s1")): [WRITE_UP],
        frozenset(("s2", REFERENCE)): [PROOF],
        frozenset(("s3", REFERENCE)): ["min_norm_alpha"],
    }


def test_the_template_what_many_share_and_partners_are_left_out(assignment, draw):
    usual, rare = (max(draw.pools[name], key=len) for name in ("gram", "predict"))
    answers = {f"s{n}": {"gram": usual, WRITE_UP: draw.honest()[WRITE_UP]} for n in range(20)}
    assert not listed(assignment, answers)
    answers["s0"]["predict"] = answers["s1"]["predict"] = rare
    assert listed(assignment, answers) == {frozenset(("s0", "s1")): ["predict"]}
    assert not listed(assignment, answers, template=[rare])
    assert not listed(assignment, answers, members=("s0", "s1"))


def test_only_rare_wrong_outputs_are_evidence(assignment):
    wrong = QuestionResult("wrong", 0, 1, wrong_outputs="usual")
    answers = {f"s{n}": {"gram": wrong} for n in range(20)}
    answers["s0"] = answers["s1"] = {"gram": replace(wrong, wrong_outputs="rare")}
    assert listed(assignment, answers) == {frozenset(("s0", "s1")): ["gram"]}


def test_the_digest_of_wrong_outputs():
    def digest(outcome, failure=text("It is off.")):  # noqa: B008
        return wrong_outputs([Trial("a", [{}], [Returned(0)], [outcome], [None], failure)])

    assert digest(Returned(np.array([0.1 + 0.2, 1e300]))) == digest(
        Returned(np.array([0.3, 1e300]))
    )
    values = (0.3, 0.31, (np.ones(2), [1j, "a"]), 3, {"a": [10**5000]})
    assert len({digest(Returned(value)) for value in values} - {""}) == len(values)
    assert digest(Returned(None)) == digest(Raised(("E",), "")) == digest(Returned(1), None) == ""


def test_the_lines_that_are_marked():
    first = fingerprinted("def f(a):\n    return np.sum(a[1:] * a[:-1]) / len(a)", "code")
    line = "    return np.sum(values[1:] * values[:-1]) / len(values)  # mean"
    before = 'def f(values):\n    """Mine."""\n    # All my own.\n    assert not values is None\n'
    second = fingerprinted(before + line, "code")
    assert list(second.lines(set(first.starts))) == [(before, False), (line, True)]


def test_the_templates_lines_are_not_marked(assignment):
    given = "import numpy as np\ndef gram(k, X, Z):  # mine\n"
    own = "    return np.array([[k(x, z) for z in Z] for x in X])"
    result = SubmissionResult(
        "graded", questions={"gram": QuestionResult("wrong", 0, 1, answer=given + own)}
    )
    grades = [assess(assignment.outline(), result, Student(name)) for name in "ab"]
    found = Similarities(assignment.outline(), grades, ["def gram(k, X, Z):\n    ..."])
    assert found.side_by_side(0, 1, "gram") == [[(given, False), (own, True)]] * 2


def test_the_command_and_the_app_find_one_mistake_in_two_spellings(
    course, scaffold, tmp_path, capsys
):
    bodies = {
        "student-1": "return np.var(x) + 0.125  # <script>",
        "student-2": "m = x.mean()\n    return 1 / 8 + sum((v - m) ** 2 for v in x) / len(x)",
        "student-3": "return np.std(x)",
    }
    files = {
        f"{name}.ipynb": ipynb([Cell("code", f"def sample_variance(x):\n    {body}")])
        for name, body in bodies.items()
    }
    run(course, "grade", scaffold, write(tmp_path / "download", files), "--jobs", 1)
    before = list(course.gradebook.grades("stats"))
    capsys.readouterr()
    run(course, "similar", "stats", "--format", "json")
    (pair,) = json.loads(capsys.readouterr().out)
    assert pair["students"] == ["student-1", "student-2"]
    assert pair["evidence"] == [
        {"question": "sample_variance", "kind": "wrong outputs", "overlap": 1, "others": 0}
    ]
    run(course, "similar", "stats")
    shown, progress = capsys.readouterr()
    assert "sample_variance (wrong outputs)" in shown and "3/3" in progress

    client = create_app(course, "token").test_client()
    client.get("/?token=token")
    for hide in False, True:
        with client.session_transaction() as session:
            session["hide_names"] = hide
        pairs = client.get("/stats/similar").text
        link = BeautifulSoup(pairs, "html.parser").find("a", string="Compare")["href"]
        sides = client.get(link).text
        assert "same wrong outputs" in sides and "# &lt;script&gt;" in sides
        assert ("student-1" in pairs, "student-2" in sides) == (not hide, not hide)
    assert client.get("/stats/similar/a/b").status_code == 404
    assert list(course.gradebook.grades("stats")) == before
