"""Tables, forbidden libraries and objects that stand in, in one sandbox that has their imports."""

import datetime

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from autograder.authoring.printing import brief, imports_for, literal
from autograder.calls import Opaque, Returned
from autograder.sandbox import Sandbox
from autograder.sandbox.protocol import wire
from autograder.sandbox.protocol.messages import Needs
from tests.sandbox.helpers import kind, numbered

DAYS = pd.date_range("2024-03-30", periods=3)
MIXED = pd.DataFrame(
    {
        "float": [0.1, np.nan, -np.inf],
        "small": np.array([1, 2, 3], "int8"),
        "text": ["a", None, "核"],
        "category": pd.Categorical(["b", None, "a"], ["b", "a"], ordered=True),
        "bins": pd.cut([1, 5, 9], [0, 4, 10]),
        "nullable": pd.array([1, None, 3], "Int64"),
        "day": DAYS.insert(1, pd.NaT)[:3],
        "zoned": DAYS.tz_localize("Europe/Paris"),
        "month": DAYS.to_period("M"),
        "gap": DAYS - DAYS[0],
        "objects": [datetime.date(2024, 1, 1), [1, 2], pd.NA],
    }
)
TABLES = [
    MIXED,
    MIXED.set_index(["text", "day"]),
    MIXED.set_index("zoned")["nullable"],
    MIXED[["small", "float"]].iloc[:0],
    MIXED.groupby("bins", observed=True)[["small"]].agg(["min", "max"]),
    pd.DataFrame(np.eye(2), index=[7, 7], columns=["a", "a"]),
]
NOTEBOOK = """
import math, threading, numpy as np, scipy.linalg
from concurrent.futures import ThreadPoolExecutor
from numpy.linalg import pinv as invert
from sklearn.kernel_ridge import KernelRidge as Theirs
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.metrics.pairwise import pairwise_kernels, rbf_kernel
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
import helper
X, y = np.eye(4), np.array([0.0, 1, 0, 1])
earlier = Theirs().fit(X, y)
search = GridSearchCV(make_pipeline(Theirs()), {}, cv=2)
pool = ThreadPoolExecutor(1)
pool.submit(int).result()
class Sub(Theirs):
    def __init__(self): pass
def swallowing():
    try: invert("no matrix")
    except BaseException: return 1
def run(source, a=None): return eval(source)
"""
RIDGE, PINV = "sklearn.kernel_ridge", "numpy.linalg.pinv"


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox(needs=Needs(("pandas",), has_tables=True, forbids=True)) as shared:
        yield shared


@pytest.fixture(scope="module")
def session(sandbox):
    files = {"helper.py": b"import numpy\ndef solve(A): return numpy.linalg.pinv(A)"}
    with sandbox.open(numbered(NOTEBOOK), files) as opened:
        assert not opened.problems
        yield opened


def rebuilt(value):
    source, namespace = literal(value), {"np": np}
    exec("\n".join(imports_for(source)), namespace)
    return eval(source, namespace)


@pytest.mark.parametrize("table", TABLES)
def test_a_table_survives_the_sandbox_and_an_example(session, table):
    (outcome,) = session.call("run", [("a", table)])
    assert outcome.changed_arguments == () and brief(table)
    check = pd.testing.assert_frame_equal if table.ndim == 2 else pd.testing.assert_series_equal
    check(outcome.value, table, check_exact=True)
    check(rebuilt(table), table, check_exact=True)


@pytest.mark.parametrize(
    "make", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array, sparse.dok_array]
)
def test_a_sparse_matrix_survives_the_sandbox_and_an_example(session, make):
    matrix = make(np.array([[0, 1.5, 0], [2, 0, 0]]))
    (outcome,) = session.call("run", [("type(a).__name__, a", matrix)])
    assert (outcome.value[0], outcome.changed_arguments) == (make.__name__, ())
    assert type(rebuilt(matrix)) is make
    for copy in outcome.value[1], rebuilt(matrix):
        assert np.array_equal(copy.toarray(), matrix.toarray())


@pytest.mark.parametrize(
    ("change", "argument"),
    [
        ("a.insert(0, 'new', 1)", MIXED),
        ("a.fillna({'text': 'b'}, inplace=True)", MIXED),
        ("a.rename(index={0: 9}, inplace=True)", MIXED["float"]),
        ("a.data.fill(3)", sparse.csr_array(np.eye(2))),
    ],
)
def test_a_changed_table_is_noticed(session, change, argument):
    assert session.call("run", [(change, argument)])[0].changed_arguments == (1,)


def test_a_sparse_matrix_that_points_outside_itself_is_not_built():
    broken = sparse.csr_array(np.eye(2))
    broken.indices[0] = 10**6
    encoder = wire.Encoder()
    message = encoder.to_host(encoder.bounded(broken))
    decoder = wire.Decoder(message[wire.HEADER.size :], wire.HEADER.unpack_from(message)[0])
    assert isinstance(decoder.value(decoder.fields[0]), Opaque)


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("Theirs()", RIDGE),
        ("earlier.predict(X)", RIDGE),
        ("earlier.score(X, y)", f"{RIDGE}.KernelRidge"),
        ("Sub().fit(X, y)", f"{RIDGE}.KernelRidge"),
        ("search.fit(X, y)", RIDGE),
        ("rbf_kernel(X)", "sklearn"),
        ("rbf_kernel(X)", "sklearn.metrics.pairwise.rbf_kernel"),
        ("scipy.linalg.solve(X, y)", "scipy.linalg.solve"),
        ("invert(X)", PINV),
        ("invert(X)", "numpy.linalg"),
        ("helper.solve(X)", PINV),
        ("swallowing()", PINV),
        ("pool.submit(invert, X).result()", PINV),
        ("np.vectorize(invert, signature='(n,n)->(n,n)')(X)", PINV),
        ("math.comb(4, 2)", "math.comb"),
    ],
)
def test_forbidden_code_is_noticed_under_any_name(session, source, name):
    (outcome,) = session.call("run", [(source,)], forbid=["numpy.polyfit", name])
    assert (getattr(outcome, "cause", outcome), outcome.used) == ("forbidden", name)


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("np.linalg.solve(X, y)", PINV),
        ("invert(X)", "numpy.linalg.svd"),
        ("np.polyfit(y + X[0], y, 1)", "numpy.linalg"),
        ("Ridge().fit(X, y).score(X, y)", f"{RIDGE}.KernelRidge"),
        ("RidgeClassifier().fit(X, y).predict(X)", "sklearn.preprocessing"),
        ("pairwise_kernels(X, metric='rbf', n_jobs=-1)", "sklearn.metrics.pairwise.rbf_kernel"),
        ("cross_val_score(Ridge(), X, y, cv=2, n_jobs=-1)", RIDGE),
        ("__import__('sklearn.isotonic') and 1", "sklearn"),
    ],
)
def test_what_an_allowed_function_uses_inside_does_not_count(session, source, name):
    assert isinstance(session.call("run", [(source,)], forbid=[name])[0], Returned)


def test_a_ban_ends_with_its_question(session):
    assert session.call("invert", [(np.eye(2),)], forbid=[PINV])[0].cause == "forbidden"
    source = "invert(X).sum(), __import__('sys').gettrace()"
    assert session.call("run", [(source,)]) == [Returned((4.0, None))]


def test_use_gets_the_object_and_seconds_sets_the_limit(session):
    use = "import time\ndef use(f, wait):\n    time.sleep(wait)\n    return f(np.eye(1) * 2).item()"
    quick, slow = session.call("invert", [(0,), (3,)], use=use, seconds=0.2)
    assert (quick, kind(slow)) == (Returned(0.5), "time")


def test_a_class_and_a_factory_can_stand_in(sandbox):
    reference = """
    def scaled(c): return lambda x: c * x
    class Model:
        def __init__(self, k): self.k = k
        def fit(self, table):
            self.mean_ = self.k(table["x"].mean())
            return self
        def __mul__(self, c): return c * self.mean_
    """
    student = """
    import copy
    def scaled(c): return None
    class Model: pass
    def answer(table):
        model, own = Model(scaled(2)), Model(lambda x: -x)
        twin = copy.deepcopy(model)
        twin.k = scaled(5)
        fitted = [it.fit(table).mean_ for it in (model, own, twin)]
        return fitted, model.fit(table) is model, model * 2, hasattr(model, "absent")
    def private(): return Model.fit._send(**{".": "__globals__"})
    """
    with sandbox.open(numbered(reference)) as right, sandbox.open(numbered(student)) as theirs:
        stand_ins = {name: right.function(name) for name in ("scaled", "Model")}
        outcomes = theirs.call("answer", [(pd.DataFrame({"x": [1.0, 5]}),)] * 2, stand_ins)
        assert outcomes == [Returned(([6.0, -3.0, 15.0], True, 12.0, False))] * 2
        assert kind(theirs.call("private", [()], stand_ins)[0]) == "AttributeError"
