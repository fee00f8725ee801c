"""Go down the page, judge each step by what it rests on, and see whether the goal is reached."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from . import judgements
from .budget import Budget
from .context import Context, read_context
from .judgements import OUT_OF_TIME, Judgement
from .language.meaning import Claim
from .language.spelling import plain
from .language.statements import integrated
from .language.steps import Step, parse_step
from .limits import MAX_CHARACTERS, MAX_STEPS
from .maths.printing import with_names
from .progress import progress
from .report import Line, LineVerdict, Report, Verdict
from .rules import takes_premises
from .sentences import Sentence
from .text import Text, text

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


def check_proof(
    proof: object, goal: str, lang: str, given: str, rules: tuple[str, ...] | None
) -> Report:
    context = read_context(goal, given, rules)
    if not isinstance(proof, str):
        problem = Sentence.empty if proof is ... or proof is None else Sentence.not_text
        return Report("empty", None, (), text(problem), 0.0, lang)
    if len(proof) > MAX_CHARACTERS:
        return Report("invalid", None, (), text(Sentence.too_long, limit=MAX_CHARACTERS), 0.0, lang)
    rows = [(source.strip(), row) for source in proof.splitlines() if (row := plain(source))]
    if all(row == "..." for _, row in rows):
        return Report("empty", None, (), text(Sentence.empty), 0.0, lang)
    if len(rows) > MAX_STEPS:
        return Report(
            "invalid", None, (), text(Sentence.too_many_steps, limit=MAX_STEPS), 0.0, lang
        )

    budget = Budget()
    page = _Page(context, budget)
    reals = integrated("\n".join(row for _, row in rows))
    for source, row in rows:
        page.add(source, parse_step(row, context.given, reals))
    lines = tuple(step.line for step in page.steps)
    if page.goal_footing is Footing.VALID:
        flawless = all(line.verdict == "valid" for line in lines)
        summary = text(Sentence.proved if flawless else Sentence.proved_with_strays, goal=goal)
        return Report("proved", None, lines, summary, 1.0, lang)
    verdict: Verdict = "unconfirmed" if page.goal_footing is Footing.UNCONFIRMED else "invalid"
    fault = _first(lines, "invalid")
    summary = _summary(verdict, lines, goal)
    share = progress(page.valid_claims(), context, budget)
    return Report(verdict, fault.label if fault else None, lines, summary, share, lang)


def _first(lines: tuple[Line, ...], verdict: LineVerdict) -> Line | None:
    """The first such step. A line without a label is no step, and counts only if there is none."""
    found = [line for line in lines if line.verdict == verdict]
    return min(found, key=lambda line: line.label is None, default=None)


def _summary(verdict: Verdict, lines: tuple[Line, ...], goal: str) -> Text:
    doubt, fault = _first(lines, "unconfirmed"), _first(lines, "invalid")
    if verdict == "unconfirmed" and doubt:
        return text(Sentence.unconfirmed, label=doubt.label, reason=doubt.message)
    if fault is None:
        return text(Sentence.goal_not_reached, goal=goal)
    if fault.label is None:
        return text(Sentence.invalid_line, line=fault.source, reason=fault.message)
    return text(Sentence.invalid_step, label=fault.label, reason=fault.message)


class _Page:
    def __init__(self, context: Context, budget: Budget) -> None:
        self.steps: list[Checked] = []
        self.goal_footing = Footing.INVALID
        self._context = context
        self._labelled: dict[int, Checked] = {}
        self._ask = budget.ask

    def add(self, source: str, step: Step) -> None:
        claim, verdict, reason, footing = self._judge(step)
        if reason and not isinstance(step.statement, Text):
            reason = with_names(reason, step.names)
        checked = Checked(Line(source, step.label, verdict, reason), claim, footing)
        self.steps.append(checked)
        if step.label is not None:
            self._labelled[step.label] = checked
        if footing < self.goal_footing:
            states = claim and self._ask(judgements.states, claim, self._context, otherwise=None)
            if states is None:  # A line that there was no time to read might state the goal.
                self.goal_footing = min(self.goal_footing, max(footing, Footing.UNCONFIRMED))
            elif states:
                self.goal_footing = footing

    def valid_claims(self) -> Iterator[Claim]:
        for step in self.steps:
            if step.claim and step.footing is Footing.VALID:
                yield step.claim

    def _judge(self, step: Step) -> tuple[Claim | None, LineVerdict, Text | None, Footing]:
        if isinstance(step.statement, Text):
            return None, "invalid", step.statement, Footing.INVALID
        if step.label in self._labelled:
            return None, "invalid", text(Sentence.label_reused, label=step.label), Footing.INVALID
        claim, domain = self._ask(judgements.meaning, step.statement, otherwise=_UNREAD)
        if claim is None:
            return None, domain.verdict, domain.reason, Footing[domain.verdict.upper()]
        cited = [self._labelled[label] for label in step.cited if label in self._labelled]
        inference, support = self._infer(claim, step, cited)
        if inference.verdict == "invalid":
            unread = [premise for premise in cited if premise.claim is None]
            if unread and claim.relation == "pd" and takes_premises(step.rule):
                weakest = max(unread, key=lambda premise: premise.footing)
                reason = text(Sentence.rests_on_unread, label=weakest.line.label)
                return claim, "blocked", reason, max(premise.footing for premise in cited)
            return claim, "invalid", self._explain(step, claim, inference, cited), Footing.INVALID
        if doubt := domain.reason or inference.reason:
            return claim, "unconfirmed", doubt, max(support, Footing.UNCONFIRMED)
        if support is Footing.VALID:
            return claim, "valid", None, support
        weak = next(premise for premise in cited if premise.claim and premise.footing is support)
        return claim, "blocked", text(Sentence.rests_on, label=weak.line.label), support

    def _infer(self, claim: Claim, step: Step, cited: list[Checked]) -> tuple[Judgement, Footing]:
        """Use the firmest citations that suffice, so that a spare one never does harm."""
        outcomes = []
        for footing in sorted({Footing.VALID, *(premise.footing for premise in cited)}):
            claims = tuple(p.claim for p in cited if p.claim and p.footing <= footing)
            judgement = self._ask(
                judgements.inference,
                claim,
                step.rule,
                claims,
                self._context,
                step.arguments,
                otherwise=OUT_OF_TIME,
            )
            outcomes.append((judgement, footing))
            if outcomes[-1][0].verdict != "invalid":
                break
        return outcomes[-1]

    def _explain(
        self, step: Step, claim: Claim, refusal: Judgement, cited: list[Checked]
    ) -> Text | None:
        reason = refusal.reason
        if reason is None or claim.relation != "pd":
            return reason
        # A made-up rule such as `comparison` may lean on an inequality without citing it.
        sources = cited + self.steps if reason.template == Sentence.unknown_rule else cited
        bounds = [source for source in sources if source.claim and source.claim.relation == ">="]
        missing = [label for label in step.cited if label not in self._labelled]
        if missing and takes_premises(step.rule):
            reason = text(Sentence.not_above, label=missing[0])
        elif not cited and takes_premises(step.rule):
            reason = text(Sentence.both, first=reason, second=text(Sentence.cites_nothing))
        if bounds:
            true = bounds[0].footing is Footing.VALID
            bound = text(
                Sentence.true_bound if true else Sentence.any_bound, label=bounds[0].line.label
            )
            reason = text(Sentence.both, first=reason, second=text(Sentence.entrywise, bound=bound))
        if witness := self._ask(judgements.disproof, claim, self._context, otherwise=None):
            reason = text(Sentence.both, first=reason, second=witness)
        return reason
