"""Judge each step by what it rests on, finding its rule and premises where it names none."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

import sympy as sp

from . import judgements
from .budget import Budget
from .context import Context
from .finding import is_built, likely_rules, other_side, unwritten_identity
from .judgements import OUT_OF_TIME, Judgement
from .language.given import Given
from .language.meaning import Claim
from .language.statements import parse_statement
from .maths.moving import points_in
from .maths.printing import with_names
from .maths.symbols import FiniteSum, Limit, Series
from .reading.passages import Form, Passage, Step
from .reading.vocabulary import FALLACY
from .reading.wording import Wording
from .report import Line, LineVerdict
from .rules import RULES, rule_named
from .sentences import Sentence
from .text import Text, text

_NO_MEANING: tuple[Claim | None, Judgement] = (None, OUT_OF_TIME)
_WORST_FIRST: tuple[LineVerdict, ...] = ("invalid", "unread", "unconfirmed", "blocked", "valid")
# A student who names one of these may mean any of its row.
_AKIN = {
    "limit": ("series",),
    "series": ("limit",),
    "product": ("power", "scaling"),
    "power": ("product",),
    "constant": ("scaling",),
    "calculation": ("rewrite", "series", "limit"),
}
# In free wording, these faults are more often our misreading than the student's mistake.
_ILL_FORMED = ("unbound", "not_an_integer", "division_by_zero", "reversed_sum", "stray_infinity")
_FOR_POINTS = ("feature", "min", "pullback", "integral")
_OPERATIONS = ({"sum"}, {"product", "power"}, {"limit", "series"}, {"feature"}, {"integral"})


class Footing(IntEnum):
    """The weakest of a step and everything that it rests on."""

    VALID = 0
    UNCONFIRMED = 1
    INVALID = 2


@dataclass(frozen=True, eq=False)
class Fact:
    """A judged step. `claim` is None where it could not be given a meaning."""

    claim: Claim | None
    verdict: LineVerdict = "valid"
    footing: Footing = Footing.VALID
    reason: Text | None = None
    rule: str = ""
    premises: tuple["Fact", ...] = ()
    is_cited: bool = True  # the student cited all that it rests on, however indirectly
    is_refuted: bool = False  # shown to be false or undefined, not merely unproved
    is_guessed: bool = False  # we may have misread it, so a whole proof can do without it
    label: str | None = None
    shown: Text | str = ""


class Page:
    def __init__(self, context: Context, budget: Budget) -> None:
        self.lines: list[Line] = []
        self.facts: list[Fact] = []
        self.recalled: list[str] = []  # the rules that were stated in words, with no claim
        self.asides: dict[int, Text] = {}  # what was passed over, by the place of its line
        self.has_unkept_promise = False
        self._rule_lines: set[str | None] = set()  # the labels of lines that make no claim
        self._context = context
        self._ask = budget.ask
        self._search = Budget().ask  # its own, so that no search uses up what written steps need
        self._rules = tuple(r for r in context.rules if r not in ("calculation", "counterexample"))
        is_abstract = context.given == Given()  # Rules about the points are of no use then.
        self._advised = ", ".join(r for r in self._rules if not (is_abstract and r in _FOR_POINTS))
        self._hypotheses = [self._hypothesis(name) for name in context.given.kernels]

    def judge(self, passages: Sequence[Passage]) -> None:
        """Judge the lines in order. One that promises a claim waits until it has been proved."""
        lines: dict[int, Line] = {}
        waiting: list[int] = []
        for number, passage in enumerate(passages):
            self.recalled += passage.recalled
            if not (passage.steps or passage.problem):
                self._rule_lines.add(passage.label)
            waiting.insert(0, number)
            for at in list(waiting):
                above = len(self.facts)
                lines[at] = self._add(passages[at])
                if (passages[at].is_promise or passages[at].may_wait) and lines[
                    at
                ].verdict != "valid":
                    del self.facts[above:]
                else:
                    waiting.remove(at)
        self.has_unkept_promise = any(passages[at].is_promise for at in waiting)
        self.asides = {at: each.aside for at, each in enumerate(passages) if each.aside}
        lines |= {at: self._add(passages[at]) for at in reversed(waiting)}
        self.lines = [lines[at] for at in sorted(lines)]
        if passages and (step := passages[-1].conclusion):
            fact = self._best_form(step, [])
            if fact.verdict == "valid" and all(fact.claim != each.claim for each in self.facts):
                self.facts.append(_uncited(fact))
                last = self.lines[-1]
                self.lines[-1] = replace(last, readings=(*last.readings, _reading(fact)))

    def _add(self, passage: Passage) -> Line:
        above = len(self.facts)
        for step in passage.steps:
            fact = self._best_form(step, self.facts[above:])
            self.facts.append(replace(fact, label=passage.label))
        holds = all(fact.verdict in ("valid", "blocked") for fact in self.facts[above:])
        if problem := passage.problem or (None if holds else passage.aside):
            unread = Fact(None, "unread", Footing.UNCONFIRMED, problem, label=passage.label)
            self.facts.append(replace(unread, is_guessed=not passage.problem))
        if passage.has_fallacy:
            reason = text(Wording.not_a_rule)
            self.facts.append(Fact(None, "invalid", Footing.INVALID, reason, label=passage.label))
        own = self.facts[above:]
        if any(fact.verdict != "valid" for fact in own):  # The claims of a line lean on each other.
            self.facts[above:] = map(_uncited, own)
        worst = min(own, key=lambda fact: _WORST_FIRST.index(fact.verdict), default=Fact(None))
        number = int(passage.label) if passage.label and passage.label.isdecimal() else None
        readings = tuple(_reading(fact) for fact in own if fact.shown)
        return Line(passage.source, number, worst.verdict, worst.reason, readings)

    def states_goal(self, claim: Claim) -> bool | None:
        """None if there was no time to tell."""
        return self._ask(judgements.states, claim, self._context, otherwise=None)

    def is_within_reach(self, claim: Claim, cited: Sequence[Fact] | None = None) -> bool:
        """Whether only routine is missing: a citation, an identity, or some rules of closure."""
        standing = [fact for fact in self._available() if fact.footing < Footing.INVALID]
        found = self._derive(claim, likely_rules(claim, self._rules), standing)
        if found.verdict == "valid" or (found.verdict == "unconfirmed" and not cited):
            return True
        sources = [fact for fact in cited or standing if fact in standing]
        # Unless a line claims it, a family is not taken to point to its sum or limit.
        is_said = cited is not None
        ends = [fact for fact in sources if fact.claim and (is_said or not fact.claim.scope)]
        rules = tuple(rule for rule in self._rules if rule != "hypothesis")  # It is a source.
        return self._is_built(claim, rules, sources) or any(self._identities(claim, ends))

    def is_bound(self, fact: Fact) -> bool:
        """Whether it compares values of kernels, not the sign of a weight or feature."""
        if not fact.claim or fact.claim.relation != ">=":
            return False
        if fact.claim.sides[0].is_number and fact.claim.sides[1].has(sp.Abs):
            return False  # `|xy| < 1` is a radius of convergence.
        return len(points_in(fact.claim.sides[0]) | points_in(fact.claim.sides[1])) == 2

    def _has_refuted(self) -> bool:
        return any(fact.is_refuted and fact.footing is Footing.INVALID for fact in self.facts)

    def _hypothesis(self, kernel: str) -> Fact:
        statement, _ = parse_statement(f"{kernel} is pd", self._context.given)
        claim, _ = self._ask(judgements.meaning, statement, otherwise=_NO_MEANING)
        return Fact(claim, is_cited=False, shown=text(Wording.reads_pd, kernel=kernel))

    def _available(self) -> list[Fact]:
        return [f for f in (*self._hypotheses, *self.facts) if f.claim and f.claim.relation != ">="]

    def _best_form(self, step: Step, beside: list[Fact]) -> Fact:
        tried = []
        for form in step.forms:
            fact = self._judge(step, form, beside)
            reason = fact.reason and with_names(fact.reason, form.names)
            tried.append(replace(fact, reason=reason, shown=form.shown))
            if fact.verdict == "valid":
                break
        best = min(tried, key=lambda f: (f.verdict == "unread", f.footing, f.claim is None))
        best = replace(best, is_guessed=step.is_guessed and FALLACY not in step.rules)
        is_repeated = any(f.claim == best.claim and f.footing is Footing.VALID for f in self.facts)
        needs_reason = best.rule not in ("hypothesis", "constant", "calculation", "rewrite")
        if step.unread_reason and best.verdict == "valid" and needs_reason and not is_repeated:
            return replace(
                best, verdict="unread", footing=Footing.UNCONFIRMED, reason=step.unread_reason
            )
        is_excused = step.is_supposed or ((step.is_guessed or step.is_unsure) and best.is_refuted)
        if is_excused and (best.footing is Footing.INVALID or best.verdict == "invalid"):
            if best.reason and not step.is_supposed:
                # It may also be read rightly and false, so no proof is whole beside it.
                reason = text(Wording.may_be_misread, reason=best.reason)
                best = replace(best, reason=reason, is_guessed=False)
            return replace(
                best, verdict="unconfirmed", footing=Footing.UNCONFIRMED, is_refuted=False
            )
        return best

    def _judge(self, step: Step, form: Form, beside: list[Fact]) -> Fact:
        claim, domain = self._ask(judgements.meaning, form.statement, otherwise=_NO_MEANING)
        if claim is None:
            if not step.is_strict and domain.reason and domain.reason.key in _ILL_FORMED:
                return Fact(None, "unread", Footing.UNCONFIRMED, domain.reason)
            footing = Footing[domain.verdict.upper()]
            return Fact(None, domain.verdict, footing, domain.reason, is_refuted=True)
        cited = [fact for fact in self.facts if fact.label in step.cited]
        fact = self._infer(claim, step, cited, beside)
        if fact.verdict == "invalid":
            return self._refuse(fact, claim, step, cited)
        # "k^n >= 0, so k^n is pd" gives a false reason for a true claim.
        bounds = [f for f in beside if self.is_bound(f) and f.is_refuted and not f.is_guessed]
        if bounds and claim.relation == "pd" and not step.rules and fact.rule != "hypothesis":
            return Fact(claim, "invalid", Footing.INVALID, _entrywise(bounds[0]))
        support = max((premise.footing for premise in fact.premises), default=Footing.VALID)
        if doubt := domain.reason or fact.reason:
            footing = max(support, Footing.UNCONFIRMED)
            return replace(fact, verdict="unconfirmed", footing=footing, reason=doubt)
        if support is Footing.VALID:
            is_bare = not (step.rules or step.arguments) and all(
                f.rule == "hypothesis" for f in self.facts
            )
            if is_bare and fact.rule != "hypothesis" and self.states_goal(claim):
                reason = text(Wording.bare_goal, rules=self._advised)
                return Fact(claim, "unconfirmed", Footing.UNCONFIRMED, reason)
            return fact
        weak = next(premise for premise in fact.premises if premise.footing is support)
        reason = (
            text(Sentence.rests_on, label=weak.label)
            if weak.label
            else text(Wording.rests_on_claim, claim=weak.shown)
        )
        return replace(fact, verdict="blocked", footing=support, reason=reason)

    def _infer(self, claim: Claim, step: Step, cited: list[Fact], beside: list[Fact]) -> Fact:
        """Take the step at its word first. Only then look for what it leaves unsaid."""
        named = tuple(map(rule_named, step.rules))
        if claim.relation != "pd":
            rule = "counterexample" if claim.relation == "not pd" else "calculation"
            if step.is_strict and (named[0] not in RULES or rule == "counterexample"):
                rule = step.rules[0]
            fact = self._derive(claim, (rule,), cited * (rule != "calculation"), step)
            for weights in step.weights if fact.verdict != "valid" else ():
                weighted = replace(step, arguments=f"{step.arguments}, alpha = {weights}")
                if (found := self._derive(claim, (rule,), (), weighted)).verdict == "valid":
                    return _uncited(found)
            # The points of a counter-example may have come from any line above.
            return fact if step.is_strict or claim.relation != "not pd" else _uncited(fact)
        literal = self._derive(claim, step.rules if step.is_strict else (), cited, step)
        missing = self._missing(step, cited)
        if step.is_strict and (literal.verdict != "invalid" or missing or named[0] not in RULES):
            return literal
        # In words, a number may only point at a formula: "the partial sums of (1)".
        is_open = not step.cited or (
            not (step.is_strict or missing)
            and all(f.claim and f.claim.relation == "=" for f in cited)
        )
        pool = [
            fact
            for fact in self._available()
            if (is_open and not (fact.claim == claim and fact.footing is Footing.INVALID))
            or fact in cited
            or fact in beside
            or (fact in self._hypotheses and not (step.is_strict or missing))
            or (fact.label is None and fact in self.facts)
            or (fact.claim and fact.claim.relation == "=")
        ]
        akin = {rule for name in named for rule in (name, *_AKIN.get(name, ()))}
        if (
            "scaling" in named and {*named} <= {"scaling", "constant"} and not step.is_strict
        ):  # "The coefficients are positive."
            akin |= {"sum", "series"}
        if FALLACY in named:
            return Fact(claim, "invalid", Footing.INVALID, text(Wording.not_a_rule))
        if not step.is_strict and any(fact.claim == claim for fact in pool):
            akin |= {"rewrite"} if akin else set()  # It only says again what is known.
        rules = tuple(rule for rule in self._rules if rule in akin or not named)
        if not named and {"sum", "series", "limit"}.intersection(self.recalled) == {"sum"}:
            # "Any sum is pd" is no reason for an infinite one.
            rules = tuple(rule for rule in rules if rule != "series")
        found = self._derive(claim, rules if named else likely_rules(claim, rules), pool)
        if found.verdict != "valid":
            found = self._combine(claim, step, rules, pool) or found
        if found.verdict == "invalid":
            return literal if step.is_strict else found
        is_cited = found.is_cited and all(premise in cited for premise in found.premises)
        is_cited &= step.is_strict or all(fact.verdict == "valid" for fact in cited)
        is_cited &= step.is_strict or bool(step.cited) or found.rule in ("hypothesis", "constant")
        return replace(found, is_cited=is_cited)

    def _missing(self, step: Step, cited: list[Fact]) -> list[str]:
        """The labels that the step cites, and that no line above it has."""
        above = {fact.label for fact in cited} | self._rule_lines
        return [label for label in step.cited if label not in above]

    def _combine(
        self, claim: Claim, step: Step, rules: tuple[str, ...], pool: list[Fact]
    ) -> Fact | None:
        """A step may take several rules at once, or an identity, if its words name them."""
        valid = [fact for fact in pool if fact.footing is Footing.VALID]
        identities = [fact for fact in valid if fact.claim and fact.claim.relation == "="]
        leant_on = [fact for fact in identities if fact.label in step.cited]
        # "A = B, so A is pd" may give the reason why B is.
        for identity in (
            f for f in identities if f in (*leant_on, *valid[-2:]) or not step.is_strict
        ):
            if equal := other_side(identity.claim, claim):
                found = self._derive(equal, likely_rules(equal, rules), valid)
                if found.verdict == "valid":
                    premises = (*found.premises, identity)
                    return replace(found, claim=claim, premises=premises, is_cited=False)
        cited = (fact for fact in self.facts if fact.label in step.cited)
        if any(fact.footing is not Footing.VALID or self.is_bound(fact) for fact in cited):
            return None
        # "By limit" need not spell out the limit, if the checker can confirm it.
        is_limit = not {"limit", "series"}.isdisjoint(rules) and bool(step.rules)
        is_limit |= not step.rules and not {"limit", "series"}.isdisjoint(self.recalled)
        # Nor need a step in words name a series that is already known to be pd.
        is_renaming = not step.is_strict and (is_limit or "rewrite" in rules)
        sources = valid if is_limit else [f for f in valid if is_renaming and _is_endless(f)]
        if not (leant_on or self._has_refuted()) and "calculation" in self._context.rules:
            for premise, unwritten in self._identities(claim, sources):
                by = ("rewrite",) if is_renaming and _is_endless(premise) else rules
                if {"sum", "series", "calculation"}.isdisjoint((*step.rules, *self.recalled)):
                    by = tuple(rule for rule in by if rule != "series")  # Terms tend to 0.
                found = self._derive(claim, by, [premise, Fact(unwritten)])
                if found.verdict == "valid":
                    return replace(found, premises=(premise,), is_cited=False)
        stated = {*step.rules, *self.recalled}
        if step.is_strict or _operations(stated) < 2:
            return None
        akin = {rule for name in stated for rule in (name, *_AKIN.get(name, ()))}
        rules = tuple(rule for rule in self._rules if rule in akin)
        if not self._is_built(claim, rules, valid):
            return None
        named = ", ".join(rule for rule in rules if rule in stated)
        return Fact(claim, rule=named, premises=tuple(valid), is_cited=False)

    def _is_built(self, claim: Claim, rules: tuple[str, ...], facts: Sequence[Fact]) -> bool:
        claims = tuple(dict.fromkeys(fact.claim for fact in facts if fact.claim))
        return self._search(is_built, claim, rules, claims, self._context, otherwise=False)

    def _identities(self, claim: Claim, facts: Sequence[Fact]) -> Iterator[tuple[Fact, Claim]]:
        for fact in reversed(facts):
            found = self._search(
                unwritten_identity, claim, fact.claim, self._context, otherwise=None
            )
            if found:
                yield fact, found

    def _derive(
        self, claim: Claim, rules: Sequence[str], pool: Sequence[Fact], written: Step | None = None
    ) -> Fact:
        """Use the firmest premises that suffice, so that a spare one never does harm.

        `written` is the step, where this checks it as it stands and is no search.
        """
        ask, arguments = (self._ask, written.arguments) if written else (self._search, "")

        def attempt(
            rule: str, facts: Sequence[Fact], ask: Callable[..., Any] = self._search
        ) -> Judgement:
            claims = tuple(dict.fromkeys(fact.claim for fact in facts if fact.claim))
            about = (claim, rule, claims, self._context, arguments)
            judgement: Judgement = ask(judgements.inference, *about, otherwise=OUT_OF_TIME)
            return judgement

        refusal = None
        for footing in sorted({Footing.VALID, *(fact.footing for fact in pool)}):
            facts = [fact for fact in pool if fact.claim and fact.footing <= footing]
            doubts, refusal = [], None
            for rule in rules:
                # Most steps follow from the last lines, and few premises are quick to try.
                if not written and len(facts) > 2 and attempt(rule, facts[-2:]).verdict == "valid":
                    facts = facts[-2:]
                verdict, reason = attempt(rule, facts, ask)
                if verdict == "valid":
                    for spare in list(facts):
                        fewer = [fact for fact in facts if fact is not spare]
                        facts = fewer if attempt(rule, fewer).verdict == "valid" else facts
                    is_cited = all(fact.is_cited for fact in facts)
                    name = rule_named(rule)
                    return Fact(claim, rule=name, premises=tuple(facts), is_cited=is_cited)
                if verdict == "unconfirmed":
                    doubts.append(Fact(claim, verdict, reason=reason, premises=tuple(facts)))
                refusal = refusal or reason
            if doubts:
                return doubts[0]
        return Fact(claim, "invalid", Footing.INVALID, refusal)

    def _refuse(self, refusal: Fact, claim: Claim, step: Step, cited: list[Fact]) -> Fact:
        """A step that does not follow is wrong on evidence. Otherwise it may only be a gap."""
        is_explicit = step.is_strict and bool(step.cited)
        if claim.relation != "pd":
            true = self._derive(claim, ("calculation",), ()).verdict != "invalid"
            if self.is_bound(refusal) and not step.is_strict and refusal.reason:
                hint = text(Wording.not_a_weight)
                both = text(Sentence.both, first=refusal.reason, second=hint)
                refusal = replace(refusal, reason=both)
            is_whole = step.is_strict or "alpha" in step.arguments
            is_open = true if claim.relation != "not pd" else not is_whole
            if is_open:
                return replace(refusal, footing=Footing.UNCONFIRMED)
            return replace(refusal, is_refuted=True)
        if unread := [premise for premise in cited if premise.claim is None]:
            weakest = max(unread, key=lambda premise: premise.footing)
            waiting = text(Sentence.rests_on_unread, label=weakest.label)
            return Fact(claim, "blocked", max(premise.footing for premise in cited), waiting)
        reason = refusal.reason
        if not reason or not (step.is_strict or len(step.rules) == 1 or FALLACY in step.rules):
            reason = text(Wording.gap, rules=self._advised)
        if missing := self._missing(step, cited):
            reason = text(Sentence.not_above, label=missing[0])
        is_free = not is_explicit or rule_named(step.rules[0]) not in RULES
        bounds = [fact for fact in cited + self.facts * is_free if self.is_bound(fact)]
        if bounds:
            reason = text(Sentence.both, first=reason, second=_entrywise(bounds[0]))
        if witness := self._ask(judgements.disproof, claim, self._context, otherwise=None):
            reason = text(Sentence.both, first=reason, second=witness)
            return replace(refusal, reason=reason, is_refuted=True)
        # With a false claim or a wrong reason in it, this is no sketch.
        if self._has_refuted() or (is_explicit and self._is_misnamed(claim, step, cited)):
            return replace(refusal, reason=reason)
        is_gap = not any(map(self.is_bound, cited))
        is_gap = is_gap and self.is_within_reach(claim, cited if is_explicit else ())
        if not (is_gap or is_explicit or bounds):
            # With one abstract kernel, an exponential of it is as far off as the goal.
            is_far = self._context.given.names == ("k",) and claim.sides[0].has(sp.exp)
            is_far &= {"limit", "series", "calculation"}.isdisjoint(step.rules)
            is_gap = not (is_far or self.states_goal(claim)) or self._has_an_idea(claim, step)
        if not is_gap:
            return replace(refusal, reason=reason)
        verdict: LineVerdict = "invalid" if step.is_strict or step.cited else "unconfirmed"
        return Fact(claim, verdict, Footing.UNCONFIRMED, reason)

    def _is_misnamed(self, claim: Claim, step: Step, cited: list[Fact]) -> bool:
        """Whether another operation gives the claim, and the one that is named plays no part."""
        kernel, rule = claim.sides[0], rule_named(step.rules[0])
        if kernel.is_Pow and rule in ("scaling", "sum"):
            return self._derive(claim, ("power",), cited).verdict == "valid"
        if isinstance(kernel, FiniteSum) and rule in ("product", "power"):
            return self._derive(claim, ("sum",), cited).verdict == "valid"
        return False

    def _has_an_idea(self, goal: Claim, step: Step) -> bool:
        """Whether anything points towards the goal that a person might follow, though we cannot."""
        standing = [fact for fact in self.facts if fact.footing < Footing.INVALID]
        return (
            _operations({*step.rules, *self.recalled}) > 1
            or any(fact.is_guessed for fact in self.facts)
            or any(fact.footing is Footing.UNCONFIRMED for fact in standing)
            or any(
                fact.claim and fact.claim.relation == "=" and goal.sides[0] in fact.claim.sides
                for fact in standing
            )
        )


def _is_endless(fact: Fact) -> bool:
    """Whether it is about one series or limit."""
    return bool(fact.claim and not fact.claim.scope and fact.claim.sides[0].has(Series, Limit))


def _uncited(fact: Fact) -> Fact:
    return replace(fact, is_cited=False)


def _operations(rules: set[str]) -> int:
    """How many different ways of combining kernels are among the rules."""
    return sum(not rules.isdisjoint(operation) for operation in _OPERATIONS)


def _entrywise(bound: Fact) -> Text:
    if bound.label is None:
        return text(Sentence.entrywise, bound=text(Wording.a_bound, claim=bound.shown))
    sentence = Sentence.true_bound if bound.footing is Footing.VALID else Sentence.any_bound
    return text(Sentence.entrywise, bound=text(sentence, label=bound.label))


def _reading(fact: Fact) -> Text:
    """The claim as it was understood, with the rule and the premises that gave it."""
    reading = text(Wording.reads, claim=fact.shown)
    if fact.rule:
        reading = text(Wording.reads_by, claim=reading, rule=fact.rule)
    if fact.rule and fact.premises:
        by_name = {str(premise.label or premise.shown): premise for premise in fact.premises}
        premises = [
            text(Wording.reads_step, label=premise.label)
            if premise.label
            else text(Wording.reads, claim=premise.shown)
            for premise in by_name.values()
        ]
        reading = text(Wording.reads_from, claim=reading, premises=premises)
    return reading
