"""The peers' hidden tests: hw1's cases, drawn beforehand, judged in the student's kernel."""

import copy
import pickle
from pathlib import Path

import numpy as np

CASES = pickle.loads(Path(__file__).with_suffix(".pickle").read_bytes())


def check(name, answer):
    if name == "ex72_proof":
        from proofcheck import check as check_proof

        assert check_proof(answer).verdict == "proved"
        return
    for calls in CASES[name]:
        got, want = [], []
        for arguments, expected in calls:
            arguments = [eval(a) if isinstance(a, str) else a for a in arguments]
            given = copy.deepcopy(arguments)
            try:
                value = answer(*given)
            except ValueError:
                assert expected is None
                continue
            assert expected is not None
            assert all(map(np.array_equal, given, arguments))
            got.append(seen(name, value, arguments))
            want.append(seen(name, expected, arguments))
        if name == "exp_features":
            got, want = np.inner(got, got), np.inner(want, want)
        assert np.shape(got) == np.shape(want)
        assert np.allclose(got, want, atol=1e-6 * max(1, np.abs(want).max()))


def seen(name, value, arguments):
    if name == "break_pointwise_bound":
        A, alpha = value
        return float(np.allclose(A, A.T) and np.all(arguments[0] <= A) and alpha @ A @ alpha < 0)
    return arguments[0] @ value if name.endswith("_alpha") else value
