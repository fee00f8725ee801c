import json
from pathlib import Path

import pytest

from autograder.feedback.as_text import catalogue_for
from autograder.notebook.cells import Cell

SAMPLES = json.loads((Path(__file__).parents[1] / "samples/proofs.json").read_bytes())


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["id"])
def test_a_proof_gets_full_marks_or_at_most_half(grade, hw1, sample):
    result = grade(f"ex72_proof = {sample['text']!r}").questions["ex72_proof"]
    assert result.first_invalid_step == sample["first_bad_step"]
    assert result.score == 15 if sample["valid"] else result.score <= 7.5
    chinese = catalogue_for(hw1.outline(), "zh")
    assert chinese.render(result.reasons[0]) != str(result.reasons[0])


def test_a_proof_that_is_no_string_or_in_markdown_is_pointed_out(grade):
    as_list = grade("ex72_proof = ['1. k is pd by hypothesis']").questions["ex72_proof"]
    assert "one string" in str(as_list.reasons[0])
    in_prose = grade(Cell("markdown", "1. k is pd by hypothesis")).questions["ex72_proof"]
    assert "not a code cell" in str(in_prose.reasons[0])
