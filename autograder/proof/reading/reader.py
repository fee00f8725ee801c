"""Turn each line into steps: claims in the strict language, with the rules and steps they name."""

import re
from contextlib import suppress

from ..language.given import Given
from ..language.spelling import plain
from ..language.statements import integrated, parse_statement
from ..language.steps import parse_step
from ..limits import MAX_FORMULAS, MAX_SENTENCE_FORMULAS, MAX_STEP_LENGTH
from ..rules import RULES, rule_named
from ..sentences import Sentence
from ..text import Objection, Text, text
from .claims import RELATION, Claim, Claims, split_chain, stated_start
from .clauses import IS, Range, outline, sentences, take_ranges
from .gram import FORM
from .induction import Inductions
from .lines import Row, rows
from .names import Usage
from .notation import IT, PARTIAL_SUM, PRONOUNS, Notation
from .parts import IS_PD, SUPPORTS, SUPPOSES, Part, PartReader
from .passages import Form, Passage, Step
from .respelling import respelt
from .terms import Term, atom
from .typesetting import typeset
from .vocabulary import FALLACY
from .witness import Witness
from .wording import Wording

_SO = re.compile(r"\b(?:so|hence|thus|therefore|then|consequently|implies|means|in particular)\b")
_ANNOUNCES = re.compile(
    r"(?i:claim|goal|aim|wts|rtp"
    r"|(?:first,? |now,? )?(?:we |i |let us |let )?(?:now |first )?"
    r"(?:(?:want|need|have|are going|aim) |will )?"
    r"(?:to )?(?:show|prove)|(?:we |i )?want)(?: that)? ?:? (.* pd)"
)
_CLAIMS_AHEAD = re.compile(r"(?i:^(?:claim|lemma|invariant) ?\d*\b|^to show\b)")
_SUFFICES = re.compile(
    r"(?i:\b(?:it )?(?:suffices|(?:is )?(?:enough|sufficient)(?= to| that)|remains(?= to))"
    r"(?: to)*(?: show| prove| check| verify)?(?: that)?)"
)
_ENDS = re.compile(
    r"(?i:\b(?:done|qed|as (?:required|desired|claimed|wanted)|(?:so|proof of|proves) the claim"
    r"|(?:concludes|completes|finishes|ends) the proof|proof is (?:complete|finish)\w*"
    r"|(?:claim|result) follows))\W*$"
)
_GOAL_IN_WORDS = (
    r"(?i:(?:the )?exp(?:onential|onentiation)?(?: function)? "
    r"(?:of (?:an? |any )?pd is (?:again |also |still |always )?(?:an? )?|preserves |keeps )pd)"
)
# Before "so", these are not the whole reason for what follows.
_NOT_BINDING = ("hypothesis", "calculation", "rewrite", "constant", "scaling")
_COEFFICIENT = re.compile(r"\b([a-c]_[mn]) ?= ?([^,.:=<>kK\n]+?)(?= ?[,.:<>]|$| [a-z]{2})", re.M)
_SIGNS = str.maketrans({FORM: "Σ c_i c_j", IS: "is", **dict.fromkeys(PRONOUNS, "it")})
_LONGEST_LINE = 10 * MAX_STEP_LENGTH


def read(lines: list[str], given: Given, goal: str) -> list[Passage]:
    found = list(rows(lines))
    reals = integrated("\n".join(map(plain, lines)))
    strictly = [_strictly(row.source, given, reals) for row in found]
    if all(passage and _names_a_rule(passage) for passage in strictly):
        return list(filter(None, strictly))
    bodies = [respelt(row.body[:_LONGEST_LINE]) for row in found]
    whole = "\n".join(bodies)
    reals |= integrated(whole) | set(re.findall(r"∫.{,200}?d ?([a-z])\b", whole))
    notation = Notation(given, respelt(goal).partition(" is ")[0])
    usage = Usage(bodies, may_use_gram=not re.search(r"\bnot (?:an? )?pd|counterexample", whole))
    for head, body in _COEFFICIENT.findall(whole):  # A lemma may be proved before it is applied.
        with suppress(Objection):
            notation.define(head, body)
    reader = _Reader(notation, usage, reals)
    passages = []
    for row, body in zip(found, bodies, strict=True):
        passage = reader.passage(row, body)
        # A line in the strict language means exactly that, whatever else it could be read as.
        strict = None if notation.hides_given else _strictly(row.source, given, reals)
        is_unread = passage.problem or passage.aside
        if strict and (_names_a_rule(strict) or (is_unread and _is_one_word(strict))):
            passage = strict
        passages.append(passage)
    reader.inductions.mark_unfinished()
    if _ENDS.search(bodies[-1]) or (reader.works_backwards and not passages[-1].is_promise):
        passages[-1].conclusion = reader.conclusion(goal, reader.closing_rules)
    elif not any(step.is_strict for step in passages[-1].steps):  # "... and this sum is exp(k)."
        passages[-1].conclusion = reader.conclusion(goal, ["rewrite"])
    return passages


def _strictly(source: str, given: Given, reals: frozenset[str]) -> Passage | None:
    step = parse_step(plain(source), given, reals)
    if isinstance(step.statement, Text):
        return None
    form = Form(step.statement, step.names, typeset(step.claim, given))
    cited = tuple(map(str, step.cited))
    only = Step((form,), (step.rule,), cited, step.arguments, is_strict=True)
    return Passage(source, str(step.label), [only])


def _names_a_rule(passage: Passage) -> bool:
    return rule_named(passage.steps[0].rules[0]) in RULES


def _is_one_word(passage: Passage) -> bool:
    return bool(re.fullmatch("[a-z]+", passage.steps[0].rules[0]))


def _in_words(message: Text | None) -> Text | None:
    """The message, with the signs that we put into the student's formula spelt out."""
    if message is None:
        return None
    values = {key: str(value).translate(_SIGNS) for key, value in message.values.items()}
    return Text(message.template, values)


def _is_built_pd(claim: Claim) -> bool:
    """Whether it is a claim of being pd that needs a reason, as `k is pd` does not."""
    return claim.relation == "is pd" and bool(claim.sides[0].args)


class _Reader:
    def __init__(self, notation: Notation, usage: Usage, reals: frozenset[str]) -> None:
        self.works_backwards = False  # it has said "it suffices to show"
        self.inductions = Inductions()
        self._given = notation.given
        self._notation = notation
        self._usage = usage
        self._claims = Claims(notation, reals)
        self._witness = Witness(notation)
        self._ranges: dict[str, Range] = {}  # from a sentence such as "Let n >= 1."
        self._formula_count = 0
        self._labels: set[str] = set()
        self._said: set[tuple[Term, ...]] = set()
        self._named: list[str] = []  # every rule that was named
        self._last_rules: tuple[str, ...] = ()  # what "similarly" means
        # Since the last claim of being pd: the rules that were named, and what was passed over.
        self._recalled: list[str] = []
        self._binding: list[str] = []  # those of them that "so" points back to
        self._unread: Text | None = None

    def passage(self, row: Row, body: str) -> Passage:
        passage = Passage(row.source, row.label, is_promise=row.source.endswith((":", "：")))
        for sentence in sentences(self._usage.applied(body)):
            try:
                if len(sentence) >= MAX_STEP_LENGTH or len(row.body) >= _LONGEST_LINE:
                    raise Objection(Sentence.step_too_long, limit=MAX_STEP_LENGTH)
                self._sentence(sentence.strip(), passage)
            except Objection as objection:
                passage.problem = passage.problem or objection.message
        if self._usage.has_matrix_powers and re.search(r"K ?\^|exp\(K\)|e\^\(?K", body):
            passage.problem = passage.problem or text(Wording.matrix_power)
        if (passage.problem or passage.aside) and self._usage.is_in_feature_space(body):
            passage.problem = passage.problem and text(Wording.feature_space)
            passage.aside = passage.aside and text(Wording.feature_space)
        passage.problem, passage.aside = _in_words(passage.problem), _in_words(passage.aside)
        if self._unread and self._unread.key != "only_symmetric":
            self._unread = text(Wording.unread_above)  # A line shows no other line's message.
        self._labels |= {row.label} if row.label else set()
        return passage

    @property
    def closing_rules(self) -> list[str]:
        """For "done": the rules that were named after the last claim, or else before it."""
        rules = self._named if self.works_backwards else self._recalled or self._named
        has_identity = any(len(sides) == 2 for sides in self._said)
        return [rule for rule in rules if rule != "calculation" or has_identity]

    def conclusion(self, goal: str, rules: list[str]) -> Step | None:
        """The goal as a step, for a last line that leaves it unsaid."""
        if not rules or not goal.endswith(" is pd"):
            return None
        form = Form(*parse_statement(plain(goal), self._given), typeset(plain(goal), self._given))
        return Step((form,), tuple(dict.fromkeys((*rules, "rewrite"))))

    def _sentence(self, sentence: str, passage: Passage) -> None:
        if self._notation.is_about_exp:  # As a reason, the goal in words is circular.
            as_reason = rf"(?:\b(?:since|because|as|by) |(?<=\()){_GOAL_IN_WORDS}"
            sentence = re.sub(as_reason, "by composition", sentence)
            sentence = re.sub(_GOAL_IN_WORDS, "exp(k) is pd", sentence)
        if announced := _ANNOUNCES.fullmatch(sentence):
            words, formulas = outline(announced[1], self._notation.known)
            if IS_PD.fullmatch(words):
                with suppress(Objection):
                    self._notation.remember([self._notation.read(formulas[0])])
                return
        if (
            self._given.names == ("k",)
            and "k2" not in self._notation.known
            and not re.search("[-/=]", sentence)
        ):
            sentence = re.sub(r"\b[kK]_?2", "k", sentence)  # A rule, stated for k1 and k2.
        sentence, promises = _CLAIMS_AHEAD.subn(" , ", sentence)
        sentence, reductions = _SUFFICES.subn(" so suffices ", sentence)
        passage.is_promise |= bool(promises or reductions)
        self.works_backwards |= bool(reductions)
        rest, ranges = take_ranges(sentence, self._notation.known)
        words, formulas = outline(rest, self._notation.known)
        self._formula_count += len(formulas)
        if len(formulas) > MAX_SENTENCE_FORMULAS or self._formula_count > MAX_FORMULAS:
            raise Objection(Wording.too_many_formulas, each=MAX_SENTENCE_FORMULAS, all=MAX_FORMULAS)
        self._define_ahead(words, formulas)
        if "symmetr" in words and "pd" in words.split():  # It is true of kernels, but no reason.
            self._unread = self._unread or text(Wording.only_symmetric)
        has_map = "feature" in words or "feature" in self._recalled
        reader = PartReader(self._notation, self._claims, self._witness, words, formulas, has_map)
        steps: list[Step] = []
        named: list[str] = []
        condition = None
        for number, clauses in enumerate(_SO.split(words)):
            part = reader.read(clauses.replace("suffices", ""))
            part.rules += self._last_rules * ("similarly" in clauses and not part.rules)
            named += part.rules
            condition = condition or part.condition
            self._unread = self._unread or part.aside
            if "suffices" in clauses:  # Its reasons are for the claim that it reduces.
                passage.recalled += [*part.rules, *self._recalled]
                self._recalled += part.rules
                part.rules = []
            is_concluded = number > 0 and "suffices" not in clauses
            new = self._steps(part, is_concluded, sentence, ranges, passage)
            if not named:
                for step in new:
                    step.unread_reason = self._unread
            steps += new
            if PARTIAL_SUM in formulas:
                for step in new:
                    step.rules += ("sum",) * bool(step.rules)
            self._carry(part, passage)
        if condition and steps:
            raise Objection(condition.template, **condition.values)
        for_pd = [r for s in steps if s.forms[0].statement.relation == "pd" for r in s.rules]
        if FALLACY in self._recalled or (FALLACY in named and FALLACY not in for_pd):
            self._recalled, self._binding = [], []
            passage.has_fallacy = True
        # Only a rule that is stated by itself can be the whole reason for the next sentence.
        if steps or "pd" not in words:
            self._binding = []
        self._named += named
        if not steps:
            self._ranges |= ranges
        passage.steps += steps

    def _define_ahead(self, words: str, formulas: list[str]) -> None:
        """A map, a coefficient or a remainder may be defined after its use: "where a_n = 1/n!"."""
        for at, formula in enumerate(formulas):
            texts, signs = split_chain(formula)
            is_map = re.fullmatch(r"\w+ ?\(x\)", texts[0]) and (at or "feature" in words)
            is_late = re.search(rf"§.* (?:with|where) (?:the |all )?§{at}\b", words)
            is_late = is_late and re.search("[_A-Z(]|=.*k", formula)
            if (is_map or is_late) and signs[:1] == ["="]:
                with suppress(Objection):  # It is read again in its place, which says why.
                    if self._notation.define(*texts[:2]) and not RELATION.search(
                        formula.partition("=")[2]
                    ):
                        formulas[at] = "x"

    def _steps(
        self,
        part: Part,
        is_concluded: bool,
        sentence: str,
        ranges: dict[str, Range],
        passage: Passage,
    ) -> list[Step]:
        # "Sums are pd, so ..." gives the reason for what follows.
        rules = part.rules + self._binding * is_concluded
        if len(part.claims) > 1:  # These are for its `k is pd` or `1 is pd`, which need no rule.
            rules = [rule for rule in rules if rule != "hypothesis"]
            has_constant = any(claim.sides == (atom(1),) for claim in part.claims)
            rules = [] if has_constant and set(rules) == {"constant"} else rules
        # A label that no line has may be one from a list of rules, such as "(b) products".
        values = ("0", passage.label)
        cited = [n for n in part.cited if n in self._labels or (n.isdigit() and n not in values)]
        is_main = [claim.keyword not in SUPPORTS + SUPPOSES for claim in part.claims]
        steps = []
        for main, claim in sorted(zip(is_main, part.claims, strict=True), key=lambda pair: pair[0]):
            with part.skipping(IT if claim.is_guessed else claim.relation + "="):
                step = self._step(claim, part, sentence, ranges)
                if main or not any(is_main):
                    step.rules = tuple(dict.fromkeys(rules))
                    step.cited = tuple(cited) if self._labels else ()
                self._note_induction(claim, passage)
                passage.may_wait |= claim.may_wait
                steps.append(step)
        return steps

    def _note_induction(self, claim: Claim, passage: Passage) -> None:
        indices = self._notation.indices(*claim.sides)
        is_supposed = claim.keyword in SUPPOSES
        passage.is_promise |= is_supposed and bool(indices)  # The induction will prove it.
        if _is_built_pd(claim) and len(indices) == 1 and is_supposed:
            self.inductions.suppose(claim.sides[0], min(indices), passage)
        elif claim.relation == "is pd":
            self.inductions.conclude(claim.sides[0])

    def _step(self, claim: Claim, part: Part, sentence: str, ranges: dict[str, Range]) -> Step:
        start = stated_start(claim, sentence)
        step = Step(self._claims.forms(claim, self._ranges | ranges, part.cases, start))
        step.is_guessed = claim.is_guessed
        step.is_supposed = claim.keyword in SUPPOSES
        # A name such as R, with no range, may be no index but something that we missed.
        unranged = self._notation.indices(*claim.sides) - {*ranges, *self._ranges}
        has_odd_index = not unranged <= set("ijlmnpqrMN")
        step.is_unsure = bool(part.aside or part.problem or has_odd_index or start)
        if claim.relation == "is not pd":
            step.arguments, step.weights = self._witness.arguments, self._witness.weights
        return step

    def _carry(self, part: Part, passage: Passage) -> None:
        """Keep a reason for the next claim, unless a new claim of being pd has used it."""
        passage.aside = passage.aside or part.aside
        passage.problem = passage.problem or part.problem
        is_used = any(
            _is_built_pd(claim) and claim.sides not in self._said and not claim.is_guessed
            for claim in part.claims
        )
        if is_used:
            self._last_rules = tuple(part.rules or self._recalled)
            self._recalled, self._binding, self._unread = [], [], None
        else:
            passage.recalled += [rule for rule in part.rules if rule != FALLACY]
        kept = part.ahead + part.rules * (not is_used)
        self._recalled += kept
        self._binding += [rule for rule in kept if rule not in _NOT_BINDING]
        self._said |= {claim.sides for claim in part.claims if not claim.is_guessed}
