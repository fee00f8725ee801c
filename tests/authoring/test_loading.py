import shutil
import sys

import numpy as np
import pytest

from autograder.audit.run import audit
from autograder.authoring.loading import load_assignment
from autograder.authoring.new import new_assignment
from autograder.errors import UserError
from autograder.grading.fingerprint import fingerprint
from autograder.sandbox import Limits
from tests.authoring.scaffolded import edit


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("points=10", "points=-1", "points must be a positive number"),
        ("solutions.sample_variance", "solutions.nothing", "AttributeError"),
        ("credit=0.5", "credit=5", "divides_by_n needs a credit"),
        ("def divides_by_n(x)", "def divides_by_n(x, y)", "must take the arguments x"),
        ("def divides_by_n(x):", "def divides_by_n(x)", "SyntaxError"),
        ('"many values", x=', '"many values", y=', "must give exactly x"),
        ("def divides_by_n(x)", "def sample_variance(x)", "it is lost"),
        ("rng.normal", "rng.abnormal", "AttributeError"),
    ],
)
def test_an_authors_error_names_the_file_and_the_question(scaffold, old, new, words):
    edit(scaffold / "questions.py", old, new)
    with pytest.raises(UserError) as caught:
        audit(load_assignment(scaffold), seeds=1)
    assert str(scaffold / "questions.py") in str(caught.value)
    assert "question sample_variance" in str(caught.value)
    assert words in str(caught.value)


def test_a_fingerprint_changes_with_every_file_that_a_result_comes_from(scaffold):
    def current():
        return fingerprint(load_assignment(scaffold), Limits())

    seen = [current()]
    assert current() == seen[0]
    (scaffold / "data").mkdir()
    for change in (
        lambda: edit(
            scaffold / "questions.py", "import solutions", "import solutions\nT = [0] * 99"
        ),
        lambda: edit(scaffold / "questions.py", "[0] * 99", "[0] * 49 + [1] + [0] * 49"),
        lambda: edit(scaffold / "solutions.py", "len(x) - 1", "len(x) - 2"),
        lambda: edit(scaffold / "stats.ipynb", "import numpy as np", "import numpy as np, math"),
        lambda: (scaffold / "data/table.csv").write_text("1"),
        lambda: (scaffold / "data/table.csv").write_text("2"),
    ):
        change()
        assert current() not in seen
        seen.append(current())
    assert fingerprint(load_assignment(scaffold), Limits(seconds=9)) not in seen


def test_assignments_do_not_see_each_other_or_stay_imported(scaffold, tmp_path):
    other = shutil.copytree(scaffold, tmp_path / "other")
    edit(other / "solutions.py", "len(x) - 1", "len(x) - 2")
    before = sys.path[:], sys.modules.get("solutions")
    first, second = (load_assignment(path).questions[0].reference for path in (scaffold, other))
    x = np.array([1.0, 2.0, 6.0])
    assert (first(x), second(x)) == (7, 14)
    assert (sys.path, sys.modules.get("solutions")) == before


def test_a_bundle_holds_only_what_the_assignment_uses(scaffold):
    (scaffold / "course").mkdir()
    (scaffold / "course/secret").write_text("hush")
    names = {name.rpartition("/")[2] for name in load_assignment(scaffold).bundle.files}
    assert names == {"questions.py", "solutions.py", "stats.ipynb"}


def test_new_overwrites_nothing(scaffold):
    with pytest.raises(UserError, match="exists already"):
        new_assignment(scaffold)
