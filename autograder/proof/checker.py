"""Read a proof, judge its lines, and decide: proved, wrong, or for a person to read."""

from dataclasses import replace

from .budget import Budget
from .context import Context, read_context
from .language.spelling import plain
from .limits import MAX_CHARACTERS, MAX_STEPS
from .page import Footing, Page
from .progress import progress
from .reading.reader import read
from .reading.wording import Wording
from .report import Line, Report, Verdict
from .sentences import Sentence
from .text import Text, text


def check_proof(
    proof: object, goal: str, lang: str, given: str, rules: tuple[str, ...] | None
) -> Report:
    context = read_context(goal, given, rules)

    def unchecked(verdict: Verdict, summary: Text) -> Report:
        return Report(verdict, None, (), summary, 0.0, lang)

    if not isinstance(proof, str):
        is_blank = proof is ... or proof is None
        return unchecked("empty", text(Sentence.empty if is_blank else Sentence.not_text))
    if len(proof) > MAX_CHARACTERS:
        return unchecked("unconfirmed", text(Sentence.too_long, limit=MAX_CHARACTERS))
    rows = [row.strip().lstrip("\ufeff") for row in proof.splitlines() if plain(row)]
    if all(plain(row) == "..." for row in rows):
        return unchecked("empty", text(Sentence.empty))
    if len(rows) > MAX_STEPS:
        return unchecked("unconfirmed", text(Sentence.too_many_steps, limit=MAX_STEPS))

    budget = Budget()
    page = Page(context, budget)
    page.judge(read(rows, context.given, goal))
    lines = tuple(page.lines)
    verdict = _verdict(page, context)
    if verdict == "proved":
        goal = _side_proved(goal, page)
        flawless = all(line.verdict == "valid" for line in lines)
        summary = text(Sentence.proved if flawless else Sentence.proved_with_strays, goal=goal)
        return Report(verdict, None, lines, summary, 1.0, lang)
    for at, aside in page.asides.items():  # Without a whole proof, these words may matter.
        if lines[at].verdict == "valid":
            page.lines[at] = replace(lines[at], verdict="unread", message=aside)
    lines = tuple(page.lines)
    fault = _first(lines, "invalid", "unread")
    valid = (fact.claim for fact in page.facts if fact.claim and fact.footing is Footing.VALID)
    denies = any(fact.claim and fact.claim.relation == "not pd" for fact in page.facts)
    share = 0.0 if denies else progress(valid, context, budget)
    summary = _for_a_ta(page, goal) if verdict == "unconfirmed" else _refusal(fault, goal)
    return Report(verdict, fault.label if fault else None, lines, summary, share, lang)


def _side_proved(goal: str, page: Page) -> str:
    """For `E is pd?`, which of its two answers the page proves."""
    if not goal.rstrip().endswith("?"):
        return goal
    valid = (fact.claim for fact in page.facts if fact.claim and fact.footing is Footing.VALID)
    relation = next((claim.relation for claim in valid if page.states_goal(claim)), None)
    kernel = goal.rpartition(" is ")[0]
    return f"{kernel} is {relation}" if kernel and relation else goal


def _verdict(page: Page, context: Context) -> Verdict:
    claimed = [(fact, page.states_goal(fact.claim)) for fact in page.facts if fact.claim]
    goals = [fact for fact, states in claimed if states]
    # Premises that we found ourselves may not be the student's. If the page has anything else that
    # they might have leant on, such as an unread line or an inequality, a person must look.
    is_clean = all(
        (fact.verdict == "valid" or fact.is_guessed) and not page.is_bound(fact)
        for fact in page.facts
    )
    if any(goal.footing is Footing.VALID and (goal.is_cited or is_clean) for goal in goals):
        return "proved"
    is_open = (
        bool(page.asides)
        or page.has_unkept_promise
        or any(goal.footing < Footing.INVALID for goal in goals)
        or any(states is None for _, states in claimed)
        or any(fact.claim is None and fact.footing < Footing.INVALID for fact in page.facts)
    )
    if not is_open and not (claimed and claimed[-1][1]):
        # The argument may be in words, may write `>= 0` for pd, or may leave its last line unsaid.
        relations = {fact.claim.relation for fact, _ in claimed if fact.claim}
        is_open = (">=" in relations and "pd" not in relations) or (
            not any(fact.is_refuted for fact in page.facts)
            and (
                bool(page.recalled)
                or any(fact.footing is Footing.UNCONFIRMED for fact in page.facts)
                or (bool(claimed) and any(map(page.is_within_reach, context.goals)))
            )
        )
    return "unconfirmed" if is_open else "invalid"


def _first(lines: tuple[Line, ...], *verdicts: str) -> Line | None:
    """The first such line. One without a number counts only if there is no other."""
    found = [line for line in lines if line.verdict in verdicts]
    return min(found, key=lambda line: line.label is None, default=None)


def _refusal(fault: Line | None, goal: str) -> Text:
    if fault is None:
        return text(Sentence.goal_not_reached, goal=goal)
    if fault.label is None:
        return text(Wording.wrong_line, line=fault.source, reason=fault.message)
    return text(Sentence.invalid_step, label=fault.label, reason=fault.message)


def _for_a_ta(page: Page, goal: str) -> Text:
    doubt = next((line for line in page.lines if line.verdict != "valid"), None)
    if doubt is None:
        has_bound = any(map(page.is_bound, page.facts))
        return text(Wording.has_bound) if has_bound else text(Wording.goal_not_stated, goal=goal)
    if doubt.verdict == "unconfirmed" and doubt.label is not None:
        return text(Sentence.unconfirmed, label=doubt.label, reason=doubt.message)
    return text(Wording.for_a_ta, line=doubt.source, reason=doubt.message)
