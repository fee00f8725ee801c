"""One spelling for LaTeX, Unicode, Python and Chinese: plain symbols, and English words."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import groupby

from ..language.spelling import plain
from ..limits import CACHE_SIZE
from .terms import GREEK
from .vocabulary import CHINESE
from .witness import DETERMINANT

_COMMANDS = {
    **dict.fromkeys(("to", "rightarrow", "longrightarrow"), "->"),
    **dict.fromkeys(("Rightarrow", "Longrightarrow", "implies", "therefore"), "so"),
    **dict.fromkeys(("dots", "ldots", "cdots"), "..."),
    **dict.fromkeys(("square", "blacksquare", "qed", "Box"), ". qed"),
    **dict.fromkeys(("left", "right", "big", "Big", "bigl", "bigr", "Bigl", "Bigr"), ""),
    **dict.fromkeys(("limits", "displaystyle", "quad", "qquad", "item"), ""),
    **{"ge": ">=", "geq": ">=", "geqslant": ">=", "le": "<=", "leq": "<=", "succeq": "⪰"},
    **{"cdot": "*", "times": "*", "infty": "oo", "forall": "for all", "sum": "Σ", "int": "∫"},
    **{"dfrac": "frac", "tfrac": "frac", "binom": "binomial", "top": "T", "varphi": "phi"},
    **{
        "langle": "⟨",
        "rangle": "⟩",
        "lVert": "‖",
        "rVert": "‖",
        "coloneqq": "=",
        "mapsto": "↦",
        "ne": "≠",
    },
}
_SYMBOLS = {
    **{letter: f" {name} " for name, letter in GREEK.items()},
    **dict.fromkeys("⇒⟹∴", " so "),
    **dict.fromkeys("∎□■◻✓✔", " . "),
    **dict.fromkeys("$`&", " "),
    **{"∑": "Σ", "→": "->", "⟶": "->", "≤": "<=", "∀": " for all ", "∈": " in ", "∵": " since "},
    **{"′": "'", "’": "'", "ϕ": " phi ", "⋯": "...", "≔": "=", "⊤": "T", "≽": "⪰", "π": " pi "},
    **{"—": " -- ", "。": ". ", "；": ". ", ";": ". ", "#": " , by ", "∥": "‖", "√": " sqrt "},
}
_BOUND = r"(\+? ?oo|\w(?: ?[-+] ?1)?)"
_RANGE = rf"([a-zA-Z]) ?= ?([0-9]) ?(?:\.\.+|to|:|,(?: ?\.\.\. ?,)?|->) ?{_BOUND}"
_DEFINITE = r"(?:positive|non-?negative)[ -]*(?:\(?semi[ -]*\)?[ -]*)?definite(?:ness)?"
_MARKUP = [
    (r"\\begin\{[pb]matrix\}(.*?)\\\\(.*?)\\end\{[pb]matrix\}", r"((\1),(\2))"),
    (r"(?<=\d) ?& ?(?=-?\d)", ","),
    (r"\\(?:begin|end)\{\w+\*?\}|\\[][(),;:! \\]|\\$", " "),
    (
        r"\\(?:text\w*|math\w+|operatorname|bm|boldsymbol|vec|emph) ?(?:\{([^{}]*)\}|(\w))",
        r" \1\2 ",
    ),
    (r"\\(?:tilde|hat|bar) ?(?:\{(\w)\}|(\w))", r" \1\2'"),
    (r"\\\||\|\|", "‖"),
    (r"([①-⑳])", r" (\1) "),
    (r"\\([{}])", r"\1"),
    (r"(?<![\w)])\*\*(?=\w)(.+?)\*\*(?![\w(])", r"\1"),
    (r"(?<=[+,，＋])\s*…+", "..."),
    (r"前 ?\w ?项之?和", " "),
    (r"^\|[-:| ]+\|$|^\| (?=.* \|$)", ""),  # a row of a table
    (r"(?<!\S)-+ ?\((.*?)\) ?-+>", r" so by \1, "),  # an arrow with its reason on it
]
_PHRASES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\b(?:np|numpy|math|sp)\.", ""),
    (r" ([_^!'])", r"\1"),
    (r"([_^]) ", r"\1"),
    (r"\( ", "("),
    (r" \)", ")"),
    (r"\bln\b", "log"),
    (r"(?<=[a-z]{3}) \|$", ""),
    (r"(?:^|(?<=[a-z]{2} )|(?<=[:,] ))\(\w, ?\w'?\) ?(?:\|?->|↦)", ""),
    ("↦", "->"),
    # A Gram matrix, entry by entry
    (r"\^\(∘ ?", "^("),
    (r"(?<=[KG]) ?∘ ?|∘ ?(?=[KG])", "*"),
    (r"\b11\^(?:T|\(T\))", "1"),
    (r"(?<=[kK])_(?:ij\b|\(i,? ?j\))", ""),
    # The rule for polynomials, and a rule that is too wide
    (r"\b(\w)\(k\) is (?=.{,20}? for (?:any|every|all|each) polynomials? \1\b)", "is "),
    (r"\bfor (?:any|every|all|each) (polynomial)s?(?: \w\b)?(?= with)", r"by \1"),
    (r"\b(?i:powers? of) ([kK])\b(?![(^]| ?[-+*/])(?= (?:is|are) )", r"power \1^n"),
    (r"\bfor (?:any|all|every) (?:real )?values? of [kK]\b(?:\(\w, ?\w'?\))?", "everywhere"),
    (r"\b((?i:tak|lett|send)ing \w) to (?=oo|inf)", r"\1 -> "),
    (r"\bvector space\b", "difference"),
    # Short forms, whose full stops end no sentence
    (r"\b(?i:pos(?:\.|itive)? ?(?:semi-?)?def\b\.?|d\.p\.)", "pd"),
    (r"\b(?i:non-?neg)\b\.?", "nonnegative"),
    (r"\bpos\b\.?", "positive"),
    (r"\blin\b\.?", "linear"),
    (r"\bcombo?s?\b\.?", "combination"),
    (r"\bconsts?\b\.?", "constant"),
    (r"\b(hyp|prod|conv|lim|coeffs?|mult|calc|ind|eq|cf)\.(?= [a-z(0-9])", r"\1"),
    (r"\bw/ ", "with "),
    (r"\bforall\b", "for all"),
    (r"\b(for all \w)\.", r"\1:"),
    (r"\b([NRZ])\1\b", r"\1"),
    (r"\b(?:PD|PSD)\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))+)\)", r"\1 is pd"),
    (r"(?<=\S) in (?:P|PD|PSD)\b(?![_(])", " is pd"),
    (r"\bC(?=\(\w, ?\w\))", "binomial"),
    (r"\bbinomial (?=theorem|formula|expansion)", "calculation "),
    (
        r"(?<![\w^])([kK])(?: ?\* ?\1)* ?\*? ?\.\.\. ?\*? ?\1 \((\w) (?:times|factors|copies)\)",
        r"\1^\2",
    ),
    (r"(?<=k\^\w) ?= ?k(?: ?\* ?k)* ?\*? ?\.\.\. ?\*? ?k\b", ""),
    (r"\b(?:[Tt]he )?[Dd]et(?:erminant)?\b(?: ?\([KG]\)| [KG]\b)?", DETERMINANT),
    (rf"(?<={DETERMINANT}) is(?= -?\d)", " ="),
    (r"\brank[ -](?:one|1)\b|\b(?:form|type) (\w) ?\(x\) ?\*? ?\1 ?\(y\)", "feature"),
    (r"\b([a-w]), ?([a-w]) ?(>=? ?0)$", r"\1 \3 and \2 \3"),
    (
        r"\b(?i:exp|cosh|sinh|sqrt|log|lim|limit|sum|factorial)(?=[(_])",
        lambda name: name[0].lower(),
    ),
    (r"\^T(?=[a-z]\b)", "^T "),
    (r"\bmin\b(?! ?\()", "minimum"),
    (r"\bintegral\b(?![(_])", "integration"),
    (r"\b(?:inner|dot|scalar) product|\blinear(?= kernel)|\bidentity(?= feature)", "feature"),
    (r"\b(?:change of variables?|pull-back)", "pullback"),
    (r"\b(?:is )?not symmetric\b", "counterexample"),
    (r"\bfact\(", "factorial("),
    (r"\| (?=by\b|\(?[a-zA-Z]{4})", ", "),
    (r"(?:\+ ?)?\b(?i:infinity|infty|inf)\b|(?<=[>^(,]) ?\+ ?oo\b", "oo"),
    (r"(?<=[_^])(?:infinity|infty|inf)\b", "oo"),
    (r":=", "="),
    (r"=+>", " so "),
    (r"--+>", "->"),
    (r" -- | // |(?<=[a-z]{2}) - (?=[a-zA-Z]{4})|<-", " , by "),
    (r"[⟨<]([^<>⟨⟩=]+,[^<>⟨⟩=]+)[⟩>]", r" dot(\1)"),
    (r"\bx ?\. ?y\b", "dot(x, y)"),
    (r"\(\* ?, ?\*\)|\(\. ?, ?\.\)", ""),
    (r"\b(?i:q\.?e\.?d)\b", ". qed"),
    (r"\bi\.e\b\.?", "so"),
    (r"\b(?i:thm|def|prop|lem|cor)\b\.?", "theorem "),
    (r"\b(?i:theorem|proposition|lemma|corollary) \d[\d.]*\b(?:,? ?\(\w{1,3}\))*", "theorem"),
    (r"(?:(?<=[a-z]{3})|(?<=pd))'s\b", ""),
    (r"(?i:non[- ]negativ)", "nonnegativ"),
    (r"\b(?i:(point|entry|element)-wise)", r"\1wise"),
    (r"\bisn't\b", "is not"),
    (r"\b([Ii]t)'s\b", r"\1 is"),
    (r"\b(?:when|for)(?= \w ?-> ?oo)", "as"),
    (r"\bb/c\b", "because"),
    (r"\b(?:semi-?)?definite positive\b|\bis (?:also|too)$", "pd"),
    (r"\bare (?:also|too)\b(?=$| ?[.,(])", "pd"),
    (r"\bcone is (?:convex and closed|closed and convex)\b", "closed convex cone and limit"),
    (r"\bconvex cone\b", "nonnegative combination"),
    (r"\bcone is closed\b", "limit"),
    (r"\bthanks to\b|\bdue to\b", "by"),
    (r"\b(coeff?s?|coefficients?|weights?|constants?) ?>=? ?0", r"\1 nonnegative"),
    (r"\blim(?= of\b)", "limit"),
    # Being pd
    (r"⪰ ?0", " is pd "),
    (rf"(?i:\b(?:symmetric(?: and|,)? )?(?:p\.? ?s\.? ?d\b|p\.?d\b|{_DEFINITE}))", " pd "),
    (r"pd \.(?=,| +(?:[a-z(]|$))", "pd "),
    (r"(?i:\b(?:(?:valid|mercer|legal|proper|pd) +)*kernels?(?: functions?)?\b)", " pd "),
    (r"\b(is|are) valid\b", r"\1 pd"),
    (r"\bpd(?: +pd\b)+", "pd"),
    (r"(^|\bpd|\bpd \([^()]*\)) *->", r"\1 so "),
    (
        r"(?:^|(?<=[.,] ))(?:(?!not\b)[^\W\d]+ ){0,4}"
        r"(?:>=?|(?:bigger|larger|greater) than) (?:an? )?pd(?: (?!not\b)[^\W\d]+){0,3} pd\b",
        "by comparison",
    ),
    # Sums and limits
    (r"\bas (\w) (?:grows|increases)\b", r"as \1 -> oo"),
    (r"\bSigma(?=[(_])", "sum"),
    (r"\b([a-zA-Z]) from (\d) to\b", r"\1 = \2 to"),
    (r"\((\d) ?<= ?(\w) ?<= ?(\w)\)", r"(\2=\1)^(\3)"),
    (
        rf"(?:Σ|\bsum\b)(?: of)? ((?:(?![a-z]{{4}})[^=,])+?),? (?:from|for|over) {_RANGE}",
        r"Σ_(\2=\3)^(\4) \1",
    ),
    (r"\bsum over \w(?: ?>= ?\d)?(?= of the)", "series"),
    (r"\b(?:sum(?=[(_^]| \(?(?:[kK][(^]|1/|frac))|(?<== )sum\b(?: of)?)", "Σ"),
    (r"\blim(?:it)?(?=[(_])|(?<== )limit\b(?: of)?", "lim"),
    (r"\b(?:int|integral)(?=_)", "∫"),
    (rf"(?:Σ|\bsum)(?:_?\({_RANGE}\))(?: of)?", r"Σ_(\1=\2)^(\3) "),
    (rf"(?:Σ|\bsum)(?: from| over)? {_RANGE}(?: of)?", r"Σ_(\1=\2)^(\3) "),
    (r"(?:Σ|\bsum) over ([a-z](?: ?>= ?[0-9])?)(?: of)?", r"Σ_(\1)"),
    (rf"(?:,| for) ?{_RANGE}\)", r", \1, \2, \3)"),
    (r", ?([a-z]) ?>= ?([0-9])\)(?<!\A)", r", \1, \2, oo)"),
    (r" for (\w) in range\(([^(),]+)\)\)", r", \1, 0, \2-1)"),
    (
        r"\b(?:goes|tends|tend|go|converges?|approach(?:es)?)"
        r"(?: pointwise| simply| absolutely| everywhere)? to\b",
        "->",
    ),
    (r"\blim(?: as)? \(?(\w) ?-> ?oo\b\)?(?: of)?|\blim\((\w) ?-> ?oo\)", r"lim_(\1\2) "),
    (r"(?:,| as) ?(\w) ?-> ?oo\)", r", \1)"),
    (r"(?<=[a-z]{2}) ?[+/] ?(?=[a-z]{3,}\b(?!\())", " and "),
    (r"(?<=[a-z]{3})-(?=[a-z]{4,}\b(?!\())|(?<=\b\w)-(?=fold|th\b)", " "),
    (
        r"\b(?:by|is|it) (?:equals|equal to|same as)(?= (?:step |line )?\(?\d\)?$)",
        "by rewrite from",
    ),
    (r"\b(?:equals|is equal to)\b", "="),
    # The range of an index
    (r"\b(?:when|where) ([jmnN]) is an? (\w+ integer)", r"for \2 \1"),
    (r"\b([a-zA-Z]) ?= ?([0-9]) ?,(?: ?[0-9] ?,)* ?\.\.\.(?! ?, ?\w(?:$|[ ,.:]))", r"\1 >= \2"),
    (r"(?<=\w) in (?:N|Z)(?:\^?\(?[+*]\)?|_\(?\+\)?)", " >= 1"),
    (r"(?<=\w) in (?:N(?:_?0|_\(0\))?\b|Z_\(>= ?0\))", " >= 0"),
]
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _PHRASES]
_CHINESE = re.compile("|".join(sorted(CHINESE, key=len, reverse=True)))


@lru_cache(CACHE_SIZE)
def respelt(line: str) -> str:
    for pattern, replacement in _MARKUP:
        line = re.sub(pattern, replacement, line)
    line = re.sub(r"\\([a-zA-Z]+)", lambda name: f" {_COMMANDS.get(name[1], name[1])} ", line)
    line = "".join(_scripted(mark, "".join(run)) for mark, run in groupby(line, _script))
    line = plain(line.translate(str.maketrans(_SYMBOLS)))
    line = _CHINESE.sub(lambda words: f" {CHINESE[words[0]]} ", line)
    for phrase, spelling in _COMPILED:
        line = phrase.sub(spelling, " ".join(line.split()))
    return " ".join(line.split())


def _script(character: str) -> str:
    """`^` for a raised character, `_` for a lowered one, and otherwise nothing."""
    return {"<super>": "^", "<sub>": "_"}.get(
        unicodedata.decomposition(character).split(" ")[0], ""
    )


def _scripted(mark: str, run: str) -> str:
    return f"{mark}({unicodedata.normalize('NFKC', run)})" if mark else run
