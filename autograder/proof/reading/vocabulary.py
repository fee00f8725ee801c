"""The words that a reason may be made of.

No filler can deny a claim, narrow it, or name a false rule. A word that could, such as "not",
"large" or "eigenvalue", leaves its sentence unread. Any other unknown word is an aside.
"""

import re
from difflib import get_close_matches

from ..text import Objection
from .wording import Wording

FALLACY = "comparison"  # a reason that is understood, and that no step follows by
_RULE_WORDS = {
    FALLACY: "comparison monotone monotonic monotonicity increasing positivity composition composing"
    " inverse reciprocal difference subtraction quotient domination",
    "hypothesis": "hypothesis assumption assumed given premise",
    "constant": "constant",
    "scaling": "scaling scale scaled rescaling scalar multiple coefficient weight factor dividing"
    " divide divided division",
    "sum": "sum summing summed summation addition adding add added additivity combination plus",
    "product": "product prod schur hadamard multiplication multiplying multiply multiplied times",
    "power": "power squaring raising raised",
    "power sum": "induction inductive inductively polynomial",
    "limit": "limit limiting convergence converge convergent converging",
    "series": "series infinite countable",
    "calculation": "calculation computation taylor maclaurin expansion expand expanding definition"
    " algebra identity euler formula simplification arithmetic calculus",
    "rewrite": "rewrite rewriting plug plugging substitution substitute substituting equality",
    "feature": "feature inner",
    "pullback": "pullback",
    "min": "minimum",
    "integral": "integral integration integrating integrand",
    "counterexample": "counterexample counter example",
}
_RULES = {word: rules.split() for rules, words in _RULE_WORDS.items() for word in words.split()}
_FILLER_WORDS = """
    a an the of in on to under over at up out via into inside within through along after before
    is are be been was it its itself this that these those they them their themselves there here
    we i us our you have has had can may will must do does did what why how exactly precisely
    know get obtain obtained see seen conclude conclusion deduce follow following give giving yield
    use used using apply applied applying application take taking letting let send sending define
    defined set put write writing written denote consider recall note notice observe observation
    now first second next last finally also again still too well further furthermore moreover
    similarly likewise indeed namely particular general additionally already just simply once
    each every all both two such same other another clear clearly obviously trivial trivially
    immediate immediately directly rule property theorem lemma proposition corollary fact result
    resulting closure closed preserve preserved preserving keep keeping remain stay stable lecture
    class notes course slide textbook book exercise question problem statement known standard usual
    basic step line above previous earlier term summand partial finite finitely many pointwise
    elementwise entrywise repeated repeatedly iterating iterated successive copy fold th together
    combine combining combined putting proof prove proved proven qed done complete finish finished
    end show shown showed want wanted required desired claim claimed base case hold true
    exponential exp everywhere absolutely absolute always exist entire whole radius pass passing map
    point pair input argument number integer natural cone sequence family operation construction
    build built form make made become or then start starting begin truncated truncation order
    degree equation eq thus reason justification answer solution stability
    ptwise oo ones choose pick quadratic pd pf thing but fix fixed pose like yes ok okay fine
    wait actually basically really easy easily hint say says tell tells got gets going
    repeat repeating ih weighted being either my me new goal need remark part item
    firstly secondly thirdly lastly besides overall altogether summary summarize short idea plan
    contain containing strategy setting sketch outline approach key main draw arrive reach derive find found notation mean
    learned learnt taught covered stated mentioned recalled bach section chapter homework tutorial
    obvious evident evidently plainly surely naturally straightforward certainly course well
    were am having doing makes making came come comes go goes gone leads lead turn turns yields
    let lets establish established establishes verify verified completes completed concludes
    nth mth evaluated evaluate evaluating viewed view regard think equal same way similar so
    even odd split splitting separate separately half halves rest remaining full total new old
    left right side sides hand inner outer double swap exchange interchange switch rearrange
    reorder regroup group grouping linearity survive inherit inherited carries carry left tail
    fix any arbitrary something anyway here about around across between towards toward until
    kept stays retain retains maintain maintains respects precise precisely simple entirely
    mathematical elementary famous classical classic well common respectively corresponding
    update initial initially invariant recursion recursively recurrence unrolling index indices
    list item element member object expression quantity finitely infinitely several various
    ones all empty convention trivial sense defined given exists existence its own
    if since because as by from and for with where which when whose while but however yet
    etc convexity valid one three four mixture binomial newton compound interest
"""
_FILLERS = frozenset(_FILLER_WORDS.split())
_SIGN = r"(?:positive|nonnegative|conic|convex(?= comb))"
_WEIGHT = r"(?:coefficient|coeff|coef|weight|constant|scalar|multiple|number|real|factor|scaling)s?"
_SIGNED_WEIGHT = re.compile(
    rf"\b(?:any )?{_SIGN} (?:(?:linear|weighted|real) )?"
    rf"(?:{_WEIGHT}\b(?! value)|(?=combination|sum|series|integer))"
    rf"|\b{_WEIGHT} (?:(?:are|is|all|,|by|which|§\d+) )*{_SIGN}\b|\bsomething {_SIGN}"
)
_POSITIVE_VALUES = re.compile(
    rf"\b(?:entries|entry|values|exp|it)(?: +(?:of|the|its|gram|matrix))* +"
    rf"(?:(?:are|is|all|always) )*{_SIGN}"
    rf"|(?:symmetric matrix )?{_SIGN} (?:entries|values)|{_SIGN} functions?(?= (?:is|are) pd)"
)
_HARMLESS = re.compile(
    r"(?<=exp) function|(?<=exponential) function|(?<=constant) function|(?<=pd) functions?"
    r"|(?:all|every|any|each) (?:real(?: values?)?|reals|values?|points?|pairs?)(?= *$| +(?:converg|limit))"
    r"|(?<=its) value|\breal(?= analysis| line)|(?<=the) function(?= *$)"
    r"|\b(?:positive|nonnegative)(?= power| exponent)|\bexponents?\b"
    r"|(?<=increasing)(?: and| strictly| always| positive| convex| function)+"
    r"|(?<=monotone) function"
    r"|\b(?:positive|nonnegative) (?=arguments|points|reals|inputs)"
)
_CIRCULAR = re.compile(r"\bexp\w* +(?:of|preserves?|keeps?|is) +(?:the +)?pd")
# These name a rule only where the sentence also says that the weights are not negative.
_NEEDS_SIGN = re.compile(
    r"\b(?:combinations?|(?<!taylor )(?<!such )(?<!these )polynomials?(?! *$))\b"
)
_ANY_WEIGHT = re.compile(rf"\b(?:any|arbitrary|every|all) +(?:real +)?{_WEIGHT}\b(?! +of)")
_FILLERS_WITH_SIGN = ("linear", "real")
_WEIGHTY = re.compile(
    # It denies or narrows a claim,
    r"not?|non\w*|never|cannot|false|wrong|fails?|only|unless|except|provided|whenever|some|most"
    r"|enough|suffic\w+|approx\w*|roughly|almost|negl\w+|ignor\w+|drop\w*|strict\w*|uniform\w*"
    r"|should|would|seems?|probabl\w+|maybe|guess|contra\w+|convers\w+"
    r"|numeric\w+|checked|tested|locally|asymptot\w+|whatever|regardless|sign|terminat\w+|stops?|supremum|sup|maximum"
    # argues from size,
    r"|positive|negative|(?:larg|small|big|great|less|least|domina|bound|inequal|exceed)\w*"
    r"|entry|entries|values?|cauchy|jensen|squares?|zero|vanish\w*|remov\w+|minus"
    # from matrices,
    r"|gram|matri\w+|eigen\w*|spectr\w+|determinants?|minors?|trace|diagonal\w*|commut\w+"
    # or from a rule that is too wide. No word of another alphabet can be vouched for.
    r"|functions?|anything|everything|continu\w+|smooth|analytic|convex|linear\w*|vector|real"
    r"|roots?|.*[^a-z一-鿿].*"
)
_TRUE_RULE_WORDS = [word for word, rules in _RULES.items() if FALLACY not in rules]


def rules_in(words: str, sentence: str) -> tuple[list[str], list[str]]:
    """The rules that `words`, a part of `sentence`, name; and the words that are an aside."""
    is_signed = bool(_SIGNED_WEIGHT.search(sentence) or re.search(f"§\\d+ .*{_SIGN}$", sentence))
    is_about_weight = re.search(r"\b(?:scal|multipl|divid|constant)", sentence)
    if is_about_weight and re.fullmatch(rf"(?:(?:is|are|all) )*{_SIGN}", words.strip()):
        return ["scaling"], []
    words = _POSITIVE_VALUES.sub(" positivity ", _SIGNED_WEIGHT.sub(" scaling ", words))
    if re.search(rf"§\d+ (?:is|are) {_SIGN}", sentence):  # This is read as an inequality.
        words = re.sub(r"\b(?:entry|entries|values?)\b", " ", words)
    elif re.fullmatch(_SIGN, words.strip()) and re.search(f"pd (?:, )?being {_SIGN}$", sentence):
        words = "positivity"
    words = re.sub(r"\bsquares?(?= of (?:the )?pd| it| +fold)", "power", words)
    # Multiplying by a number is no use of the rule for products.
    words = re.sub(
        r"\b(?:multipl\w+|times)(?: +(?:the|it|with))* +(?=scal|constant|number)", "", words
    )
    words = _HARMLESS.sub(" ", words if is_signed else words.replace("power series", "series"))
    if re.search("hadamard|schur|wise", sentence) or not re.search("prod|power|mult", sentence):
        words = re.sub(r"\b(?:gram|matrix|matrices)\b", " ", words)  # Not the matrix product.
    if too_wide := _CIRCULAR.search(words) or (not is_signed and _ANY_WEIGHT.search(words)):
        raise Objection(Wording.unknown_words, words=too_wide[0])
    if "pd" not in sentence.split():  # Every rule keeps a kernel symmetric, but that is no reason.
        words = re.sub(r"\bsymmetr\w+", " ", words)
    if not is_signed and (unsigned := _NEEDS_SIGN.search(words)):
        raise Objection(Wording.misspelt, word=unsigned[0], nearest=f"nonnegative {unsigned[0]}")
    rules, unknown = [], []
    for word in words.split():
        forms = (word, word.removesuffix("s"), re.sub("ies$", "y", word))
        if named := [rule for form in forms for rule in _RULES.get(form, ())]:
            rules += named
        elif _FILLERS.isdisjoint(forms) and not (is_signed and word in _FILLERS_WITH_SIGN):
            unknown.append(word)
    if any(map(_WEIGHTY.fullmatch, unknown)):
        raise Objection(Wording.unknown_words, words=" ".join(unknown))
    meant = {word: _meant_by(word) for word in unknown}
    rules += [rule for named in meant.values() for rule in named]
    return rules, [word for word in unknown if not meant[word]]


def is_known(word: str) -> bool:
    return word in _FILLERS or word in _RULES or word.removesuffix("s") in _RULES


def _meant_by(word: str) -> list[str]:
    """The rules of the word that this one shortens or misspells."""
    longer = [each for each in _TRUE_RULE_WORDS if len(word) > 2 and each.startswith(word)]
    as_long = [each for each in _TRUE_RULE_WORDS if abs(len(each) - len(word)) < 2]
    nearest = longer or get_close_matches(word, as_long, 1, 0.8)
    return _RULES[nearest[0]] if nearest else []
