from types import SimpleNamespace

import pytest

from autograder.grading.stand_ins import references
from autograder.sandbox import Limits


def slow(): ...


@pytest.mark.parametrize(("own", "callers"), [(30, None), (None, 30)])
def test_a_stand_in_has_the_seconds_of_its_question_or_its_caller(grader, own, callers):
    module = "import time\ndef slow(): return time.sleep(0.3) or 'done'"
    question = SimpleNamespace(id="slow", reference=slow, reference_module=module, seconds=own)
    with references(grader.sandbox, Limits(seconds=0.05), [question], callers) as stand_ins:
        assert stand_ins["slow"]() == "done"
