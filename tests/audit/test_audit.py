import json

import pytest

from autograder.audit.run import audit
from autograder.audit.strength import explanations
from autograder.authoring.loading import load_assignment
from autograder.authoring.shipped import shipped_folders
from autograder.errors import UserError
from tests.authoring.scaffolded import edit

pytestmark = pytest.mark.slow

TWIN = '''return np.var(x)


@sample_variance.mistake()
def biased(x):
    """It is biased."""
    return np.mean(x**2) - np.mean(x) ** 2 if x.std() > 1e-9 else np.var(x)
'''


@pytest.mark.parametrize("name", shipped_folders())
def test_shipped_assignments_are_fair_and_every_survivor_is_explained(name):
    assignment = load_assignment(name)
    audits = audit(assignment, seeds=2)
    assert {q: list(found.problems) for q, found in audits.items() if found.problems} == {}
    survivors = {q: {v.mutant.now for v in f.survivors} for q, f in audits.items() if f.survivors}
    assert survivors == {q: set(lines) for q, lines in explanations(assignment).items()}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("np.var(x)", "np.var(x, ddof=1)", "divides_by_n gets full marks"),
        ("np.var(x)", "np.var(y)", "divides_by_n has a typo of its own"),
        ("return np.var(x)", TWIN, "No case tells the mistake divides_by_n from biased"),
        ("rng.normal", "np.random.normal", "same seed gives other cases"),
        ("same(scale=lambda x: np.mean(x**2))", "same(scale=lambda x: 1e9)", "zeros earns points"),
    ],
)
def test_an_unfair_question_is_reported(scaffold, old, new, words):
    edit(scaffold / "questions.py", old, new)
    problems = audit(load_assignment(scaffold), seeds=1)["sample_variance"].problems
    assert words in " ".join(problems)


def test_sample_answers_must_get_their_verdicts(scaffold):
    def answers(*expressions):
        return [f"import numpy as np\ndef sample_variance(x): return {e}" for e in expressions]

    right = [*answers("np.var(x, ddof=1)", "np.var(x)"), "misspelt = 1"]
    wrong = answers("np.var(x)", "np.cov(x)")
    (scaffold / "sample_answers.toml").write_text(
        f"[sample_variance]\nright = {json.dumps(right)}\nwrong = {json.dumps(wrong)}"
    )
    problems = audit(load_assignment(scaffold), seeds=2)["sample_variance"].problems
    assert {problem[:14]: count for problem, count in problems.items()} == {
        "Right sample 2": 2,
        "Right sample 3": 2,
        "Wrong sample 2": 2,
    }


@pytest.mark.parametrize(
    "content",
    ["[variance]", "[sample_variance]\nright = 'x'", "[sample_variance]\ngood = []", "right = ["],
)
def test_a_malformed_file_of_samples_is_refused(scaffold, content):
    (scaffold / "sample_answers.toml").write_text(content)
    with pytest.raises(UserError, match=r"sample_answers\.toml"):
        audit(load_assignment(scaffold), seeds=1)


def test_a_public_check_that_rejects_the_reference_is_reported(scaffold):
    edit(scaffold / "solutions.py", "(len(x) - 1)", "(len(x) + 1)")
    problems = audit(load_assignment(scaffold), seeds=1)["sample_variance"].problems
    assert "public check rejects the reference" in " ".join(problems)


def test_weak_cases_let_a_mutant_survive(scaffold):
    def survivors():
        found = audit(load_assignment(scaffold), seeds=1)["sample_variance"]
        return [verdict.mutant.now for verdict in found.survivors]

    assert survivors() == []
    edit(scaffold / "questions.py", "rng.permutation(10)[:3].astype(float)", "np.array([-1.0, 1])")
    edit(scaffold / "questions.py", "rng.normal(1, 3, size=50)", "np.arange(-5.0, 6)")
    edit(scaffold / "questions.py", "np.full(4, rng.uniform(1, 2))", "np.zeros(4)")
    assert "return float(np.sum(x ** 2) / (len(x) - 1))" in survivors()
