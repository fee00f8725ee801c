"""A function or class, which is tried on random cases and judged against a reference solution."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from textwrap import indent
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from autograder.authoring.cases import Case
from autograder.authoring.definition_errors import DefinitionError
from autograder.authoring.forbidding import forbidden_names
from autograder.authoring.judges import Judge, same
from autograder.authoring.kinds.base import FROM_TABLE, Question, Submission, paragraphs
from autograder.authoring.mistakes import Mistake, Observation, headline_and_hint, named_mistake
from autograder.authoring.uses import use_source
from autograder.notebook.cells import Cell
from autograder.results import QuestionOutline, QuestionResult
from autograder.text import Text, text

Function = TypeVar("Function", bound=Callable[..., Any])
Draw = Callable[[np.random.Generator], Iterable[Case]]


@dataclass(frozen=True)
class Curve:
    """Values `y` (m,) over `x` (m,), and data points (n, 2) to show beneath them."""

    x: ArrayLike
    y: ArrayLike
    points: ArrayLike = ()


@dataclass(kw_only=True, eq=False)  # hashed by identity, as the key of its cached draws
class CodeQuestion(Question):
    reference: Callable[..., Any]
    draw: Draw
    judge: Judge
    refusal: type[Exception] | None
    hint: Text | None
    use: Callable[..., Any] | None = None
    forbid: tuple[str, ...] = ()
    seconds: float | None = None
    mistakes: list[Mistake] = field(default_factory=list)
    curve: Callable[[Callable[..., Any]], Curve] | None = None

    kind = "code"
    names_mistakes = True

    def __post_init__(self) -> None:
        super().__post_init__()
        # Read now: `inspect` finds the source of a class only while its module is imported.
        self.reference_module = "".join(inspect.findsource(self.reference)[0])
        self._reference_source = inspect.getsource(self.reference)
        self.use_source = use_source(self.id, self.use) if self.use else ""

    def used(self, solution: Callable[..., Any]) -> Callable[..., Any]:
        """An author's solution as a function from a case's arguments to data for the judge."""
        return self.beside_files(partial(self.use, solution) if self.use else solution)

    def python_call(self, arguments: Iterable[str]) -> str:
        """The expression that tries the student's answer, once `use_source` has run."""
        if self.use:
            return f"{self.use.__name__}({', '.join([self.id, *arguments])})"
        return f"{self.id}({', '.join(arguments)})"

    def mistake(
        self,
        *,
        credit: float = 0.0,
        also: Sequence[Callable[..., Any]] = (),
        where: Callable[..., bool] | None = None,
        recognise: Callable[[Sequence[Observation]], bool] | None = None,
    ) -> Callable[[Function], Function]:
        """Name the decorated wrong solution. Its docstring is the reason, then the hint.

        An answer gets the name, and `credit` of the points, when it behaves like this function
        or one in `also` on every case for which `where(**arguments)` holds. For a mistake with no
        one set of outputs, `recognise` decides from all the calls, and the function is an example.
        """

        def register(function: Function) -> Function:
            forms = (self.used(function), *map(self.used, also))
            mistake = named_mistake(self.id, function, credit, self.mistakes, forms)
            if any(len(_parameters(form)) != len(self.parameters) for form in forms):
                problem = f"must take the arguments {', '.join(self.parameters)}"
                raise DefinitionError(self.id, f"mistake {mistake.name} {problem}")
            self.mistakes.append(replace(mistake, where=where, recognise=recognise))
            return function

        return register

    def plot(self, curve: Function) -> Function:
        """Show wrong answers against the right one. `curve(solution)` returns a `Curve`."""
        if not curve.__doc__:
            raise DefinitionError(self.id, "its plot needs a docstring, which is the caption")
        self.curve = curve
        return curve

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return _parameters(self.used(self.reference))

    def cases(self, rng: np.random.Generator) -> list[Case]:
        cases: list[Case] = self.beside_files(lambda: list(self.draw(rng) or ()))()
        if not cases or not all(isinstance(case, Case) for case in cases):
            raise DefinitionError(self.id, "it must yield at least one Case, and nothing else")
        wanted = set(self.parameters)
        for case in cases:
            if any(call.keys() != wanted for call in case.calls):
                names = ", ".join(self.parameters)
                raise DefinitionError(self.id, f"case {case.name!r} must give exactly {names}")
        return cases

    def ask(self) -> tuple[Text, Cell]:
        """A statement, which is the reference's docstring, and a stub to fill in."""
        if inspect.isclass(self.reference):
            task = text("Write the class `{name}`.", name=self.id)
            stub = _class_stub(self.id, self.reference)
        else:
            given = _signature(self.reference) if self.use else f"({', '.join(self.parameters)})"
            signature = self.id + given
            task, stub = text("Write `{name}`.", name=signature), f"def {signature}:\n    ..."
        return paragraphs(task, Text(inspect.getdoc(self.reference) or "")), Cell("code", stub)

    def model_cells(self) -> list[str]:
        return [self.reference_module, f"{self.id} = {self.reference.__name__}"]

    def grade(self, submission: Submission) -> QuestionResult | None:
        return submission.try_function(self)

    def outline(self) -> QuestionOutline:
        source = self._reference_source
        return QuestionOutline(self.id, self.kind, self.points, self.title, model_answer=source)


def question(
    reference: Callable[..., Any],
    *,
    points: float = FROM_TABLE,
    judge: Judge | None = None,
    refusal: type[Exception] | None = None,
    use: Callable[..., Any] | None = None,
    forbid: Sequence[str] = (),
    seconds: float | None = None,
) -> Callable[[Draw], CodeQuestion]:
    """Make a code question of a function that takes a random generator and yields cases.

    The function's name is the question's id. Its docstring is the title, then a hint for wrong
    answers with no name. Where `reference` raises `refusal`, the student's function must too.
    With `use`, the answer may be a class or any other object: `use(answer, **arguments)` runs
    beside it and returns data for the judge, and the cases give the arguments of `use`.
    `forbid` names library modules, classes or functions that the answer may not run. `seconds`
    replaces the course's time limit for this question.
    """

    def define(draw: Draw) -> CodeQuestion:
        name = draw.__name__
        if not (inspect.isfunction(reference) or (use and inspect.isclass(reference))):
            problem = "its reference solution must be a Python function, or a class with `use=`"
            raise DefinitionError(name, problem)
        if not isinstance(judge, Judge | None):
            raise DefinitionError(name, "its judge must be one such as same() or satisfies(check)")
        if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < np.inf):
            raise DefinitionError(name, f"seconds must be a positive number, not {seconds!r}")
        title, hint = headline_and_hint(draw)
        return CodeQuestion(
            id=name,
            title=title.removesuffix(".") or name,
            points=points,
            reference=reference,
            draw=draw,
            judge=judge or same(),
            refusal=refusal,
            hint=hint,
            use=use,
            forbid=forbidden_names(name, forbid),
            seconds=seconds,
        )

    return define


def _parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    return tuple(inspect.signature(function).parameters)


def _signature(function: Callable[..., Any]) -> str:
    """The parameters as a stub has them: with no type hints, and only the defaults that print."""

    def bare(parameter: inspect.Parameter) -> inspect.Parameter:
        is_plain = isinstance(parameter.default, int | float | str | tuple)
        default = parameter.default if is_plain or parameter.default is parameter.empty else None
        return parameter.replace(annotation=parameter.empty, default=default)

    return str(inspect.Signature(list(map(bare, inspect.signature(function).parameters.values()))))


def _class_stub(name: str, reference: type) -> str:
    """The public methods that the solutions' file gives the class, each with its docstring."""
    methods = {
        key: method
        for cls in reversed(reference.__mro__)
        if cls.__module__ == reference.__module__
        for key, method in vars(cls).items()
        if inspect.isfunction(method) and (key in ("__init__", "__call__") or key[0] != "_")
    }
    stubs = []
    for key, method in methods.items():
        docstring = f'"""{inspect.getdoc(method)}"""\n' if method.__doc__ else ""
        stubs.append(f"def {key}{_signature(method)}:\n" + indent(f"{docstring}...", "    "))
    return f"class {name}:\n" + indent("\n\n".join(stubs) or "...", "    ")
