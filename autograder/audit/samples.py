"""An assignment's sample answers: the right ones must get full marks, and the wrong ones not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autograder.audit.fairness import reasons, solved_notebook
from autograder.audit.tables import read_tables
from autograder.authoring.assignment import Assignment
from autograder.authoring.kinds.base import Question
from autograder.authoring.kinds.code import CodeQuestion
from autograder.errors import UserError
from autograder.grading.draws import own_draw
from autograder.grading.grader import Grader
from autograder.grading.trials import SolvedCase, run_trials, sandbox_caller
from autograder.notebook.cells import Cell, Notebook

_DEMO_ONLY = "accidents"  # the demo's broken notebooks, which belong to no one question


@dataclass(frozen=True)
class Sample:
    is_right: bool
    number: int  # in its list, from 1
    source: str


def read_samples(assignment: Assignment) -> dict[str, list[Sample]]:
    """The answers in `sample_answers.toml`, by question id."""
    path = assignment.folder / "sample_answers.toml"
    samples: dict[str, list[Sample]] = {name: [] for name in assignment.question_ids}
    for name, table in read_tables(path).items():
        if name in (_DEMO_ONLY, *assignment.dropped) and name not in samples:
            continue
        if name not in samples or not isinstance(table, dict):
            raise UserError(f"{path}: `{name}` is not the table of a question, such as [gram].")
        for label, sources in table.items():
            are_strings = isinstance(sources, list) and all(isinstance(s, str) for s in sources)
            if label not in ("right", "wrong") or not are_strings:
                raise UserError(f"{path}: [{name}] takes only `right` and `wrong`, lists of code.")
            samples[name] += [Sample(label == "right", *each) for each in enumerate(sources, 1)]
    return samples


def check_samples(
    grader: Grader, question: Question, samples: Sequence[Sample], seeds: Sequence[bytes]
) -> Iterator[str]:
    """A sentence for each sample and seed with the wrong verdict. Prose is not judged."""
    if question.is_prose or not samples:
        return
    draws = [own_draw(question, seed) for seed in seeds if isinstance(question, CodeQuestion)]
    given = tuple(Cell(cell.kind, cell.source) for cell in grader.assignment.given["en"])
    for sample in samples:
        # A sample may use the given cells and the other answers, but must define its own.
        solved = solved_notebook(grader.assignment, f"del {question.id}", sample.source)
        notebook = Notebook(given + solved.cells)
        if isinstance(question, CodeQuestion):
            failures = _failures(grader, question, notebook, draws)
        else:
            graded = grader.grade(notebook, seeds[0])
            result = graded.questions.get(question.id)
            why = reasons(result) if result else str(graded.message)
            failures = [None if result and result.status == "correct" else why] * len(seeds)
        for failure in failures:
            if sample.is_right and failure is not None:
                yield f"Right sample {sample.number} does not get full marks. {failure}"
            elif not sample.is_right and failure is None:
                yield f"Wrong sample {sample.number} gets full marks. Add a case that it fails."


def _failures(
    grader: Grader, question: CodeQuestion, notebook: Notebook, draws: Sequence[list[SolvedCase]]
) -> list[str | None]:
    """Why the answer fails each draw, or None. One sandbox for all is far quicker than grading."""
    failures: list[str | None] = []
    with grader.sandbox.open(grader.template.cells_to_run(notebook), {}, grader.limits) as session:
        for cases in draws:
            trials = run_trials(question, cases, sandbox_caller(session, question.id, question))
            reports = (
                f"On {trial.name!r}: {trial.failure or 'It changes an argument.'}"
                for trial in trials
                if not trial.passed
            )
            failures.append(next(reports, None))
    return failures
