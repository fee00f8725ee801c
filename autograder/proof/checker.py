"""Go down the page, judge each step by what it rests on, and see whether the goal is reached."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from . import judgements
from .budget import Budget
from .judgements import OUT_OF_TIME, Judgement
from .language.meaning import Claim
from .language.spelling import plain
from .language.steps import Step, parse_statement, parse_step
from .limits import MAX_CHARACTERS, MAX_STEPS
from .maths.printing import with_names
from .progress import progress
from .report import Line, LineVerdict, Report, Verdict
from .rules import takes_premises
from .wording import Message, Objection, message

_UNREAD: tuple[Claim | None, Judgement] = (None, OUT_OF_TIME)


class Footing(IntEnum):
    """The weakest of a step and everything that it rests on."""

    VALID = 0
    UNCONFIRMED = 1
    INVALID = 2


class Checked(NamedTuple):
    """`claim` is None where the line could not be given a meaning."""

    line: Line
    claim: Claim | None
    footing: Footing


def check_proof(text: object, goal: str, lang: str) -> Report:
    wanted = _read_goal(goal)
    if not isinstance(text, str):
        key = "empty" if text is ... or text is None else "not_text"
        return Report("empty", None, (), message(key), 0.0, lang)
    if len(text) > MAX_CHARACTERS:
        return Report("invalid", None, (), message("too_long", limit=MAX_CHARACTERS), 0.0, lang)
    rows = [(source.strip(), row) for source in text.splitlines() if (row := plain(source))]
    if all(row == "..." for _, row in rows):
        return Report("empty", None, (), message("empty"), 0.0, lang)
    if len(rows) > MAX_STEPS:
        return Report("invalid", None, (), message("too_many_steps", limit=MAX_STEPS), 0.0, lang)

    budget = Budget()
    page = _Page(wanted, budget)
    for source, row in rows:
        page.add(source, parse_step(row))
    lines = tuple(step.line for step in page.steps)
    if page.goal_footing is Footing.VALID:
        flawless = all(line.verdict == "valid" for line in lines)
        summary = message("proved" if flawless else "proved_with_strays", goal=goal)
        return Report("proved", None, lines, summary, 1.0, lang)
    verdict: Verdict = "unconfirmed" if page.goal_footing is Footing.UNCONFIRMED else "invalid"
    fault = _first(lines, "invalid")
    summary = _summary(verdict, lines, goal)
    share = progress(page.valid_claims(), wanted, budget)
    return Report(verdict, fault.label if fault else None, lines, summary, share, lang)


def _read_goal(goal: str) -> Claim:
    try:
        statement, names = parse_statement(plain(goal).rstrip("."))
    except Objection as objection:
        raise ValueError(f"Bad goal {goal!r}: {objection.message.render('en')}") from None
    claim, (_, reason) = Budget().ask(judgements.meaning, statement, otherwise=_UNREAD)
    if reason:
        raise ValueError(f"Bad goal {goal!r}: {with_names(reason, names).render('en')}")
    if claim is None or claim.relation != "pd":
        raise ValueError(f"Bad goal {goal!r}: write it as `E is pd`.")
    return claim


def _first(lines: tuple[Line, ...], verdict: LineVerdict) -> Line | None:
    """The first such step. A line without a label is no step, and counts only if there is none."""
    found = [line for line in lines if line.verdict == verdict]
    return min(found, key=lambda line: line.label is None, default=None)


def _summary(verdict: Verdict, lines: tuple[Line, ...], goal: str) -> Message:
    doubt, fault = _first(lines, "unconfirmed"), _first(lines, "invalid")
    if verdict == "unconfirmed" and doubt:
        return message("unconfirmed", label=doubt.label, reason=doubt.message)
    if fault is None:
        return message("goal_not_reached", goal=goal)
    if fault.label is None:
        return message("invalid_line", line=fault.source, reason=fault.message)
    return message("invalid_step", label=fault.label, reason=fault.message)


class _Page:
    def __init__(self, goal: Claim, budget: Budget) -> None:
        self.steps: list[Checked] = []
        self.goal_footing = Footing.INVALID
        self._goal = goal
        self._labelled: dict[int, Checked] = {}
        self._ask = budget.ask

    def add(self, source: str, step: Step) -> None:
        claim, verdict, reason, footing = self._judge(step)
        if reason and not isinstance(step.statement, Message):
            reason = with_names(reason, step.names)
        checked = Checked(Line(source, step.label, verdict, reason), claim, footing)
        self.steps.append(checked)
        if step.label is not None:
            self._labelled[step.label] = checked
        if footing < self.goal_footing:
            states = claim and self._ask(judgements.states, claim, self._goal, otherwise=None)
            if states is None:  # A line that there was no time to read might state the goal.
                self.goal_footing = min(self.goal_footing, max(footing, Footing.UNCONFIRMED))
            elif states:
                self.goal_footing = footing

    def valid_claims(self) -> Iterator[Claim]:
        for step in self.steps:
            if step.claim and step.footing is Footing.VALID:
                yield step.claim

    def _judge(self, step: Step) -> tuple[Claim | None, LineVerdict, Message | None, Footing]:
        if isinstance(step.statement, Message):
            return None, "invalid", step.statement, Footing.INVALID
        if step.label in self._labelled:
            return None, "invalid", message("label_reused", label=step.label), Footing.INVALID
        claim, domain = self._ask(judgements.meaning, step.statement, otherwise=_UNREAD)
        if claim is None:
            return None, domain.verdict, domain.reason, Footing[domain.verdict.upper()]
        cited = [self._labelled[label] for label in step.cited if label in self._labelled]
        inference, support = self._infer(claim, step.rule, cited)
        if inference.verdict == "invalid":
            unread = [premise for premise in cited if premise.claim is None]
            if unread and claim.relation == "pd" and takes_premises(step.rule):
                weakest = max(unread, key=lambda premise: premise.footing)
                reason = message("rests_on_unread", label=weakest.line.label)
                return claim, "blocked", reason, max(premise.footing for premise in cited)
            return claim, "invalid", self._explain(step, claim, inference, cited), Footing.INVALID
        if doubt := domain.reason or inference.reason:
            return claim, "unconfirmed", doubt, max(support, Footing.UNCONFIRMED)
        if support is Footing.VALID:
            return claim, "valid", None, support
        weak = next(premise for premise in cited if premise.claim and premise.footing is support)
        return claim, "blocked", message("rests_on", label=weak.line.label), support

    def _infer(self, claim: Claim, rule: str, cited: list[Checked]) -> tuple[Judgement, Footing]:
        """Use the firmest citations that suffice, so that a spare one never does harm."""
        outcomes = []
        for footing in sorted({Footing.VALID, *(premise.footing for premise in cited)}):
            claims = tuple(p.claim for p in cited if p.claim and p.footing <= footing)
            judgement = self._ask(judgements.inference, claim, rule, claims, otherwise=OUT_OF_TIME)
            outcomes.append((judgement, footing))
            if outcomes[-1][0].verdict != "invalid":
                break
        return outcomes[-1]

    def _explain(
        self, step: Step, claim: Claim, refusal: Judgement, cited: list[Checked]
    ) -> Message | None:
        reason = refusal.reason
        if reason is None or claim.relation != "pd":
            return reason
        # A made-up rule such as `comparison` may lean on an inequality without citing it.
        sources = cited + self.steps if reason.key == "unknown_rule" else cited
        bounds = [source for source in sources if source.claim and source.claim.relation == ">="]
        missing = [label for label in step.cited if label not in self._labelled]
        if missing and takes_premises(step.rule):
            reason = message("not_above", label=missing[0])
        elif not cited and takes_premises(step.rule):
            reason = message("both", first=reason, second=message("cites_nothing"))
        if bounds:
            true = bounds[0].footing is Footing.VALID
            bound = message("true_bound" if true else "any_bound", label=bounds[0].line.label)
            reason = message("both", first=reason, second=message("entrywise", bound=bound))
        if witness := self._ask(judgements.disproof, claim, otherwise=None):
            reason = message("both", first=reason, second=witness)
        return reason
