import numpy as np
import pytest

from autograder.authoring.printing import brief
from autograder.grading.diagnosis.examples import example

GRAM = "np.array([[k(x, z) for z in Z] for x in X])"
RIDGE = "np.linalg.solve(K + len(y) * lam * np.eye(len(y)), y)"
FORGOT_N = "np.linalg.solve(K + lam * np.eye(len(y)), y)"
SIGNATURES = {"gram": "k, X, Z", "ridge_alpha": "K, y, lam"}


def answer(name, expression):
    return f"def {name}({SIGNATURES[name]}):\n    return {expression}"


@pytest.mark.parametrize(
    ("name", "expression", "mistakes", "share"),
    [
        ("gram", f"{GRAM}.tolist()", (), 1),
        ("gram", f"np.matrix({GRAM})", (), 1),
        ("gram", f"{GRAM}.T", ("transposed",), 0.5),
        ("gram", f"{GRAM}.squeeze()", ("lost_axis",), 0.5),
        ("gram", f"{GRAM}[:, :, None]", ("extra_axis",), 0.5),
        ("gram", f"{GRAM} + 0j", ("complex_result",), 0.5),
        ("gram", f"3 * {GRAM}", ("constant_factor",), 0.3),
        ("gram", "np.ones((len(X), len(Z)))", ("constant_answer",), 0),
        ("gram", f"{GRAM}[:50]", ("fails_one_class",), 8 / 9),
        ("gram", f"({GRAM}, X.fill(0))[0]", ("argument_modified",), 0.5),
        ("ridge_alpha", f"-{RIDGE}", ("constant_factor",), 0.3),
        ("ridge_alpha", FORGOT_N, ("forgot_n",), 0.5),
        ("ridge_alpha", f"{FORGOT_N}[:, None]", ("forgot_n", "extra_axis"), 0.25),
        ("ridge_alpha", f"({FORGOT_N}, y.fill(0))[0]", ("forgot_n", "argument_modified"), 0.25),
        ("ridge_alpha", "np.sin(y)", ("ignores_argument",), 0),
        ("gram", f"{GRAM} * (1 + 1e-4 * np.sin(Z[:, 0]))", ("imprecise",), 0.6),
        ("gram", f"{GRAM}.round(4)", ("imprecise",), 0.6),
        ("ridge_alpha", "np.sin(y + lam + K[0])", (), 0),
        ("ridge_alpha", "np.full(len(y), 1e308) * np.sin(y + lam + K[0])", (), 0),
    ],
)
def test_names_and_credit(grade, name, expression, mistakes, share):
    result = grade(answer(name, expression)).questions[name]
    assert result.mistakes == mistakes
    if mistakes == ("fails_one_class",):
        share = np.mean(list(result.classes.values()))
    assert result.score == pytest.approx(share * result.max_score, abs=0.01)


@pytest.mark.parametrize(
    ("expression", "words"),
    [("str(X)", "real numbers"), ("X @ X.T[:, :1]", "shape `("), (f"{GRAM} + 1", "values are not")],
)
def test_type_then_shape_then_value(grade, expression, words):
    result = grade(answer("gram", expression))
    assert words in " ".join(map(str, result.questions["gram"].reasons))


def test_the_example_runs_as_pasted_and_is_not_a_scored_case(grade):
    source, scored = answer("ridge_alpha", FORGOT_N), []

    def keep(question, trials, _):
        if question.id == "ridge_alpha":
            scored.extend(example(question, trial).snippet for trial in trials)

    shown = grade(source, watch=keep).questions["ridge_alpha"].example
    assert len(shown.snippet) < 300
    assert scored
    assert shown.snippet not in scored
    printed = []
    exec(f"{source}\n{shown.snippet}", {"np": np, "print": printed.append})
    assert brief(printed[0]) in str(shown.got)
    assert brief(printed[0]) not in str(shown.expected)


def test_a_plot_is_shown_only_where_the_curves_differ(grade):
    plot = grade(answer("ridge_alpha", FORGOT_N)).questions["ridge_alpha"].plot
    assert len(plot.x) == len(plot.theirs) == len(plot.right)
    assert max(map(abs, plot.theirs)) > max(map(abs, plot.right))
    only_singular = "np.linalg.solve(K @ K + len(y) * lam * K, K @ y)"
    assert grade(answer("ridge_alpha", only_singular)).questions["ridge_alpha"].plot is None


def test_unnamed_answers_that_fail_alike_are_grouped(grade):
    first, second, other = (
        grade(answer("ridge_alpha", expression)).questions["ridge_alpha"].behaviour
        for expression in ("np.sin(y + lam + K[0])", "np.cos(y + lam + K[0])", "K.nothing")
    )
    assert first == second != other


def test_an_example_that_returned_gets_no_other_cases_traceback(grade):
    source = answer("ridge_alpha", "np.linalg.inv(K @ K + len(y) * lam * K) @ K @ y")
    results = [grade(source, seed=bytes([seed])).questions["ridge_alpha"] for seed in range(8)]
    assert {("raised" in str(r.example.got), bool(r.traceback)) for r in results} == {
        (True, True),
        (False, False),
    }
