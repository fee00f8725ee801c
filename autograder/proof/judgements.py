"""The costly questions about one step, each of which is asked through a `Budget`.

Statements and claims hold no names of variables, so renamed steps share an answer.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeVar

from .context import Context
from .language.meaning import Claim, interpret
from .language.statements import Statement
from .rules import follows
from .rules.disproof import disprove
from .rules.premises import is_instance
from .sentences import Sentence
from .text import Objection, Text, Undecided, text

T = TypeVar("T")


class Judgement(NamedTuple):
    verdict: Literal["valid", "invalid", "unconfirmed"]
    reason: Text | None = None


VALID = Judgement("valid")
OUT_OF_TIME = Judgement("unconfirmed", text(Sentence.out_of_time))
_UNCONFIRMED = Judgement("unconfirmed", text(Sentence.not_confirmed))


def attempt(work: Callable[[], T]) -> T | Judgement:
    """The result of `work`, or what its failure means for the step."""
    try:
        return work()
    except Undecided as doubt:
        return Judgement("unconfirmed", doubt.message)
    except Objection as objection:
        return Judgement("invalid", objection.message)
    except Exception:
        # SymPy gives up with errors of many kinds, and none of them is the student's fault.
        return _UNCONFIRMED


def meaning(statement: Statement) -> tuple[Claim | None, Judgement]:
    """The claim, and whether everything in it is defined."""
    result = attempt(lambda: interpret(statement))
    if isinstance(result, Judgement):
        return None, result
    claim, doubt = result
    return claim, Judgement("unconfirmed", doubt) if doubt else VALID


def inference(
    claim: Claim, rule: str, cited: tuple[Claim, ...], context: Context, arguments: str = ""
) -> Judgement:
    return attempt(
        lambda: VALID if follows(claim, rule, cited, context.rules, arguments) else _UNCONFIRMED
    )


def disproof(claim: Claim, context: Context) -> Text | None:
    """A counter-example to a claim, unless it would answer the question."""
    found = attempt(lambda: disprove(claim, context.goals)) if claim.relation == "pd" else None
    return found if isinstance(found, Text) else None


def states(claim: Claim, context: Context) -> bool:
    """Whether a claim is a goal, or has one among its instances."""
    return attempt(lambda: any(is_instance(goal, claim) for goal in context.goals)) is True
