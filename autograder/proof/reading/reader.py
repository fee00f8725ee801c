"""Turn each line into steps: claims in the strict language, with the rules and steps they name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from ..language.given import Given
from ..language.spelling import plain
from ..language.statements import Statement, integrated, parse_statement
from ..language.steps import parse_step
from ..limits import MAX_STEP_LENGTH
from ..rules import RULES, rule_named
from ..sentences import Sentence
from ..text import Objection, Text, text
from .clauses import Range, outline, sentences, take_ranges
from .notation import PARTIAL_SUM, PRONOUNS, Notation
from .respelling import respelt
from .terms import BINDERS, FIRST, Term, apply, atom, strict, substitute, walk
from .typesetting import typeset
from .vocabulary import FALLACY, rules_in
from .witness import Witness
from .wording import Wording

_LABEL = re.compile(
    r"(?:[-*•·+>]\s+|•)?(?:\**(?:step|步骤)\s*(\d{1,9})\s*[.:：)、]?\**|第(\w{1,2})步[:：，,、]?"
    r"|[(（[]?(\d{1,9}|[a-h]|[ivx]{1,4})[)）\]][.:]?(?!\s*[-+*/^!=])|(\d{1,9}[a-d]?)(?:[.:](?!\d)|[、。．：])"
    r"|([a-d]|[ivx]{1,4})\.(?= )|([①-⑳]))?",
    re.I,
)
_NEXT_STEP = re.compile(r"(?<=[\w)])(?: /|;) (?=\d+\. [^#]* by )")
_DANGLING = re.compile(r"(?:[=+]|\b(?:for|the|of|and|is|are|a|by|to|that|from|all|every))\s*$")
_CONTINUES = re.compile(r"&?\s*=(?!>)|(?:by|from) [^,]*(?:, ?\d+)*$")
_SO = re.compile(r"\b(?:so|hence|thus|therefore|then|consequently|implies|means)\b")
_SUPPORTS = ("since", "because", "as", "where", "with", "by")
_SUPPOSES = ("if", "assume", "assuming", "suppose", "when", "for")
_CLAUSE = re.compile(rf"(,|\b(?:and|from|being|which|{'|'.join(_SUPPORTS + _SUPPOSES)})\b)")
_IS_PD = re.compile(
    r"§(\d+) (?:(?:is|are|be|remains?|stays?|must|also|still|again|the|an|all|both|clearly) )*"
    r"(not )?(?:the |an )?pd\b"
)
_IS_BUILT = re.compile(r"§(\d+) is ()(?=.* pd\b)")  # "k^2 is a product of pd kernels"
_ANNOUNCES = re.compile(
    r"(?i:claim|goal|want|aim|to (?:show|prove)"
    r"|(?:we |i )?(?:(?:want|need|have) to|will) (?:show|prove)"
    r"|(?:we )?(?:show|prove)|wts|要证|求证|目标)(?: that)?:? (.* pd)"
)
_PROMISES = re.compile(
    r"(?i:^(?:claim|lemma) ?\d*\b|\b(?:it )?(?:suffices|is (?:enough|sufficient)|remains(?= to))"
    r"(?: to (?:show|prove|check))?(?: that)?)"
)
_ENDS = re.compile(r"(?i:\b(?:done|qed|as required|proves the claim))\W*$")
# "A and B have the form f(x) f(y), so are pd"
_PD_AT_LAST = re.compile(
    r"(§\d+(?: (?:and|,) §\d+)*) ((?:is|are|has|have) (?:(?!pd )[a-z]+ )+)(?:, )?(?:and )?"
    r"(?:so|hence|thus|therefore) (?:is |are |also )*pd$"
)
# "A: pd", "A, being a limit, is pd", "A converges and is pd"
_PD_APART = re.compile(
    r"^((?:and |so )?§\d+) "
    r"(?:, (?=pd\b)|(?:, ((?:[a-z]+ )+), |((?:[a-z]+ )*)and )is (?:also )?)pd\b"
)
_GOAL_IN_WORDS = (
    r"(?i:(?:the )?exp(?:onential|onentiation)?(?: function)? "
    r"(?:of (?:an? |any )?pd is (?:again |also |still |always )?(?:an? )?|preserves |keeps )pd)"
)
_MARK = re.compile(
    r"#(?P<label>\w+)|§(?P<formula>\d+)"
    r"(?P<sign>(?: is| are| all| always)* (?:positive|nonnegative)$)?"
)
_LABELS = re.compile(r"[0-9()+ -]+|[0-9.]+")
_COURSE_RULE = re.compile(r"\b(?:propert\w+|rules|lemma|theorem|proposition|facts?|exercise) [§#]")
_RELATION = re.compile(r"(->|[<>]=?|=)")
_OPERATORS = {"+": ["sum"], "*": ["product"], "lim": ["limit"], "Σ": ["sum"], "...": [], "=": []}
_FIRST_INDICES = "012"
_NOT_BINDING = ("hypothesis", "calculation", "rewrite", "constant", "scaling")


class Form(NamedTuple):
    """One way to understand a claim. `shown` is the claim typeset."""

    statement: Statement
    names: tuple[str, ...]
    shown: Text | str


@dataclass
class Step:
    """`forms` has several members where the first index was left open: 0, 1 or 2."""

    forms: tuple[Form, ...]
    rules: tuple[str, ...] = ()
    cited: tuple[str, ...] = ()
    arguments: str = ""
    weights: tuple[str, ...] = ()  # to try, where a counter-example has points and no weights
    is_strict: bool = False  # written wholly in the strict language
    is_guessed: bool = False  # has a word such as "it", which we may have misread
    is_supposed: bool = False  # after "if": it must hold too, but its failure refutes nothing


@dataclass
class Passage:
    """A line, with any lines that it wraps onto. `problem` says what in it was not understood."""

    source: str
    label: str | None
    steps: list[Step] = field(default_factory=list)
    problem: Text | None = None
    aside: Text | None = None  # what was passed over, which is harmless only in a whole proof
    is_promise: bool = False  # its claims may be proved further down: "it suffices to show"
    conclusion: Step | None = None  # the goal, where the last line only says "done"
    has_fallacy: bool = False  # a false reason stands by itself, with no claim of being pd
    recalled: list[str] = field(default_factory=list)  # as in "sums of pd kernels are pd"


class _Claim(NamedTuple):
    relation: str
    sides: tuple[Term, ...]
    keyword: str  # the word that began its clause


def read(lines: list[str], given: Given, goal: str) -> Iterator[Passage]:
    reals = integrated("\n".join(map(plain, lines)))
    reader = _Reader(
        Notation(given, respelt(goal).partition(" is ")[0]),
        "\n".join(respelt(line[:MAX_STEP_LENGTH]) for line in lines),
        reals,
    )
    passages = [reader.passage(source) for source in _unwrapped(lines)]
    if _ENDS.search(respelt(passages[-1].source[-MAX_STEP_LENGTH:])):
        passages[-1].conclusion = reader.conclusion(goal)
    yield from passages


def _unwrapped(lines: list[str]) -> list[str]:
    joined: list[str] = []
    for line in (part for row in lines for part in _steps_in(row)):
        is_open = joined and "#" not in joined[-1] and not _label(line)[0]
        is_complete = joined and re.search(r"\bby\b", joined[-1])
        continues = _CONTINUES.match(line) and not is_complete
        if is_open and (continues or (_DANGLING.search(joined[-1]) and not _SO.match(line))):
            joined[-1] += f" {line}"
        else:
            joined.append(line)
    return joined


def _steps_in(line: str) -> list[str]:
    """Numbered steps may share a line, with `/` or `;` between them."""
    return [line] if "#" in line else _NEXT_STEP.split(line)


def _label(line: str) -> tuple[str | None, str]:
    found = _LABEL.match(line)
    assert found  # Each part of the pattern is optional.
    label = plain(found[found.lastindex]).lower() if found.lastindex else None
    numeral = "一二三四五六七八九十".find(label or "?") + 1
    return str(numeral) if numeral else label, line[found.end() :]


def _given_for_pd(steps: list[Step]) -> list[str]:
    """The rules that are named for claims of being pd."""
    return [r for step in steps if step.forms[0].statement.relation == "pd" for r in step.rules]


class _Reader:
    def __init__(self, notation: Notation, whole: str, reals: frozenset[str]) -> None:
        self._given = notation.given
        self._notation = notation
        self._reals = reals | integrated(whole) | set(re.findall(r"∫.{,200}?d ?([a-z])\b", whole))
        self._ranges: dict[str, Range] = {}  # from a sentence such as "Let n >= 1."
        self._recalled: list[str] = []  # the rules that were named since the last claim
        self._named: list[str] = []  # and all that were named
        self._count = 0  # of the lines that have a label
        self._aside: Text | None = None  # passed over since the last claim of being pd
        self._said: set[tuple[Term, ...]] = set()
        self._witness = Witness(self._notation)

    def passage(self, source: str) -> Passage:
        label, body = _label(source)
        after_number = r"\s+(?!is\b|p\.?s?\.?d)(?=[a-zA-Z$])" + r"|\.(?=1)" * bool(self._count)
        if bare := re.match(rf"{self._count + 1}(?:{after_number})", source):
            label, body = bare[0].strip(". \t"), source[bare.end() :]
        self._count += label is not None
        passage = Passage(source, label, is_promise=source.endswith((":", "：")))
        for sentence in sentences(respelt(body[: 10 * MAX_STEP_LENGTH])):
            try:
                if max(len(sentence), len(body) // 10) >= MAX_STEP_LENGTH:
                    raise Objection(Sentence.step_too_long, limit=MAX_STEP_LENGTH)
                self._sentence(sentence.strip(), passage)
            except Objection as objection:
                passage.problem = passage.problem or objection.message
        return self._strictly(source, passage) or passage

    def conclusion(self, goal: str) -> Step | None:
        """The goal, by the rules that were named after the last claim, or else before it."""
        rules = self._recalled or self._named
        if not rules or not goal.endswith(" is pd"):
            return None
        form = Form(*parse_statement(plain(goal), self._given), typeset(plain(goal), self._given))
        return Step((form,), tuple(dict.fromkeys(rules)))

    def _strictly(self, source: str, loosely: Passage) -> Passage | None:
        """A line in the strict language means exactly that, whatever else it could be read as."""
        line = plain(source)
        step = parse_step(line, self._given, self._reals)
        if isinstance(step.statement, Text) or self._notation.hides_given:
            return None
        is_one_word = step.rule.isascii() and step.rule.isalpha()
        is_unread = loosely.problem or loosely.aside
        if rule_named(step.rule) not in RULES and not (is_unread and is_one_word):
            return None
        form = Form(step.statement, step.names, typeset(step.claim, self._given))
        cited = tuple(map(str, step.cited))
        only = Step((form,), (step.rule,), cited, step.arguments, is_strict=True)
        return Passage(source, str(step.label), [only])

    def _sentence(self, sentence: str, passage: Passage) -> None:
        if self._notation.is_about_exp:  # As a reason, the goal in words is circular.
            sentence = re.sub(
                rf"(?:\b(?:since|because|as|by) |(?<=\()){_GOAL_IN_WORDS}",
                "by composition",
                sentence,
            )
            sentence = re.sub(_GOAL_IN_WORDS, "exp(k) is pd", sentence)
        if announced := _ANNOUNCES.fullmatch(sentence):
            words, formulas = outline(announced[1])
            if _IS_PD.fullmatch(words):
                self._notation.remember([self._notation.read(formulas[0])])
                return
        if self._given.names == ("k",) and re.fullmatch("(?i:if|for) [^-/=]*", sentence):
            sentence = re.sub(r"\b[kK]_?2", "k", sentence)  # A rule, stated for k1 and k2.
        sentence, promises = _PROMISES.subn(" , ", sentence)
        passage.is_promise |= bool(promises)
        rest, ranges = take_ranges(sentence, self._notation.known)
        words, formulas = outline(rest)
        words = _PD_AT_LAST.sub(r"\1 is pd , by \2", words).strip()
        words = _PD_APART.sub(r"\1 is pd , by \2\3", words)
        words = re.sub(r"\bso (?:is|are) ((?:[a-z]+ )*?§\d+)", r"so \1 is pd", words)
        words = re.sub(r"\bso (?=is|are)|\bas (?=well)|\bfor (?=pd\b)", "", words)
        if not re.search(r"\b(?:pd|not)\b", words):  # Every rule keeps a kernel symmetric.
            words = re.sub(r"(?:§\d+ )?(?:is |are |also |clearly )*symmetr(?:ic|y)", "", words)
        words = re.sub(
            r"\bincreasing and (?:always )?(?:positive|convex|continuous)\b", "increasing", words
        )
        steps, named = [], []
        for at, formula in enumerate(formulas):  # A map or a coefficient may follow its use.
            head, _, body = formula.partition("=")
            is_map = re.fullmatch(r"\w+ ?\(x\) ?", head) and (at or "feature" in words)
            is_late = re.search(rf"§.* (?:with|where) §{at}\b", words) and "_" in head
            is_name = (is_map or is_late) and body and not _RELATION.search(body)
            if is_name and self._notation.define(head.strip(), body):
                formulas[at] = "x"
        for number, part in enumerate(_SO.split(words)):
            reasons = _Reasons(words)
            claims = self._part(part, formulas, reasons)
            named += reasons.rules
            passage.aside = passage.aside or reasons.aside
            self._aside = self._aside or reasons.aside
            if not claims:
                passage.recalled += [rule for rule in reasons.rules if rule != FALLACY]
                self._recalled += reasons.rules
                continue
            # "Sums are pd, so ..." gives the reason for what follows.
            binding = [rule for rule in self._recalled if rule not in _NOT_BINDING]
            rules = (*reasons.rules, *(binding if number else ()))
            if rules and PARTIAL_SUM in formulas:
                rules += ("sum",)
            is_main = [claim.keyword not in _SUPPORTS + _SUPPOSES for claim in claims]
            for main, claim in sorted(zip(is_main, claims, strict=True), key=lambda pair: pair[0]):
                step = Step(self._forms(claim, self._ranges | ranges, reasons.cases))
                if main or not any(is_main):
                    own = [rule for rule in rules if rule != "hypothesis" or len(claims) == 1]
                    step.rules = tuple(dict.fromkeys(own))
                    step.cited = tuple(reasons.cited) if self._count else ()
                is_new = claim.relation == "is pd" and claim.sides not in self._said
                if self._aside and is_new and not named and claim.sides[0].args:
                    # What was passed over may be this claim's only reason, and a wrong one.
                    passage.problem = passage.problem or self._aside
                step.is_guessed = (
                    bool(passage.aside)
                    or any(sign in formula for formula in formulas for sign in PRONOUNS)
                    or not all(map(str.isascii, self._notation.indices(*claim.sides)))
                )
                step.is_supposed = claim.keyword in _SUPPOSES
                # The hypothesis of an induction is proved by the induction.
                passage.is_promise |= step.is_supposed and bool(
                    self._notation.indices(*claim.sides)
                )
                if claim.relation == "is not pd":
                    step.arguments, step.weights = self._witness.arguments, self._witness.weights
                steps.append(step)
            # A reason beside a claim that is only said again, or is no pd claim, is still to use.
            is_used = any(c.relation == "is pd" and c.sides not in self._said for c in claims)
            self._recalled = [] if is_used else [*self._recalled, *reasons.rules]
            self._recalled += reasons.ahead
            self._aside = None if is_used else self._aside
            self._said |= {claim.sides for claim in claims}
        if FALLACY in self._recalled or (FALLACY in named and FALLACY not in _given_for_pd(steps)):
            self._recalled = []
            passage.has_fallacy = True
        self._named += named
        if not steps:
            self._ranges |= ranges
        passage.steps += steps

    def _part(self, words: str, formulas: list[str], reasons: "_Reasons") -> list[_Claim]:
        """The claims between one "so" and the next. All else there goes into `reasons`."""
        claims: list[_Claim] = []
        subjects: list[str] = []  # as `k` in "k and 1 are pd"
        keyword = joint = ""
        for clause in filter(None, map(str.strip, _CLAUSE.split(words))):
            if _CLAUSE.fullmatch(clause):
                keyword, joint = keyword if clause == "and" else clause, clause
                continue
            whole, before = clause, (len(claims), len(subjects), len(reasons.cases))
            if is_pd := _IS_PD.search(clause) or _IS_BUILT.match(clause):
                if joint == "and" and not (keyword or claims or subjects):
                    # In "the weights are positive and A is pd, so B", they are a reason for B.
                    reasons.ahead, reasons.rules = reasons.ahead + reasons.rules, []
                role = "" if keyword == "by" and not claims else keyword
                last = formulas[int(is_pd[1])]
                if last == "..." and subjects and (power := re.search(r"\^\(?(\d)", subjects[-1])):
                    last = subjects[-1].replace(power[1], "n")  # "k^2, k^3, ... are pd"
                if re.search(r"partial sums? of (?:the series )?$", clause[: is_pd.start()]):
                    self._notation.remember([self._notation.read(last)])
                    last = PARTIAL_SUM
                for subject in (*subjects, last):
                    claims += self._pd(subject, bool(is_pd[2]), role, "feature" in reasons.words)
                subjects, clause = [], clause.replace(is_pd[0], " ")
            reasons.cites_course |= bool(_COURSE_RULE.search(clause))
            mentions = []
            for mark in _MARK.finditer(clause):
                formula = mark["label"] or formulas[int(mark["formula"])]
                is_alone = clause == mark[0]
                is_subject = is_alone and keyword not in ("by", "from")
                is_number = _LABELS.fullmatch(formula) and not mark["sign"]
                if mark["label"] or (is_number and (claims or reasons.cited or not is_subject)):
                    reasons.cite(formula, clause)
                elif mark["sign"]:
                    claims += self._relations(f"{formula} >= 0", "since", reasons)
                elif _RELATION.search(formula) and formula != "=":
                    claims += self._relations(formula, keyword, reasons)
                elif clause[: mark.start()].endswith("of the pd ") and "^" in formula:
                    claims += self._pd(formula, False, "since", False)
                elif formula in _OPERATORS:
                    reasons.rules += _OPERATORS[formula]
                elif is_subject and formula not in ("x", "y", "z"):
                    subjects.append(formula)
                else:
                    self._mention(formula, is_alone, reasons)
                    mentions += [formula] * (formula not in ("x", "y", "z", "k"))
            clause = _MARK.sub(" ", clause)
            # A condition that is no claim, no case and no rule might narrow what is claimed.
            is_empty = before == (len(claims), len(subjects), len(reasons.cases))
            if keyword in _SUPPOSES and is_empty and "pd" not in clause.split():
                is_harmless = keyword == "for" and not mentions and "finite" not in clause
                if not is_harmless:
                    unknown = " ".join((keyword, *clause.split(), *mentions))
                    raise Objection(Wording.unknown_words, words=unknown)
            # In "A is pd and the series converges, so B", the series is a reason for B.
            is_ahead = joint == "and" and not keyword and claims and is_empty
            rules, aside = rules_in(clause, reasons.words)
            (reasons.ahead if is_ahead else reasons.rules).extend(rules)
            if aside and not is_empty and not re.match(rf"{aside[-1]}(?<=ly) §", whole):
                # Beside a claim, a word may change it: "erf(k) is pd", "k is locally pd".
                raise Objection(Wording.unknown_words, words=" ".join(aside))
            if aside:
                reasons.aside = text(Wording.unknown_words, words=" ".join(aside))
        if subjects and not (claims and reasons.rules):
            if any(re.search("[kK]", subject) for subject in subjects) or not self._given.kernels:
                raise Objection(Wording.no_claim, text=subjects[0])
            reasons.aside = text(Wording.no_claim, text=subjects[0])
        for subject in subjects:  # "the product of A and B"
            self._mention(subject, False, reasons)
        return claims

    def _mention(self, formula: str, is_whole_reason: bool, reasons: "_Reasons") -> None:
        """A formula among the words of a reason, as in "multiply by 1/n!"."""
        if formula in ("-", "/", "exp"):
            return
        try:
            term = self._notation.read(formula)
        except Objection as objection:
            if re.search(r"[kK?≈≠~]|'t", formula):  # It may be a claim, a doubt or a denial.
                raise
            reasons.aside = objection.message
            return
        if is_whole_reason and self._notation.has_kernel(term) and term.args:
            raise Objection(Wording.no_claim, text=formula)

    def _sides(self, formula: str) -> tuple[list[Term], list[str]]:
        """The sides of a chain such as `a = b >= c`, and its signs. It may begin by naming."""
        pieces = [""]
        for piece in _RELATION.split(formula):
            is_inside = pieces[-1].count("(") > pieces[-1].count(")")
            is_inside |= bool(re.search(r"(?:Σ|lim)_\w$", pieces[-1]))
            if len(pieces) % 2 and (is_inside or not _RELATION.fullmatch(piece)):
                pieces[-1] += piece
            else:
                pieces.append(piece)
        texts, signs = [piece.strip() for piece in pieces[::2]], pieces[1::2]
        if not all(texts):
            raise Objection(Wording.unclear_subject)
        if signs[:1] == ["="] and (named := self._notation.define(texts[0], texts[1])):
            return [named, *map(self._notation.read, texts[2:])], signs[1:]
        return list(map(self._notation.read, texts)), signs

    def _chain(self, formula: str, keyword: str) -> tuple[list[_Claim], list[Term]]:
        sides, signs = self._sides(formula)
        notation = self._notation
        if signs and self._given.names == ("k",):
            # An identity in a real t is the same identity in the values of k.
            used = {part.text or part.op for side in sides for part in walk(side)}
            scalars = (notation.indices(*sides) | used & {"x"}) & set("tuxzs")
            if len(scalars) == 1 and used.isdisjoint(("k", "y")):
                sides = [substitute(side, {min(scalars): atom("k")}) for side in sides]
        claims = []
        for at, sign in enumerate(signs):
            left, right = sides[at : at + 2]
            if sign == "->":
                index = notation.indices(left) - notation.indices(right)
                if len(index) == 1:
                    left = apply("limit", left, atom(*index))
                elif left.op not in BINDERS:
                    raise Objection(Wording.unclear_subject)
                sides[: at + 1] = [left] * (at + 1)
            pair = (right, left) if "<" in sign else (left, right)
            if left != right:
                claims.append(_Claim("=" if sign in ("=", "->") else ">=", pair, keyword))
        if len(claims) > 1 and all(claim.relation == "=" for claim in claims):
            claims += [_Claim("=", (sides[0], sides[-1]), keyword)] * (sides[0] != sides[-1])
        if signs or formula not in PRONOUNS:
            notation.remember(sides[::-1] if "->" in signs else sides)
        return claims, sides

    def _relations(self, formula: str, keyword: str, reasons: "_Reasons") -> list[_Claim]:
        if re.fullmatch(r"\w ?-> ?oo", formula):
            reasons.rules += ["limit", "calculation"]
        elif re.fullmatch(r"x ?->.*", formula) and "pullback" in reasons.words:
            self._notation.read(formula.partition("->")[2])
        elif entries := self._witness.entries(formula):
            return [_Claim("=", entry, keyword) for entry in entries]
        elif self._witness.choose(formula):
            reasons.rules.append("counterexample")
        elif case := re.fullmatch(r"([ijmnN]) ?= ?[0-9]", formula):
            # "k^n is pd (it is 1 for n = 0)" still speaks of every n.
            is_exception = formula.endswith("0") and re.search("product|power", reasons.words)
            reasons.cases.append("" if is_exception else case[1])
        elif keyword not in _SUPPOSES and self._is_sign_of_weight(formula):
            reasons.rules += ["scaling"] * (keyword != "")
        else:
            self._recalled += ["limit"] * ("->" in formula and bool(self._recalled))
            return self._chain(self._witness.with_form(formula), keyword)[0]
        return []

    def _is_sign_of_weight(self, formula: str) -> bool:
        """Whether it says so of a weight with two indices. The rule that uses one checks it."""
        if not (signed := re.fullmatch(r"([^<>=]+)>=? ?0", formula)) or "Σ" in formula:
            return False
        with suppress(Objection):
            weight = self._notation.read(signed[1])
            return len(self._notation.indices(weight)) > 1 and not self._notation.has_kernel(weight)
        return False

    def _pd(self, formula: str, is_denied: bool, keyword: str, has_map: bool) -> list[_Claim]:
        if formula == "...":
            return []
        if signed := re.fullmatch(r"(\w) ?>=? ?0", formula):  # "the constant c >= 0 is pd"
            return self._chain(formula, "since")[0] + self._pd(signed[1], is_denied, keyword, False)
        unused = self._notation.features[-1:]
        if (
            (has_map or "feature" in self._recalled) and unused and unused[0] not in formula
        ):  # The map must give this kernel.
            formula += f" = dot({unused[0]}(x), {unused[0]}(y))"
        claims, sides = self._chain(formula, keyword)
        if any(claim.relation != "=" for claim in claims):
            raise Objection(Sentence.bad_claim)
        relation = "is not pd" if is_denied else "is pd"
        # In `a = b is pd`, the side that is built from parts is the one that a rule gives.
        ends = dict.fromkeys((sides[-1], sides[0]))
        ordered = sorted(ends, key=lambda side: -len(list(walk(side))))
        return claims + [_Claim(relation, (side,), keyword) for side in ordered]

    def _forms(self, claim: _Claim, ranges: dict[str, Range], cases: list[str]) -> tuple[Form, ...]:
        indices = sorted(self._notation.indices(*claim.sides))
        unranged = [name for name in indices if name not in ranges]
        if (unranged and len(indices) > 1) or any(
            name in cases or len(name) > 1 for name in unranged
        ):
            raise Objection(Wording.unknown_names, names=", ".join(unranged))
        headers = []
        for name in indices:
            bound, is_real = ranges.get(name, Range(""))
            bound = bound or ("in R" if is_real else f">= {FIRST.text}")
            headers.append(f"{'real ' * (is_real and '>' in bound)}{name} {bound}")
        same = {name: atom(name) for name in indices}  # Renames a sum's variable that clashes.
        sides = [strict(substitute(side, same)) for side in claim.sides]
        wording = " ".join([sides[0], claim.relation, *sides[1:]])
        wording = f"for {', '.join(headers)}: {wording}" if headers else wording
        if len(wording) > MAX_STEP_LENGTH:
            raise Objection(Sentence.step_too_long, limit=MAX_STEP_LENGTH)
        wordings = dict.fromkeys(wording.replace(FIRST.text, first) for first in _FIRST_INDICES)
        return tuple(
            Form(*parse_statement(each, self._given, self._reals), typeset(each, self._given))
            for each in wordings
        )


@dataclass
class _Reasons:
    """What the words around some claims say."""

    words: str  # of the whole sentence
    rules: list[str] = field(default_factory=list)
    ahead: list[str] = field(default_factory=list)  # rules for the next claim
    cited: list[str] = field(default_factory=list)
    cases: list[str] = field(default_factory=list)  # the indices in phrases such as "for n = 0"
    aside: Text | None = None
    cites_course: bool = False  # its numbers are those of a lecture's rules, not of steps

    def cite(self, labels: str, clause: str) -> None:
        if re.search("constant|dividing|multipl|ones", clause):
            return  # This number is a value.
        if span := re.fullmatch(r"\(?([0-9]{1,2})\)? ?- ?\(?([0-9]{1,2})\)?", labels):
            self.cited += map(str, range(int(span[1]), int(span[2]) + 1))
        elif not self.cites_course:
            self.cited += re.findall(r"\w+", labels)
