import numpy as np
import pytest
from scipy.optimize import minimize

from autograder.authoring import Case, exactly, question
from autograder.authoring.loading import load_assignment
from autograder.authoring.printing import brief
from autograder.grading.code import grade_function
from autograder.grading.diagnosis.examples import example
from autograder.grading.draws import own_draw
from autograder.grading.trials import trusted_caller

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
    raising = answer("ridge_alpha", "np.linalg.inv(K @ K + len(y) * lam * K) @ K @ y")
    result = grade(raising).questions["ridge_alpha"]
    assert result.mistakes == ("needs_invertible_k",)
    assert ("raised" in str(result.example.got)) == bool(result.traceback)


def graded(asked, function, seed=0):
    return grade_function(asked, trusted_caller(asked, function), bytes([seed]), lambda _: None)


def small(reference, draw, **options):
    """An instructor's question of 10 points, with a class for each input that `draw` lists."""

    def small_question(rng):
        return [Case(f"class {number}", x=x) for number, x in enumerate(draw(rng))]

    return question(reference, points=10, **options)(small_question)


def total(x):
    return float(np.sum(x))


def one_random(rng):
    return [rng.uniform(1, 2, 3)]


def one_fixed(rng):
    return [np.array([1e-3, 2e-3])]


def one_and_a_zero(rng):
    return [np.array([1.0, 2]), np.zeros(2)]


def with_edges(rng):
    return [rng.uniform(1, 2, 3), np.zeros(2), np.ones(1), np.empty(0)]


@pytest.mark.parametrize(
    ("draw", "function", "mistakes", "score"),
    [
        (one_random, lambda x: 42.0, ("constant_answer",), 0),
        (one_random, np.max, (), 0),
        (one_random, lambda x: 2 * total(x), ("constant_factor",), 3),
        (one_random, lambda x: round(total(x), 2), ("imprecise",), 6),
        (one_fixed, lambda x: 42.0, (), 0),
        (one_fixed, lambda x: 0.0, (), 0),
        (one_and_a_zero, np.max, (), 0),
        (one_and_a_zero, lambda x: total(x) or 1, (), 5),
        (with_edges, lambda x: total(x[:1]), (), 0),
        (with_edges, lambda x: total(x) + 0 * x[0], ("fails_one_class",), 7.5),
    ],
)
def test_a_few_cases_give_credit_only_on_evidence(draw, function, mistakes, score):
    for seed in range(5):
        result = graded(small(total, draw), function, seed)
        assert (result.mistakes, result.score) == (mistakes, score)


def test_one_case_does_not_name_a_mistake_by_coincidence():
    asked = small(lambda x: bool(x[0] > 1.5), one_random, judge=exactly())

    @asked.mistake(credit=0.5)
    def reversed_test(x):
        """It is the wrong way round."""
        return bool(x[0] < 1.5)

    assert graded(asked, reversed_test).score == 5
    guesses = [graded(asked, lambda x: bool(x[1] > 1.5), seed) for seed in range(10)]
    assert {result.score for result in guesses if result.status == "wrong"} == {0}


def test_results_that_share_their_entries_are_not_constant():
    asked = small(lambda x: np.argsort(x), one_random)
    assert graded(asked, lambda x: np.argsort(-x)).mistakes == ()


@pytest.mark.parametrize(
    ("assignment", "name", "function"),
    [
        ("hw1", "min_norm_alpha", lambda K, y: y),
        ("hw1", "min_norm_alpha", lambda K, y: y[:, None]),
        ("hw1", "exp_features", lambda x, order: np.append(1, x)),
        ("hw1", "exp_features", lambda x, order: x @ x),
        ("hw1", "break_pointwise_bound", lambda B: (B, B[0])),
        ("hw2", "features_from_gram", lambda K: K),
        ("hw2", "project_onto_span", lambda Phi, theta: (theta, 0 * theta)),
    ],
)
def test_an_answer_that_does_not_do_the_job_earns_nothing(assignment, name, function):
    [asked] = (each for each in load_assignment(assignment).questions if each.id == name)
    assert graded(asked, function).score == 0


def test_the_same_wrong_code_gets_the_same_result_under_every_seed(hw1):
    def bfgs(K, y, lam):
        def objective(alpha):
            residual = K @ alpha - y
            value = np.mean(residual**2) / 2 + lam / 2 * alpha @ K @ alpha
            return value, K @ (residual / len(y) + lam * alpha)

        return minimize(objective, np.zeros(len(y)), jac=True).x

    [asked] = (each for each in hw1.questions if each.id == "ridge_alpha")
    first, *others = (graded(asked, bfgs, seed) for seed in range(4))
    assert first.status == "wrong"
    assert others == [first] * 3


def test_a_failure_that_the_common_draw_misses_still_counts():
    asked = small(total, one_random)
    [[call]] = (case.calls for case in own_draw(asked, bytes([0])))
    result = graded(asked, lambda x: total(x) + np.array_equal(x, call["x"]))
    assert (result.status, result.score) == ("wrong", 0)
