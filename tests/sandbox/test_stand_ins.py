import numpy as np
import pytest

from autograder.calls import Formula, Returned
from autograder.sandbox import CallStopped
from tests.sandbox.helpers import SHORT, kind, numbered

REFERENCE = """
import numpy as np
def gram(k, X, Z):
    if len(X) == 0:
        raise np.linalg.LinAlgError("no points")
    return np.array([[k(x, z) for z in Z] for x in X])
def spin(*_):
    while True: pass
"""
K, X = Formula("lambda x, z: x @ z"), np.array([[1.0], [2.0]])


@pytest.fixture(scope="module")
def reference(sandbox):
    with sandbox.open(numbered(REFERENCE), limits=SHORT) as session:
        yield session


@pytest.fixture
def predict(sandbox, reference):
    """The outcome of a student's expression, where their own `gram` is wrong."""

    def run(expression, stand_in="gram", **options):
        cells = numbered(
            "from concurrent.futures import ThreadPoolExecutor\ndef gram(k, X, Z): return 'wrong'",
            "def spin(*_):\n    while True: pass",
            "def attempt(f):\n    try: f()\n    except ValueError as e: return repr(e)",
            f"def predict(k, X): return {expression}",
        )
        with sandbox.open(cells, **options) as session:
            (outcome,) = session.call("predict", [(K, X)], {"gram": reference.function(stand_in)})
            assert session.call("gram", [(K, X, X)]) == [Returned("wrong")]
        assert reference.function("gram")(K, X, X).sum() == 9
        return outcome

    return run


@pytest.mark.parametrize(
    "expression",
    [
        "gram(k, X, X)",
        "gram(Z=X, k=k, X=list(X))",
        "gram(lambda x, z: k(z, x), X, X)",
        "gram(lambda x, z: gram(k, [x], [z])[0, 0], X, X)",
        "sum(ThreadPoolExecutor(4).map(lambda _: gram(lambda *a: k(*a), X, X), range(8))) / 8",
    ],
)
def test_a_stand_in_replaces_the_students_function_for_one_batch(predict, expression):
    assert predict(expression).value.tolist() == [[1, 2], [2, 4]]


def test_a_formula_crosses_back_as_itself(sandbox):
    with sandbox.open({1: "def f(k): return spy(k)"}) as session:
        assert session.call("f", [(K,)], {"spy": lambda k: k == K}) == [Returned(True)]


def test_a_function_from_a_helper_file_gets_the_stand_in_too(sandbox):
    files = {"helper.py": b"def g(): return 0\ndef f(): return g()"}
    with sandbox.open({1: "from helper import f"}, files) as session:
        assert session.call("f", [()], {"g": lambda: 1}) == [Returned(1)]
        assert session.call("f", [()]) == [Returned(0)]


def test_an_exception_keeps_its_class_and_shows_no_reference_code(predict):
    assert predict("attempt(lambda: gram(k, [], X))") == Returned("LinAlgError('no points')")
    outcome = predict("gram(lambda x, z: 1 / 0, X, X)")
    assert kind(outcome) == "ZeroDivisionError"
    assert "for z in Z" not in outcome.traceback


@pytest.mark.parametrize(
    ("expression", "stand_in", "expected"),
    [
        ("gram(spin, X, X)", "gram", "time"),
        ("gram()", "spin", "time"),
        ("[gram(k, X, X)[0, 0] for _ in iter(int, 1)]", "gram", "time"),
        ("gram(lambda *_: __import__('os')._exit(1), X, X)", "gram", "exit"),
        ("gram(lambda *_: predict(k, X), X, X)", "gram", "crash"),
    ],
)
def test_an_accident_in_a_relayed_call_harms_neither_session(
    predict, expression, stand_in, expected
):
    assert kind(predict(expression, stand_in, limits=SHORT)) == expected


def test_a_proxy_raises_what_its_function_did(reference):
    with pytest.raises(TypeError, match="missing 3 required"):
        reference.function("gram")()
    with pytest.raises(NameError):
        reference.function("absent")()
    with pytest.raises(CallStopped):
        reference.function("spin")()
