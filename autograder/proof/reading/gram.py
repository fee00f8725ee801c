"""Arguments through Gram matrices, read entry by entry as arguments about kernels.

`Σ c_i c_j E(x_i, x_j) >= 0` for all points and weights is the definition of `E is pd`, and the
form is linear in E. So an identity between sums of forms is one between their kernels.
"""

import re
from collections.abc import Callable

from ..text import Objection
from .terms import Term
from .wording import Wording

FORM = "Ⓠ"  # stands for `Σ c_i c_j`, before the kernel

_LETTER = r"(?:alpha|beta|lambda|[a-z])"
_ONE, _I, _J, _ANY = (rf"(?:_?{index}|_\({index}\))" for index in ("1", "[ia]", "[jlb]", r"\w"))
_LIST = rf"{_LETTER} ?{_ONE}(?: ?, ?{_LETTER} ?_?2)?[ ,]*\.\.+[ ,]*{_LETTER} ?{_ANY}"
_SPACE = r"(?:\^\w|\^\(\w\))"
_MEMBER = rf" in [XR]{_SPACE}?"
_CHOSEN = (
    r"(?:(?:any|all|each|every|some|an?|the|arbitrary|finite|finitely many|real) )*"
    rf"(?:(?:(?:points|reals?|numbers|weights|coefficients|scalars) )?(?:{_LIST}|{_LETTER}_i)"
    rf"(?:{_MEMBER})?|vectors? {_LETTER}(?:{_MEMBER})?|{_LETTER} in R{_SPACE}|i, ?j|points(?= and))"
)
_CHOICE = re.compile(
    r"(?i:(?:^|\b(?:for|on|at|fix|take|pick|choose|let|given|consider) ))"
    rf"{_CHOSEN}(?:(?:,| and|, and)? (?:for )?{_CHOSEN})*(?= ?[,:.)]|$| [a-z]{{2}})"
)
_OVER = (
    rf"(?:_?i[jl]|i ?Σj|_\([ia][ ,]*[jlb](?: ?= ?1)?\)"
    rf"|_(?:i|\(i ?= ?1\)){_SPACE}? ?Σ_(?:j|\(j ?= ?1\))|Σ)"
)
_WEIGHTS = rf"(?P<c>{_LETTER}) ?(?:{_I}|\(i\)) ?\*? ?(?P=c) ?(?:{_J}|\(j\))"
_DOUBLE_SUM = rf"(?:Σ|\bsum) ?(?:{_OVER}{_SPACE}?)? ?{_WEIGHTS} ?\*?"
_SANDWICH = (
    rf"(?<![\w^])(?P<v>{_LETTER}) ?(?:(?:\^\(?T\)?|\.T|') ?[*@]?|@) ?"
    r"(?P<matrix>\((?:Σ|1 ?\+)(?:[^()]|\([^()]*\))*\)|\(?(?:[A-Z]|exp)(?:(?![a-z]{4})[^=<>@,])*?)"
    r" ?[*@]? ?(?P=v)(?![\w(])"
)
_ENTRIES = [
    (rf"\(x{_I}, ?x{_J}\)", "(x,y)"),
    (r"(?<=[A-Zk)])(?:_ij\b|_\(i,? ?j\)|\(i\)\(j\)|\(i, ?j\))", ""),
    (r"\b(?:11|1 1|1\*1) ?\^(?:T|\(T\))", "1"),
    (r"\^ ?\( ?∘ ?", "^("),
    (r"\^ ?∘ ?", "^"),
    (r" ?∘ ?", "*"),
    (r"\bentry by entry\b", "entrywise"),
]
_MATRIX = r"(?:(?:the|its|any|a) )?(?i:gram|pd) matri(?:x|ces)"
_NAMES = [
    (rf"\b([A-Z](?:_\w)?)(?: be| is| =| denote|,)? {_MATRIX} of\b", r"\1 ="),
    (rf"\b([A-Z]) (?:be|is|=|denote) {_MATRIX}(?= ?[,.]|$| and)", r"\1 = k"),
    (rf"\b(?i:the )?{_MATRIX} of (?=exp|e\^|[a-zA-Z]\b|Σ)", ""),
    (r"(?<=[k)]) (?i:gram) matrix (?:is )?(?=[A-Z]\b)", " = "),
    (r"(?<=[=>] )(?:the )?matrix (?:with entries )?", ""),
]
# Beside a quadratic form, these say of a part of it that it is pd.
_PARTS = [
    (r"\b[Ff]or (?:any|all|every|each) (?:real )?(?:alpha|[acvw])(?= ?[,.:]|$)", ""),
    (
        r"(?i:\b(?:the )?(?:total|left(?:[- ]hand)? side|lhs|(?:whole |entire )?(?:sum|series|thing"
        r"|expression)|quadratic form))(?<!inner sum)(?<!double sum)"
        r"(?: is)? (?:>= ?0|nonnegative)",
        "the series is pd",
    ),
    (
        r"(?i:\b(terms?|summands?|sums?|side|each|forms?|rhs|and))"
        r"( (?:on|in|of) the \w+(?: side)?)?"
        r"(?: is| are| all)* (?:>= ?0|nonnegative)",
        r"\1 keeps pd",
    ),
    (r"(?i:\b(limit|sum)s? of nonnegative (?:numbers|reals|terms)) is nonnegative", r"\1 keeps pd"),
    (r"(?i:\b(?:weak |non-?strict )?inequalit(?:y|ies)(?: >= ?0)?)", "pd"),
    (r"\b(?:[Tt]he (?:\w+ )?)?sum (?:[\w,]+ ){0,2}is finite", ""),
    (r"\b[Ss]ymmetr\w+|\bij\b|\bi, ?j\b(?!\))", "also"),
]
_CONSTANT_FORM = rf"{FORM} ?(?:\*? ?1 ?)?= ?\((?:Σ|sum)[^=]*\)\^\(?2\)?(?: ?>= ?0)?"


def as_kernels(line: str, has_forms: bool) -> str:
    """`has_forms`: some line of the proof has a quadratic form."""
    line = re.sub(_DOUBLE_SUM, f"{FORM} ", line)
    line = re.sub(_SANDWICH, rf"{FORM} (\g<matrix>)", line)
    line = re.sub(_CONSTANT_FORM, "constant", line)
    line = _CHOICE.sub(" , ", line)
    for pattern, replacement in (*_ENTRIES, *_NAMES, *(_PARTS if has_forms else ())):
        line = re.sub(pattern, replacement, line)
    return " ".join(line.split())


def kernel_of(term: Term, has_kernel: Callable[[Term], bool]) -> Term:
    """The kernel whose form `term` is. It must be linear in forms: `(Σ c_i c_j k)^2` is not."""
    args = list(term.args)
    varying = [at for at, arg in enumerate(args) if has_kernel(arg)]
    if term.op == FORM and not has_form(args[0]):
        return args[0]
    if term.op in ("+", "-", "neg"):
        varying = list(range(len(args)))
    elif not (
        (term.op in ("/", "sum", "limit") and varying == [0])
        or (term.op == "*" and len(varying) == 1)
    ):
        raise Objection(Wording.not_linear)
    for at in varying:
        args[at] = kernel_of(args[at], has_kernel)
    return term._replace(args=tuple(args))


def has_form(term: Term) -> bool:
    return term.op == FORM or any(map(has_form, term.args))
