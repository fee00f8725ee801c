import math

import numpy as np
import pytest

from autograder.authoring.shapes import Wrong, conform
from autograder.calls import Formula, Opaque, Returned, Undefined
from autograder.sandbox.protocol import wire
from tests.sandbox.helpers import kind, numbered

SOURCE = """
import collections, decimal, fractions, numpy as np, pandas as pd, scipy.sparse, sympy
class Agreeable:
    __eq__ = lambda self, other: True
class AgreeableFloat(float):
    __eq__ = lambda self, other: True
loop = []
loop.append(loop)
evaluate = lambda source: eval(source)
echo = lambda value: value
def run(source, a, b):
    exec(source)
buffer = np.zeros(1)
def reuse(x):
    buffer[0] = x
    return buffer
"""


@pytest.fixture(scope="module")
def session(sandbox):
    with sandbox.open(numbered(SOURCE)) as opened:
        yield opened


def assert_same(got, expected):
    assert type(got) is type(expected)
    if isinstance(expected, list | tuple):
        for pair in zip(got, expected, strict=True):
            assert_same(*pair)
    elif isinstance(expected, np.ndarray):
        np.testing.assert_array_equal(got, expected, strict=True)
    else:
        assert repr(got) == repr(expected)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("np.float64(0.1)", 0.1),
        ("np.float32(0.5)", 0.5),
        ("np.longdouble(1) / 4", 0.25),
        ("np.int8(3)", 3),
        ("np.True_", True),
        ("np.complex64(1j)", 1j),
        ("np.array(2.0)", np.array(2.0)),
        ("[np.float64(1), np.ones(2)]", [1.0, np.ones(2)]),
        ("collections.namedtuple('P', 'a b')(1, [2])", (1, [2])),
        ("np.matrix([[1.0, 2.0]])", np.array([[1.0, 2.0]])),
        ("np.arange(6.0).reshape(2, 3).T[::-1]", np.arange(6.0).reshape(2, 3).T[::-1]),
        ("np.ones(2, np.float32)", np.ones(2, np.float32)),
        ("np.ones(2, np.longdouble)", np.ones(2)),
        ("np.ones(2, '>f8')", np.ones(2)),
        ("np.ones((0, 3))", np.ones((0, 3))),
        ("np.array([[fractions.Fraction(1, 2), 2**70]])", np.array([[0.5, 2.0**70]])),
        ("np.array([None, 1])", Opaque("ndarray")),
        ("np.array(['1'])", Opaque("ndarray")),
        ("scipy.sparse.dok_array((10**9, 10**9))", Opaque("dok_array (too large)")),
        ("pd.DataFrame(index=range(10**9))", Opaque("DataFrame (too large)")),
        ("sympy.eye(2)", np.eye(2)),
        ("np.array([np.eye(2), np.ones(3)], object)", [np.eye(2), np.ones(3)]),
        ("decimal.Decimal('1.5')", 1.5),
        ("[sympy.Rational(1, 4), sympy.sqrt(2), sympy.Integer(2)]", [0.25, math.sqrt(2), 2.0]),
        ("sympy.Symbol('x')", Opaque("Symbol")),
        ("[..., None, np.nan, -np.inf]", [..., None, math.nan, -math.inf]),
        ("[10**100, -(10**5000)]", [10**100, -math.inf]),
        ("{'a': (1,), 2: '核'}", {"a": (1,), 2: "核"}),
        ("'a' + chr(0xD800)", "a?"),
        ("Agreeable()", Opaque("Agreeable")),
        ("AgreeableFloat(2)", 2.0),
        ("(x for x in [1])", Opaque("generator")),
        ("echo", Opaque("function")),
        ("loop", Opaque("list (too large)")),
        ("np.broadcast_to(1.0, (10**6, 10**6))", Opaque("ndarray (too large)")),
        ("[np.ones(2), [0] * 10**6]", Opaque("list (too large)")),
    ],
)
def test_a_result_comes_back_as_plain_data(session, source, expected):
    (outcome,) = session.call("evaluate", [(source,)])
    assert_same(outcome.value, expected)


def test_a_stand_in_gets_arrays_where_the_assignment_has_no_tables(session):
    source = "stand_in(pd.Series([1.0]), K=scipy.sparse.eye(1))"
    stand_ins = {"stand_in": lambda y, K: K @ y[:, None]}
    assert_same(session.call("evaluate", [(source,)], stand_ins)[0].value, np.ones((1, 1)))


def test_a_pair_may_be_an_array_with_two_rows():
    assert_same(conform(np.eye(2), [(2,), (2,)]), tuple(np.eye(2)))
    for wrong in (np.ones((3, 2)), np.array(1.0)):
        with pytest.raises(Wrong):
            conform(wrong, [(2,), (2,)])


def test_arguments_arrive_as_they_were_sent(session):
    sent = [None, True, 3, 0.1, "λ", (np.eye(2), [np.arange(3)]), {"a": 1}]
    assert_same(session.call("echo", [(sent,)])[0].value, sent)


def test_an_argument_that_cannot_cross_is_the_authors_error(session):
    with pytest.raises(TypeError, match="set cannot be passed"):
        session.call("echo", [({1},)])


@pytest.mark.parametrize("kind", [str, np.str_])
def test_a_formula_becomes_a_plain_function(session, kind):
    check = "assert type(a) is type(run) and a(b) == 2"
    call = (check, Formula(kind("lambda x: np.sum(x)")), np.ones(2))
    assert session.call("run", [call]) == [Returned(None)]


@pytest.mark.parametrize(
    ("source", "changed"),
    [
        ("a + 1; b[:]", ()),
        ("a[0] += 1; a[0] -= 1", ()),
        ("a[0] = 5", (1,)),
        ("a.resize((1, 2), refcheck=False)", (1,)),
        ("b.append(1)", (2,)),
        ("b[0][0] = 7; a *= 2; 1 / 0", (1, 2)),
    ],
)
def test_changed_arguments_are_reported_and_each_call_gets_a_copy(session, source, changed):
    a = np.array([1.0, np.nan])
    a.flags.writeable = False
    outcomes = session.call("run", [(source, a, [np.zeros(1)])] * 2)
    assert [outcome.changed_arguments for outcome in outcomes] == [changed] * 2


def test_a_reused_buffer_is_copied_when_it_is_returned(session):
    assert [outcome.value[0] for outcome in session.call("reuse", [(1,), (2,)])] == [1, 2]


def test_results_may_total_megabytes_but_not_without_end(session):
    outcomes = session.call("evaluate", [("np.ones(10**6)",)] * 20)
    assert outcomes[3].value.sum() == 10**6
    assert kind(outcomes[-1]) == "output"


def test_a_missing_name_is_undefined(session):
    assert session.read("absent") == Undefined()
    assert session.call("absent", [(), ()]) == [Undefined()] * 2


@pytest.mark.parametrize(
    "tree",
    [
        ["array", "|O", [1]],
        ["array", "<f8", [2]],
        ["array", "<f8", [-1]],
        ["array", "<f8", [0, 10**15]],
        ["formula", "print(1)"],
        ["dict", ["tuple", ["list"], 1]],
        ["opaque", ["list"]],
        {"a": 1},
        10**400,
    ],
)
def test_a_malformed_tree_is_refused(tree):
    with pytest.raises((ValueError, TypeError, KeyError)):
        wire.Decoder(b"[]" + bytes(8), 2).value(tree)
