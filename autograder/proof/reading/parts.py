"""Read the part of a sentence between one "so" and the next: its claims, and their reasons."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..text import Objection, Text, text
from .claims import RELATION, Claim, Claims
from .notation import IT, PARTIAL_SUM, PRONOUNS, Notation
from .vocabulary import FALLACY, rules_in
from .witness import Witness
from .wording import Wording

SUPPORTS = ("since", "because", "as", "where", "with", "by")
SUPPOSES = ("if", "assume", "assuming", "suppose", "when", "for")
_CLAUSE = re.compile(rf"(,|\b(?:and|from|being|which|{'|'.join(SUPPORTS + SUPPOSES)})\b)")
_LINK = r"(?:(?:is|are|be|remains?|stays?|must|also|still|again|the|an|all|both|clearly|too) )*"
IS_PD = re.compile(rf"§(\d+) {_LINK}(not )?(?:the |an )?pd\b")
_IS_BUILT = re.compile(r"§(\d+) (?:is|are) ()(?=.* pd\b)")  # "k^2 is a product of pd kernels"
_HAS_NO_SUBJECT = re.compile(rf"{_LINK}pd(?: too| also)?")
_MARK = re.compile(
    r"#(?P<label>\w+)|§(?P<formula>\d+)"
    r"(?P<sign>(?: is| are| all| always)* (?:positive|nonnegative)$)?"
)
_TOPIC = r"^(?:[a-z]+ )?{0} [a-z]|\b(?:gives|get|obtain|yields) {0}$"
_LABELS = re.compile(r"[0-9()+ -]+|[0-9.]+")
_COURSE_RULE = re.compile(r"\b(?:propert\w+|rules|lemma|theorem|proposition|facts?|exercise) [§#]")
_CALLED_CONSTANT = re.compile(
    r"\b(?:constant|scalar|number) §(\d+)(?!\d| is pd)"
    r"|§(\d+)(?: ,)?(?: which)? is (?:(?:just|only|the|an|positive|nonnegative) )*"
    r"(?:constant|scalar|number)\b(?! multiple| times| for| when)"
)
_OPERATORS = {"+": ["sum"], "*": ["product"], "lim": ["limit"], "Σ": ["sum"], "...": [], "=": []}
_MAY_MATTER = re.compile(r"[kK?≈≠~=<>]")  # in a formula that was not read


@dataclass
class Part:
    """`problem` and `aside` are as in `passages.Passage`."""

    claims: list[Claim] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    ahead: list[str] = field(default_factory=list)  # rules for the next claim
    cited: list[str] = field(default_factory=list)
    cases: list[str] = field(default_factory=list)  # the indices in phrases such as "for n = 0"
    condition: Text | None = None  # one that was not understood, and might narrow a claim
    problem: Text | None = None
    aside: Text | None = None

    @contextmanager
    def skipping(self, formula: str) -> Iterator[None]:
        """Go on past a formula that cannot be read. It is a problem if it may state something."""
        try:
            yield
        except Objection as objection:
            if _MAY_MATTER.search(formula) and not any(sign in formula for sign in PRONOUNS):
                self.problem = self.problem or objection.message
            else:
                self.aside = self.aside or objection.message


@dataclass
class PartReader:
    """Reads the parts of one sentence, whose outline is `words` and `formulas`."""

    notation: Notation
    claims: Claims
    witness: Witness
    words: str
    formulas: list[str]
    has_map: bool
    _topics: list[str] = field(default_factory=list)  # what a "pd" with no subject is said of
    _cites_course: bool = False  # its numbers are those of a lecture's rules, not of steps

    def read(self, words: str) -> Part:
        part = Part(problem=self._false_constant(words))
        subjects: list[str] = []  # as `k` in "k and 1 are pd"
        keyword = joint = ""
        for clause in filter(None, map(str.strip, _CLAUSE.split(words))):
            if _CLAUSE.fullmatch(clause):
                keyword, joint = keyword if clause == "and" else clause, clause
                continue
            before = (len(part.claims), len(subjects), len(part.cases))
            is_joined = joint == "and" and not keyword
            if is_joined and IS_PD.search(clause) and not (part.claims or subjects):
                # In "the weights are positive and A is pd, so B", they are a reason for B.
                part.ahead, part.rules = part.ahead + part.rules, []
            rest, tail = self._take_pd(clause, keyword, subjects, part)
            self._cites_course |= bool(_COURSE_RULE.search(rest))
            mentions = self._take_formulas(rest, keyword, subjects, part)
            rest = _MARK.sub(" ", rest)
            is_empty = before == (len(part.claims), len(subjects), len(part.cases))
            rules, aside = rules_in(rest, self.words)
            is_harmless = (keyword == "for" and not mentions and "finite" not in rest) or (
                "limit" in rules and not mentions and not aside  # Convergence is checked anyway.
            )
            if keyword in SUPPOSES and is_empty and not (is_harmless or "pd" in rest.split()):
                unknown = " ".join((keyword, *rest.split(), *mentions))
                part.condition = text(Wording.unknown_words, words=unknown)
            # In "A is pd and the series converges, so B", the series is a reason for B.
            is_ahead = is_joined and is_empty and not self.words.endswith(words)
            is_ahead = is_ahead and bool(IS_PD.search(words.partition(clause)[0]))
            (part.ahead if is_ahead else part.rules).extend(rules)
            if not rules and set(aside) & set(tail.split()):  # "k is pd locally"
                raise Objection(Wording.unknown_words, words=" ".join(aside))
            if aside:
                part.aside = text(Wording.unknown_words, words=" ".join(aside))
        for subject in subjects:  # "the product of A and B"
            if part.claims and part.rules:
                self._mention(subject, part)
            elif re.search("[kK]", subject) or not self.notation.given.kernels:
                unclaimed = text(Wording.no_claim, text=subject)
                if self._set_topic([subject]):
                    part.aside = part.aside or unclaimed
                else:
                    part.problem = part.problem or unclaimed
        return part

    def _false_constant(self, words: str) -> Text | None:
        """A power of the kernel that is called a constant: a wrong reason for a true claim."""
        for called in _CALLED_CONSTANT.finditer(words):
            formula = self.formulas[int(called[1] or called[2])]
            if re.match(r"\(?[kK](?:\([^()]*\))? ?\^(?!\(?0)", formula):
                return text(Wording.not_a_constant, text=formula)
        return None

    def _take_pd(
        self, clause: str, keyword: str, subjects: list[str], part: Part
    ) -> tuple[str, str]:
        """Note a claim of being pd. Returns the rest of the clause, and what follows the claim."""
        has_pd = any("pd" in claim.relation for claim in part.claims)
        role = "" if keyword == "by" and not has_pd else keyword  # "by Schur k^2 is pd"
        if _HAS_NO_SUBJECT.fullmatch(clause) and (subjects or self._topics) and not part.cases:
            for subject in subjects or self._topics:
                with part.skipping(subject):
                    found = self.claims.of_pd(subject, False, "", self.has_map)
                    part.claims += [claim._replace(is_guessed=not subjects) for claim in found]
            subjects.clear()
            return "", ""
        if not (is_pd := IS_PD.search(clause) or _IS_BUILT.match(clause)):
            return clause, ""
        last = self.formulas[int(is_pd[1])]
        if last in ("+", "*"):  # "closed under + pd"
            return clause, ""
        if last == "..." and subjects:  # "k^2, k^3, ... are pd"
            last = re.sub(r"^k(?: ?\* ?k)+$", "k^n", subjects[-1])
            last = last.replace(power[1], "n") if (power := re.search(r"\^\(?(\d)", last)) else last
        if re.search(r"partial sums? of (?:[a-z]+ )*$", clause[: is_pd.start()]):
            self._set_topic([last])
            last = PARTIAL_SUM
        elif clause[: is_pd.start()].endswith(" of ") and self.notation.is_goal(last):
            return clause, ""  # "The expansion of exp(k) is pd" may claim less.
        for subject in (*subjects, last):
            with part.skipping(f"{subject} >= 0"):
                part.claims += self.claims.of_pd(subject, bool(is_pd[2]), role, self.has_map)
        if role not in SUPPORTS:
            self._topics = [IT]
        subjects.clear()
        return clause.replace(is_pd[0], " "), clause[is_pd.end() :] * (is_pd.re is IS_PD)

    def _take_formulas(
        self, clause: str, keyword: str, subjects: list[str], part: Part
    ) -> list[str]:
        """Note the citations, relations and subjects. Returns the other formulas of note."""
        mentions = []
        for mark in _MARK.finditer(clause):
            formula = mark["label"] or self.formulas[int(mark["formula"])]
            is_subject = clause == mark[0] and keyword not in ("by", "from")
            is_number = _LABELS.fullmatch(formula) and not mark["sign"]
            if mark["label"] or (is_number and (part.claims or part.cited or not is_subject)):
                self._cite(formula, clause, part)
            elif mark["sign"] and formula == "exp":
                part.rules.append(FALLACY)
            elif mark["sign"]:
                self._relate(f"{formula} >= 0", "since", part)
            elif RELATION.search(formula) and formula != "=":
                self._relate(formula, keyword, part)
            elif clause[: mark.start()].endswith("of the pd ") and re.search("[+^]", formula):
                with part.skipping(formula):
                    part.claims += self.claims.of_pd(formula, False, "since", False)
            elif formula in _OPERATORS:
                part.rules += _OPERATORS[formula]
            elif is_subject and formula not in ("x", "y", "z"):
                subjects.append(formula)
            elif keyword not in SUPPORTS and re.search(_TOPIC.format(mark[0]), clause):
                self._mention(formula, part)
                if self._set_topic([*subjects, formula]):
                    subjects.clear()
            else:
                self._mention(formula, part)
                mentions += [formula] * (formula not in ("x", "y", "z", "k"))
        return mentions

    def _set_topic(self, formulas: list[str]) -> bool:
        """If the last formula is a kernel, words such as "it" now mean it."""
        try:
            term = self.notation.read(formulas[-1])
        except Objection:
            return False
        if is_kernel := self.notation.has_kernel(term):
            self.notation.remember([term], formulas[-1] in PRONOUNS)
            self._topics = formulas
        return is_kernel

    def _mention(self, formula: str, part: Part) -> None:
        """A formula among the words of a reason, as in "multiply by 1/n!"."""
        if formula not in ("-", "/", "exp", *PRONOUNS):
            with part.skipping(formula):
                self.notation.read(formula)

    def _cite(self, labels: str, clause: str, part: Part) -> None:
        if re.search(r"constant|divid|multipl|ones|just|give|is §|§\d+ (?:to|times)|to §", clause):
            return  # This number is a value.
        if span := re.fullmatch(r"\(?([0-9]{1,2})\)? ?- ?\(?([0-9]{1,2})\)?", labels):
            part.cited += map(str, range(int(span[1]), int(span[2]) + 1))
        elif not self._cites_course:
            part.cited += re.findall(r"\w+", labels)

    def _relate(self, formula: str, keyword: str, part: Part) -> None:
        if re.fullmatch("= ?1", formula):  # "the empty product = 1"
            return
        formula = IT + formula if formula.startswith("->") else formula
        with part.skipping(formula):
            if re.fullmatch(r"\w ?-> ?oo", formula):
                part.rules += ["limit", "calculation"]
            elif re.fullmatch(r"x ?->.*", formula) and re.search("pullback|feature", self.words):
                self.notation.read(formula.partition("->")[2])
            elif re.fullmatch(r"[xtz] ?= ?k(?:\(\w, ?\w'?\))?", formula):
                part.rules.append("rewrite")
            elif entries := self.witness.entries(formula):
                part.claims += [Claim("=", entry, keyword) for entry in entries]
            elif self.witness.choose(formula):
                part.rules.append("counterexample")
            elif case := re.fullmatch(r"([i-jl-sN]) ?= ?[0-9](?: ?,? ?\.\.+ ?,? ?\w)?", formula):
                # "k^n is pd (it is 1 for n = 0)" still speaks of every n.
                is_exception = formula.endswith("0") and re.search("prod|power|schur", self.words)
                part.cases.append("" if is_exception or ".." in formula else case[1])
            elif keyword not in SUPPOSES and self.claims.is_sign_of_weight(formula):
                part.rules += ["scaling"] * (keyword != "")
            else:
                claims, sides = self.claims.of_chain(self.witness.with_form(formula), keyword)
                part.claims += claims
                if keyword not in SUPPORTS and self.notation.has_kernel(sides[0]):
                    self._topics = [IT]
