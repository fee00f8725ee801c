"""The words that a reason may be made of.

A word names a rule, or is a filler, which can neither deny a claim, narrow it, nor name a false
rule. A word that could, such as "not", "large" or "eigenvalue", leaves its sentence unread. Any
other word is an aside.
"""

import re
from difflib import get_close_matches

from ..text import Objection
from .wording import Wording

FALLACY = "comparison"  # a reason that is understood, and that no step follows by
_RULE_WORDS = {
    FALLACY: "comparison monotone monotonic monotonicity increasing positivity composition"
    " composing inverse reciprocal difference subtraction quotient domination root"
    " approximate approximately approximation negligible neglect ignore ignored discard tiny",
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
    a about above absolute absolutely across actually additionally after again all along already
    also altogether always am an and another answer any anyway application applied apply applying
    approach arbitrary are argument around arrive as at bach base basic basically be because become
    been before begin being besides between binomial book both build built but by came can carries
    carry case certainly chapter choose claim claimed class classic classical clear clearly closed
    closure column combine combined combining come comes common complete completed completes
    compound conclude concludes conclusion cone conserve consider construction contain containing
    convention convexity copy corollary corresponding course covered deduce define defined degree
    denote derive desired develop did directly do does doing done double draw each earlier easily
    easy either element elementary elementwise empty end entire entirely entrywise eq equal equation
    establish established establishes etc evaluate evaluated evaluating even every everywhere
    evident evidently exactly exchange exercise exist existence exists exp exponential
    exponentiating expression fact family famous finally find fine finish finished finite finitely
    first firstly fix fixed fold follow following for form found four from full further furthermore
    general get gets give given giving go goal goes going gone got group grouping grows had half
    halves hand has have having here higher hint hold homework how however i idea if ih immediate
    immediately in including indeed index indices infinitely inherit inherited initial initially
    inner input inside integer interchange interest into invariant is it item iterated iterating its
    itself just justification keep keeping kept key know known last lastly lead leads learned learnt
    lecture left lemma let lets letting lhs like likewise line linearity list made main maintain
    maintains make makes making many map mathematical may me mean member mentioned mixture moreover
    mth must my namely natural naturally need new newton next notation note notes notice now nth
    number object observation observe obtain obtained obviously odd of ok okay old on once one ones
    oo operation or order other our out outer outline over overall own pair part partial particular
    pass passing pd pf pick plainly plan point pointwise pose precise precisely preserve preserved
    preserving previous problem proof property proposition prove proved proven ptwise put putting
    qed quadratic quantity question radius reach really rearrange reason recall recalled recurrence
    recursion recursively regard regroup remain remaining remark reorder repeat repeated repeatedly
    repeating required respectively respects rest result resulting retain retains rhs right row rule
    same say says second secondly section see seen send sending sense separate separately sequence
    set setting several shifted short show showed shown side sides similar similarly simple simply
    since sketch slide so sol solution something split splitting stability stable standard start
    starting stated statement stay stays step still straightforward strategy successive such summand
    summarize summary surely survive swap switch symmetric symmetry tail take taking taught tell
    tells term textbook th that the their them themselves then theorem there these they thing think
    thirdly this those three through thus to together too total toward towards trivial trivially
    true truncated truncation turn turns tutorial two under unrolling until up update us use used
    using usual valid various verified verify very via view viewed wait want wanted was way we
    weighted well were what when where which while whole whose why will with within write writing
    written yes yet yield yields you zeroth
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
    r"|(?:all|every|any|each) (?:real(?: values?)?|reals|values?|points?|pairs?)"
    r"(?= *$| +(?:converg|limit))"
    r"|\bis obvious|(?<=its) value|\breal(?= analysis| line)|(?<=the) function(?= *$)"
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
# It denies or narrows a claim, or argues from matrices. No word of another alphabet is vouched for.
_DOUBTFUL = re.compile(
    r"not?|non(?!negative)\w*|never|cannot|false|wrong|fails?|only|unless|except|some|most|enough"
    r"|suffic\w+|roughly|almost|drop\w*|strict\w*|uniform\w*|locally|asymptot\w+|open"
    r"|should|would|seems?|probabl\w+|maybe|guess|contra\w+|convers\w+|numeric\w+|checked|tested"
    r"|terminat\w+|stops?|supremum|sup|maximum|.*[^a-z一-鿿].*"
    r"|gram|matri\w+|eigen\w*|spectr\w+|determinants?|minors?|trace|diagonal\w*|commut\w+"
)
# It argues from size, or from a rule that is too wide. Beside a `FALLACY`, it is a part of that.
_TOO_WIDE = re.compile(
    r"positive|nonnegative|negative|sign|entry|entries|values?|squares?|zero|minus|cauchy|jensen"
    r"|(?:larg|small|big|great|less|least|domina|bound|inequal|exceed|vanish|remov)\w*"
    r"|functions?|anything|everything|whatever|regardless|continu\w+|smooth|analytic|convex"
    r"|linear\w*|vector|real"
)
_TRUE_RULE_WORDS = [word for word, rules in _RULES.items() if FALLACY not in rules]


def rules_in(words: str, sentence: str) -> tuple[list[str], list[str]]:
    """The rules that `words`, a part of `sentence`, name; and the words that are an aside."""
    is_signed = bool(_SIGNED_WEIGHT.search(sentence) or re.search(f"§\\d+ .*{_SIGN}$", sentence))
    is_about_weight = re.search(r"\b(?:scal|multipl|divid|constant|factor|coeff|weight)", sentence)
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
    if "by scaling" in sentence and not re.search("itself|fold|repeat", sentence):
        noun = "|multiplication" * ("multiplication by" in sentence)
        words = re.sub(rf"\b(?:multipl(?:y|ying|ied)|times{noun})\b", "scaling", words)
    words = _HARMLESS.sub(" ", words if is_signed else words.replace("power series", "series"))
    if re.search("hadamard|schur|wise", sentence) or not re.search("prod|power|mult", sentence):
        words = re.sub(r"\b(?:gram|matrix|matrices)\b", " ", words)  # Not the matrix product.
    if too_wide := _CIRCULAR.search(words) or (not is_signed and _ANY_WEIGHT.search(words)):
        raise Objection(Wording.unknown_words, words=too_wide[0])
    if not is_signed and (unsigned := _NEEDS_SIGN.search(words)):
        raise Objection(Wording.misspelt, word=unsigned[0], nearest=f"nonnegative {unsigned[0]}")
    rules, unknown = [], []
    for word in words.split():
        forms = (word, word.removesuffix("s"), re.sub("ies$", "y", word))
        if named := [rule for form in forms for rule in _RULES.get(form, ())]:
            rules += named
        elif _FILLERS.isdisjoint(forms) and not (is_signed and word in _FILLERS_WITH_SIGN):
            unknown.append(word)
    if FALLACY in rules:
        unknown = [word for word in unknown if not _TOO_WIDE.fullmatch(word)]
    if any(_DOUBTFUL.fullmatch(word) or _TOO_WIDE.fullmatch(word) for word in unknown):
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
