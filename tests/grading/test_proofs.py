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


LATEX = r"""
$k^n$ is pd for all $n \in \N$ by Schur
$\sum_{n=0}^N \frac{k^n}{n!}$ is pd
$\sum_{n=0}^N \frac{k^n}{n!} \to e^k$, so $e^k$ is pd
"""


@pytest.mark.parametrize("proof", [LATEX, LATEX.replace("\\", "\\\\"), LATEX.replace("\n", "\\n")])
def test_python_does_not_eat_latex(grade, proof):
    result = grade(f'ex72_proof = """{proof}"""')
    assert (result.questions["ex72_proof"].score, result.notes) == (15, ())


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_proof_in_markdown_under_the_question_is_found(grade, hw1, lang):
    cells = [Cell(cell.kind, cell.source) for cell in hw1.given[lang]]
    stub = next(at for at, cell in enumerate(cells) if "ex72_proof = r" in cell.source)
    cells.insert(stub + 1, Cell("markdown", LATEX))
    assert grade(*cells).questions["ex72_proof"].score == 15


def test_the_cells_of_an_earlier_release_are_not_the_students(grade, hw1):
    cells = [Cell(c.kind, c.source.replace('= r"""', '= """')) for c in hw1.given["en"]]
    earlier = [Cell("markdown", prose) for prose in hw1.earlier_prose]
    answers = grade(f"ex72_proof = {LATEX!r}", *earlier, *cells).questions
    assert len(earlier) == 2
    assert (answers["ex72_proof"].score, answers["ex72_writeup"].answer or "") == (15, "")
