import shutil
import sys

import numpy as np
import pytest

from autograder.audit.run import audit
from autograder.authoring.loading import load_assignment
from autograder.authoring.new import new_assignment
from autograder.errors import UserError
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
def test_a_slip_names_the_file_and_the_question(scaffold, old, new, words):
    edit(scaffold / "questions.py", old, new)
    with pytest.raises(UserError) as caught:
        audit(load_assignment(scaffold), seeds=1)
    assert str(scaffold / "questions.py") in str(caught.value)
    assert "question sample_variance" in str(caught.value)
    assert words in str(caught.value)


def test_a_fingerprint_follows_what_its_question_reaches(tmp_path):
    hw1 = load_assignment("hw1")
    folder = hw1.bundle.write(tmp_path)

    def changed():
        now = load_assignment(folder).fingerprints
        return {name for name in now if now[name] != hw1.fingerprints[name]}

    edit(folder / "ridge.py", "import numpy", "# A comment.\nimport numpy")
    assert changed() == set()
    edit(tmp_path / "solutions/hw1.py", "[[k(x, z) for z in Z]", "[[k(z, x) for z in Z]")
    assert changed() == {"gram", "predict"}
    edit(tmp_path / "solutions/hw1.py", "by hypothesis", "by  hypothesis")
    assert changed() == {"gram", "predict", "ex72_proof"}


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
