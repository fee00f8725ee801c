"""Cut a sentence into its ranges of indices, its formulas, and the words around them."""

import re
from collections.abc import Collection
from typing import NamedTuple

from .formulas import SYMBOL
from .notation import IT, LIMIT, PARTIAL_SUM, TERM
from .vocabulary import is_known

_QUANTIFIER = re.compile(
    r"(?P<lead>\b(?i:for|fix|let|where|with) (?:(?:all|every|each|any|an?|fixed|finite|those) )*)?"
    r"(?P<kind>(?:(?:nonnegative|positive|natural|real) )?(?:(?:integer|number|power|point)s? )?)"
    r"(?(lead)|(?:^|(?<=, )|(?<=,)|(?<= \()))"
    r"(?:(?P<points>x(?:, ?| and )(?:y|z|x')(?: in [XR](?:\^[dn])?)?)|(?P<name>[a-zA-WZ])"
    r"(?: ?(?P<sign>>=?) ?(?P<low>-?[0-9]+)| in (?P<set>R|\(-?\w+, ?-?\w+\)))?)"
    r"(?=$| ?[,:)]| [\w(])"
)
_AHEAD = (
    r"(?= (?:(?:is|are|also|still|again|an?|all|each|every|both|not|then|therefore) )*pd\b"
    r"| ?(?:->|>|=)| is (?:exactly |just )?e(?:xp|\^))"
)
_PRONOUNS = [
    (
        IT,
        r"(?:it|this|these|which|they|(?:this|that|these) (?:partial )?(?:sums?|series|sequence)"
        r"|(?:this|that) (?:matrix|limit)|the (?:sums?|sequence)(?= ?->))",
    ),
    (
        TERM,
        r"(?:(?:each|every|all|the) )+(?:term|summand|integrand)s?(?: (?:of|in) th\w+ \w+)?",
    ),
    (PARTIAL_SUM, r"(?:(?:each|every|all|the|its) )*(?:finite )?(?:partial|truncated) sums?"),
    (
        LIMIT,
        r"(?:^|(?<=so )|(?<=, ))(?:the|its|their) "
        r"(?:pointwise |full |whole |infinite )*(?:limit|series|sum)",
    ),
]
IS = "≐"  # the sign for "is" between two formulas
_WORD_ORDER = [
    (r"\b(is|are) (?:then|therefore|thus|hence)\b", r"\1"),
    (r"\bso (?:is|are) ((?:[a-z]+ )*?§\d+)(?! (?:is )?pd)", r"so \1 is pd"),
    (r"\bso (?:is|are) (?=(?:[a-z]+ )*?§)", "so "),
    (r"\b(if|when|so) (§\d+) (?:is|are)(?: too)?(?= ,|$)", r"\1 \2 is pd"),
    (r"\bmultipl\w+ (?:it )?by (?=the (?:scalar|constant|number)|positive)", "scaling , by "),
    (r"(§\d+) as ((?:[a-z]+ )+)is pd$", r"\1 is pd , by \2"),
    (r"\bin general\b", ""),
    (r"\bsame for((?: +(?:§\d+|,|and))* +§\d+)", r"so similarly ,\1 is pd"),
    (r"\bas (?=well)|\bfor (?=pd\b)", ""),
    (r"(§\d+) times\b(?! §| the| an? | positive| nonnegative)", r"\1 fold"),
    (r"\bincreasing and (?:always )?(?:positive|convex|continuous)\b", "increasing"),
]
_IS_FORMULA = re.compile(
    r"§(\d+) is (?:exactly |just |precisely )?(the (?:pointwise )?limit of )?§(\d+)"
    r"(?!\d| [a-z]* ?pd)"
)
_PIECE = re.compile(r"[^\W\d_Σⅈⅉⅅⅆⅇ]+|\s+|.")
_CITATION = re.compile(r"\((?:[0-9]+|[a-h]|[ivx]+)\)")


class Range(NamedTuple):
    """What follows an index's name in a `for`, such as `>= 1` or `in R`. It may be empty."""

    bound: str
    is_real: bool = False


def sentences(line: str) -> list[str]:
    """A full stop inside brackets ends no sentence."""
    found = [""]
    for piece in re.split(r"(?<!\.)\.(?: |$)", line):
        is_open = found[-1].count("(") > found[-1].count(")") and line.count("(") == line.count(")")
        found[-1:] = [f"{found[-1]}, {piece}"] if is_open else [found[-1], piece]
    return found[1:]


def take_ranges(sentence: str, known: Collection[str]) -> tuple[str, dict[str, Range]]:
    """The sentence without phrases such as "for all n >= 1", and what they say of each index."""
    ranges = {}

    def take(found: re.Match[str]) -> str:
        name, kind = found["name"], found["kind"]
        is_for = (found["lead"] or "").lower().startswith("for")
        bound = f"{found['sign']} {found['low']}" if found["sign"] else ""
        bound = f"in {found['set']}" if found["set"] else bound
        if not (is_for or bound) or (name in known and (bound not in ("", "in R") or not is_for)):
            return found[0]
        if "positive" in kind or "nonnegative" in kind:
            if name in known:
                return found[0]
            bound = bound or ("> 0" if "positive" in kind else ">= 0")
        ranges[name] = Range(bound, "real" in kind)
        return " " if re.match(" is| pd", sentence[found.end() :]) else " , "

    return _QUANTIFIER.sub(take, sentence), ranges


def outline(sentence: str, known: Collection[str]) -> tuple[str, list[str]]:
    """The words in lower case, with `§0`, `§1`, ... in place of the formulas; and the formulas."""
    for symbol, words in _PRONOUNS:
        sentence = re.sub(rf"(?i:\b{words}){_AHEAD}", f" , {symbol} ", sentence)
    sentence = re.sub(r", which is (?=positive$|nonnegative$)", " is ", sentence)
    articles = "".join(letter for letter in "aAI" if letter == "a" or letter not in known)
    sentence = re.sub(rf"\b[{articles}](?= [a-zA-Z]{{2,}})(?! is\b| and\b)", "the", sentence)
    parts: list[str] = []
    formulas: list[str] = []
    _scan(sentence, parts, formulas)
    formulas = [formula.strip() for formula in formulas]

    words = _joined(" ".join(parts), formulas)
    for pattern, replacement in _WORD_ORDER:
        words = re.sub(pattern, replacement, words)
    return " ".join(words.split()), formulas


def _joined(words: str, formulas: list[str]) -> str:
    """Make one formula of "A is B", and of "A is the limit of B"."""

    def join(found: re.Match[str]) -> str:
        left, right = formulas[int(found[1])], formulas[int(found[3])]
        if left[-1].isdigit() or re.search("[=<>]", left):
            return found[0]
        if found[2] and re.search(r"^[a-zA-Z]_[a-zA-Z]\b|[kK].*\^", right):
            formulas[int(found[1])] = f"{right} -> {left}"
            return f"§{found[1]} limit"
        if not found[2] and re.search(r"Σ|lim|exp|e\^|\.\.\.", right):
            formulas[int(found[1])] = f"{left} {IS} {right}"
            return f"§{found[1]}"
        return found[0]

    return _IS_FORMULA.sub(join, words)


def _scan(text: str, parts: list[str], formulas: list[str]) -> None:
    at = 0
    while piece := _PIECE.match(text, at):
        token, at = piece[0], piece.end()
        formula = formulas[-1] if parts and parts[-1].startswith("§") else ""
        if token == "(":
            at = _closing(text, at)
            token = text[piece.start() : at]
            if _cites(token, parts):
                parts.append(f"#{token[1:-1]}")
                continue
            is_remark = parts[-1:] == ["pd"] or _is_remark(token, formula, text[at:])
            if token.endswith(")") and is_remark:
                if formula and re.match(" ?>?=", text[at:]):  # The chain goes on after it.
                    text, at = f"{text[at:]} , by {token[1:-1]} ,", 0
                else:
                    _scan(f", by {token[1:-1]} ,", parts, formulas)
                continue
        is_call = text.startswith("(", at) and token.isascii() and not is_known(token.lower())
        if token in ",:" or (_is_word(token) and not is_call):
            parts.append("," if token == ":" else token.lower())
        elif formula:
            formulas[-1] += token
        elif not token.isspace():
            parts.append(f"§{len(formulas)}")
            formulas.append(token)


def _cites(group: str, parts: list[str]) -> bool:
    """Whether brackets such as `(2)` cite a step, as they do after a word or another citation."""
    last = [part for part in parts if part != ","][-1:]
    after_word = bool(parts) and (parts[-1].isalpha() or "#" in "".join(last))
    return after_word and bool(_CITATION.fullmatch(group)) and parts[-1] != "is"


def _is_remark(group: str, formula: str, rest: str) -> bool:
    """Whether brackets are no part of `formula`, which stands before them and may be empty."""
    if not re.search(r"[\w.]", group) or any(map(_is_word, _PIECE.findall(group))):
        return True
    is_apart = not formula or formula.isdigit() or bool(re.search(r"[^-=+*/ ] +$", formula))
    is_statement = re.search("[=<>]", re.sub(r"\([^()]*\)", "", group[1:-1]))
    is_last_citation = formula and not rest.strip(" ,") and re.fullmatch(r"\([0-9, ]+\)", group)
    return is_apart and bool(is_statement or is_last_citation)


def _closing(text: str, at: int) -> int:
    depth = 1
    while at < len(text) and depth:
        depth += {"(": 1, ")": -1}.get(text[at], 0)
        at += 1
    return at


def _is_word(token: str) -> bool:
    is_symbol = SYMBOL.fullmatch(token) and token <= "\u2fff" and token != "too"
    return token.isalpha() and not is_symbol
