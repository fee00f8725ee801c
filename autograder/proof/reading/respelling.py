"""One spelling for each thing that students say in many ways. The rules apply in order."""

import re
from collections.abc import Callable
from functools import lru_cache

from ..limits import CACHE_SIZE
from .chinese import in_english
from .markup import without_markup
from .witness import DETERMINANT

_Rules = list[tuple[str, str | Callable[[re.Match[str]], str]]]

_INSIDE = r"(?:[^()]|\((?:[^()]|\([^()]*\))*\))+"  # of a pair of brackets
_BOUND = r"(\+? ?oo|\w(?: ?[-+] ?1)?)"
_RANGE = rf"([a-zA-Z]) ?= ?([0-9]) ?(?:\.\.+|to|:|(?:, ?\d ?)*,(?: ?\.\.\. ?,)?|->) ?{_BOUND}"
_DEFINITE = r"(?:pos\w*|non-?negative)[ -]*(?:\(?semi[ -]*\)?[ -]*)?defin\w*"
_PAIR = r"[xsu](?:_?1)?(?:, ?| and )(?:[yztv]|x'|x_?2)"

_SIGN_WORDS = {">": "positive", ">=": "nonnegative"}

_FORMULAS: _Rules = [
    (r"\b(?:np|numpy|math|sp)\.|\.(?=[*^])", ""),
    (r" ([_^!'])", r"\1"),
    (r"([_^]) ", r"\1"),
    (r"\( ", "("),
    (r" \)", ")"),
    (r"(?<=[a-zA-Z]{2})!+", "."),
    (r"\bln\b", "log"),
    (r"(?<=[k)!])\.(?=k\b|\(1)", "*"),
    (r"\b([cs])h(?=\()", lambda name: {"c": "cosh", "s": "sinh"}[name[1]]),
    (r"(?<=[a-z]{3}) \|$", ""),
    (r"(?<=\w) ?: ?\(\w, ?\w'?\) ?(?:\|?->|↦)", " ="),
    (r"(?:^|(?<=[a-zA-Z]{2} )|(?<=[:,] ))\(\w, ?\w'?\) ?(?:\|?->|↦)", ""),
    ("↦", "->"),
    (r"\bexp ?∘ ?([kK])|\b(?i:(?:the )?exp(?:onential)? of) ([kK])\b(?![(^])", r"exp(\1\2)"),
    (r"(?:\+ ?)?\b(?i:inf\w*ty|inf)\b|(?<=[>^(,]) ?\+ ?oo\b", "oo"),
    (r"(?<=[_^])(?:infinity|infty|inf)\b", "oo"),
    (r"\bC(?=\(\w, ?\w\))", "binomial"),
    (r"\bfact\(", "factorial("),
    (r"(?<!\b\w )\bfactorials?\b(?! ?\()", "factor"),
    (r"\b(\w) factorial\b(?!\()", r"\1!"),
    (r"\b(?i:(?:the )?)(\w)[ -]?th power of ([kK])\b", r"power \2^\1"),
    (r"(?<=\^\w) divided by (?=\w!)", "/"),
    (r"(?<![\w^])([kKG])(?: ?[*∘] ?\1)* ?[*∘]? ?\.\.\. ?[*∘]? ?\1 \((\w) [a-z]+\)", r"\1^\2"),
    (r"(?<=k\^\w) ?= ?k(?: ?\* ?k)* ?\*? ?\.\.\. ?\*? ?k\b", ""),
    (r"\b(?:[Tt]he )?[Dd]et(?:erminant)?\b(?: ?\([KG]\)| [KG]\b)?", DETERMINANT),
    (rf"(?<={DETERMINANT}) is(?= -?\d)", " ="),
    (r"\b([a-w]), ?([a-w]) ?(>=? ?0)$", r"\1 \3 and \2 \3"),
    (
        r"\b(?i:exp|cosh|sinh|sqrt|log|lim|limit|sum|factorial)(?=[(_])",
        lambda name: name[0].lower(),
    ),
    (r"\^T(?=[a-z]\b)", "^T "),
    (r"(?<=\w) ?= ?lambda (\w):", r"(\1) ="),
    (r":=", "="),
    ("≈", " approximately "),
    (rf"=([^=]*) \+ [oO] ?\((?=[kK]){_INSIDE}\)", r" approximately \1"),
    (r"=+>", " so "),
    (r"--+>", "->"),
    (r"[⟨<]([^<>⟨⟩=]+,[^<>⟨⟩=]+)[⟩>]", r" dot(\1)"),
    (r"\bx ?\. ?y\b", "dot(x, y)"),
    (r"\(\* ?, ?\*\)|\(\. ?, ?\.\)", ""),
    (r"\b([NRZ])\1\b", r"\1"),
    (r"(?<=[!)]) in R(?:_\(?\+\)?|\^?\+|_\(>=? ?0\))", " >= 0"),
    (r"(?<![\w(^,])(?<![-+*/=,] )(?<!\.\. )([a-h])\)(?=[ ,]|$)", r"(\1)"),
]
# Short forms, whose full stops end no sentence
_SHORT_FORMS: _Rules = [
    (r"\b(?i:pos(?:\.|itive)? ?(?:semi-?)?def\b\.?|d\.p\.)", "pd"),
    (r"\b(?i:non[- ]?neg(?:ative|\b\.?)|not negative|never negative)", "nonnegative"),
    (r"\bpos\b\.?|\bpositif\b|\+ve\b", "positive"),
    (r"\bkern[ae]l", "kernel"),
    (r"(?<=\d),? (?:and so on|etc\b\.?)", ", ..."),
    (r"\bpow\b(?!\()", "power"),
    (r"\b[LR]HS ?= ?", ""),
    (r"\blin\b\.?", "linear"),
    (r"\bpolys?\b", "polynomial"),
    (r"\bcombo?s?\b\.?", "combination"),
    (r"\bconsts?\b\.?", "constant"),
    (r"\bints?\b(?![_(])", "integer"),
    (r"\b(hyp|prod|conv|lim|coeffs?|mult|calc|ind|eq|cf)\.(?= [a-z(0-9])", r"\1"),
    (r"\bw/ ", "with "),
    (r"\b(?:b/c|bc|cuz|coz|cause)\b", "because"),
    (r"\bforall\b", "for all"),
    (r"\b(for all \w)\.(?= )", r"\1:"),
    (r"\b(?i:q\.?e\.?d)\b", ". qed"),
    (r"\b(?i:i\.e\b\.?|that is(?=,)|which (?:means|gives|shows|implies|proves))", "so"),
    (r"\b(?i:thm|def|prop|lem|cor)\b\.?", "theorem "),
    (
        r"\b(?i:theorem|proposition|lemma|corollary|section|chapter|lecture|slide|exercise)"
        r" \d[\d.]*\b(?:,? ?\(\w{1,3}\))*",
        "theorem",
    ),
    (r"\b(?i:(it|that))'s\b", r"\1 is"),
    (r"\b(?i:its)(?= (?:an? |just |still |also )?(?:pd|psd)\b)", "it is"),
    (r"(?<=[a-zA-Z]{2})'(?:s|ve|re|ll)\b|(?<=\bI)'(?:ve|m|ll)\b", ""),
    (r"n't\b", " not"),
    (r"\b(?i:(point|entry|element|term|component)-wise)", r"\1wise"),
]
_WORDS: _Rules = [
    (r"\| (?=by\b|\(?[a-zA-Z]{4}|1/)", ", "),
    (r" -- | // |(?<=[a-z]{2}) - (?=[a-zA-Z]{4})|<-", " , by "),
    (r" - (?=(?i:calculation|taylor|power|scaling|series|product|by|since)\b)", " , by "),
    (r"\b(?i:thanks to|due to|according to|owing to|because of|in view of|by virtue of)\b", "by"),
    (r"\b(?:(?i:when)|for)(?= \w ?(?:->|(?:tends |goes )?to ) ?\+?oo)", "as"),
    (r"\b(?:whenever|provided(?: that)?|as long as)\b", "if"),
    (
        r"\b(?:do|does|did|will) not (?:change|affect|break|destroy|hurt|alter)(?: anything)?",
        "keep",
    ),
    (r"\b(?:only|just) (?:need|have|remains?)(?: to)?\b|\bneed only\b", "suffices to"),
    (r"\b(?i:(?:ratio|root) test|d'alembert(?: test| criterion)?)", "convergence"),
    (r"\bradius(?: of convergence)? (?:is |= ?)?(?:infinite|oo)", "convergence"),
    (r"\b(?:fixed |fix |any |all |every |each )?points (?:are|were) arbitrary", ""),
    (r"\b(?i:for the )?same (?:reason|argument)\b|\b[Ll]ikewise\b|\bditto\b", "similarly"),
    (r"\bif (\w) is a polynomial", r"for any polynomial \1"),
    (r"\b(\w)\(k\) is (?=.{,20}? for (?:any|every|all|each) polynomials? \1\b)", "is "),
    (r"\bfor (?:any|every|all|each) (polynomial)s?(?: \w\b)?(?= with)", r"by \1"),
    (r"\bfor (?:any|all|every) (?:real )?values? of [kK]\b(?:\(\w, ?\w'?\))?", "everywhere"),
    (
        r"\b(?:(?:on|for) (?:all|the whole)(?: of)?|on) (?:R|reals|real (?:line|numbers))\b",
        "everywhere",
    ),
    (
        rf"\b(?i:for|at|fix) (?:(?:all|every|each|any|fixed|an?|pairs?|points?|of) )*"
        rf"(?:{_PAIR}|\({_PAIR}\))"
        r"(?: in X(?:\^2| ?[*x] ?X)?)?(?= ?[,.:)]|$| [a-z]{2,}\b(?<!in)| [a-zA-Z]_)",
        " , ",
    ),
    (r"\b(?<=we )only\b", ""),
    (r"(?:,| and|(?<=\()) ?not (?:an? |the )?matrix (?:power|product|exponential)s?\b", ""),
    (r"(?<=\^0) ?= ?(?:the )?(?:all[ -])?ones(?:\(\w\))?", " = 1"),
    (r"\b(?:from|of) (?:k and 1|1 and k)\b(?= by| using|,|$)", ""),
    (
        r"\b(?i:the )(?:sum|series|limit|expression) (?:in|of) (?:step |line )?(?:\(\w\)|\d) "
        r"(?=equals|=|is e)",
        "it ",
    ),
    (r"\b(?i:denote by) ([A-Z]) the\b", r"let \1 be the"),
    (r"^Positivity ?:|(?<=[k)]) is (?:a )?real(?: number)?\b", " , "),
    (r"\b(is|are) (?:all )?(>=?) ?0\b", lambda s: f"{s[1]} {_SIGN_WORDS[s[2]]}"),
    (r"\bvector space\b", "difference"),
    (r"\b(sums?) commutes? with\b", r"\1 swap with"),
    (r"\bbinomial (?=theorem|formula|expansion)", "calculation "),
    (r"\brank[ -](?:one|1)\b|\b(?:form|type) (\w) ?\(x\) ?\*? ?\1 ?\(y\)", "feature"),
    (r"\bmin\b(?! ?\()", "minimum"),
    (r"\bintegral\b(?![(_])", "integration"),
    (r"\b(?:inner|dot|scalar) product|\blinear(?= kernel)|\bidentity(?= feature)", "feature"),
    (r"\b(?:change of variables?|pull-back)", "pullback"),
    (r"\b(?:is )?not symmetric\b", "counterexample"),
    (r"\bcone is (?:convex and closed|closed and convex)\b", "closed convex cone and limit"),
    (r"\bconvex cone\b", "nonnegative combination"),
    (r"\bcone is closed\b", "limit"),
    (r"\b(coeff?s?|coefficients?|weights?|constants?|scalars?) ?>=? ?0", r"\1 nonnegative"),
    (r"\blim(?= of\b)", "limit"),
    (r"= ?lim(?:it|_\w)? (?:of )?(?=\(\w\)|(?:step|line) )", "is the limit of "),
    (r"\b([fg]) ?= ?exp\b(?! ?[(^k])", r"\1(k) = exp(k)"),
    (
        r"\bconverges(?: \w+)?(?: absolutely)?"
        r"(?:,? with (?:sum|value|limit)|,? and (?:its sum is|equals))",
        "->",
    ),
]
_BEING_PD: _Rules = [
    (
        rf"(?:^|(?<=[,:>] )|(?<=\bso )|(?<=and )|assert )(?:is_?)?(?i:ps?d)\(({_INSIDE})\)",
        r"\1 is pd",
    ),
    (r"\b(?i:p\. ?(?:s\. ?)?d\.)(?=,| +[a-z(])|\bcovariance functions?", "pd"),
    (r"(?<=\S) in (?:P|PD|PSD)\b(?![_(])", " is pd"),
    (r"\b(?:semi-?)?definite positive\b|\bis (?:also|too)$", "pd"),
    (r"\bare (?:also|too)\b(?=$| ?[.,(])", "pd"),
    (r"(?:is )?⪰ ?0", " is pd "),
    (rf"(?i:\b(?:symmetric(?: and|,)? )?(?:p\.? ?s\.? ?d\b|p\.?d\b|{_DEFINITE}))", " pd "),
    (r"\( ?pd ?\)(?= kernel)", "pd"),
    (r"(?i:\b(?:(?:valid|mercer|legal|proper|pd) +)*kernels?(?: functions?)?\b)", " pd "),
    (r"\b(is|are) ((?:also |still |all )?)valid\b(?! for all real| everywhere)", r"\1 \2pd"),
    (r"\bpd(?: +pd\b)+", "pd"),
    (r"(?i:^(?:is |are )?)(.*) pd ?\? ?(?i:yes|yep|yeah|sure)\b\.?", r"\1 is pd , by"),
    (r"\b(?i:powers? of) ([kK])\b(?![(^]| ?[-+*/])(?= (?:is|are) )", r"power \1^n"),
    (r"\b([kK]) (?:(?:for all|nonnegative|positive|integer|n) )*power(?= (?:is )?pd)", r"\1^n"),
    (r"(\b\w+_\w (?:is )?pd) (?:implies|so)(?= \w+_\(\w ?\+ ?1\))", r"if \1 then"),
    # An arrow between claims is "so". Between formulas it is a limit.
    (r"(^|\bpd\b(?:(?!->|\bso\b|\bas\b)[^,.])*?) ?->(?=(?:(?!->)[^,])*\bpd\b)", r"\1 so "),
    (r"(^|\bpd|\bpd \([^()]*\)) *->|->(?= pd)", r"\1 so "),
    (
        r"(?:^|(?<=[.,] ))(?:(?!not\b)[^\W\d]+ ){0,4}(?:>=?|(?:bigger|larger|greater) than)"
        r" (?:an? )?pd(?:(?: (?!not\b)[^\W\d]+){0,3} pd\b|(?= so))",
        "by comparison",
    ),
]
_SUMS_AND_LIMITS: _Rules = [
    (r"\b[Aa]s (\w) (?:grows|increases)\b", r"as \1 -> oo"),
    (r"\b([a-zA-Z]) (?:go(?:es)? |tends? )?to (?:\+?oo|infinite)\b(?<!from \w to oo)", r"\1 -> oo"),
    (r"\bSigma(?=[(_])", "sum"),
    (r"\b([a-zA-Z]) from (\d) to\b", r"\1 = \2 to"),
    (r"\((\d) ?<= ?(\w) ?<= ?(\w)\)", r"(\2=\1)^(\3)"),
    (r"\b(\w) in (?:itertools\.)?(?:count\((\d)?\)|range\((?:(\d), ?)?oo\))", r"\1 >= 0\2\3"),
    (r">= 0(?=\d)", ">= "),
    (r" for (\w) in range\((?:(\d), ?)?([^(),]+)\)(?=\))", r", \1, 0\2, \3-1"),
    (r", 0(?=\d,)", ", "),
    (r"(?<=sum\()([^=]*) for (\w) ?(?:>= ?(\d)|= ?(\d)[ ,\d]*\.\.\.)\)", r"\1, \2, \3\4, oo)"),
    (rf"\bsum\(\(({_INSIDE})\)\)", r"sum(\1)"),
    (
        rf"(?:Σ|\b[Ss]um\b)(?: of)? (?!, )((?:(?![a-z]{{4}})[^=,]|factorial)+?)"
        rf"(?:,? (?:from |for |over )|, | (\())(?:from |for )?{_RANGE}(?(2)\))",
        r"Σ_(\3=\4)^(\5) \1",
    ),
    (r"\bsum over \w(?: ?>= ?\d)?(?= of the)", "series"),
    (r"\b(?:sum(?=[(_^]| \(?(?:[kK][(^]|1/|frac))|(?<== )sum\b(?: of)?(?: all)?(?: the)?)", "Σ"),
    (r"\blim(?:it)?(?=[(_])|(?<== )limit\b(?: of)?", "lim"),
    (r"\b(?:int|integral)(?=_)", "∫"),
    (rf"(?:Σ|\bsum)(?:_?\({_RANGE}\))(?: of)?", r"Σ_(\1=\2)^(\3) "),
    (rf"(?:Σ|\b[Ss]um)(?: from| over)? {_RANGE}(?: of)?(?=\W*[^\W\d]\W| \W|$)", r"Σ_(\1=\2)^(\3) "),
    (r"(?:Σ|\bsum) over ([a-z](?: ?>= ?[0-9])?)(?: of)?(?! pd| is|, ?j\b)", r"Σ_(\1)"),
    (r"Σ (?:of )?([^=,]+?) (?:over|for) (?:all )?([a-z] ?>= ?\d)", r"Σ_(\2) \1"),
    (rf"(?:,| for) ?{_RANGE}\)", r", \1, \2, \3)"),
    (r"(Σ\([^=]*), ?([a-z]) ?>= ?([0-9])\)", r"\1, \2, \3, oo)"),
    (r"(?<=[\w)])( in N\))(?<=_\(\w in N\))", ">=0)"),
    (
        r"\b(?:goes|tends|tend|go|converg(?:es?|ing|ent)|approach(?:es)?)"
        r"(?: \w+wise| simply| absolutely| everywhere)* to(?:wards?)?\b",
        "->",
    ),
    (r"\b(?:pointwise|entrywise) ->", "->"),
    (r"\blim(?: as)? \(?(\w) ?-> ?oo\b\)?(?: of)?|\blim\((\w) ?-> ?oo\)", r"lim_(\1\2) "),
    (r"(?:,| as) ?(\w) ?-> ?oo\)", r", \1)"),
    (r"(?<=[a-z]{2}) ?[+/] ?(?=[a-zΣ]{3,}\b(?!\())", " and "),
    (r"(?<=[a-z]{3})-+(?=[a-zA-Z]{3,}\b(?!\())|(?<=\b\w)-(?=fold|th\b)", " "),
    (
        r"\b(?:by|is|it) (?:equals|equal to|same as)(?= (?:step |line )?\(?\d\)?$)",
        "by rewrite from",
    ),
    (r"\b(?:equals|is equal to|can be (?:written|expanded|expressed) as)\b", "="),
]
_INDEX_RANGES: _Rules = [
    (r"\b(?:when|where) ([jmnN]) is an? (\w+ integer)", r"for \2 \1"),
    (r"\b([jmnN]) (?:is|be) (?:an? )?((?:positive|nonnegative) integer)", r"for \2 \1"),
    (
        r"\b([a-zA-Z]) ?(?:=|in (\()) ?([0-9]) ?(?:, ?[0-9] ?)*(?:, ?|(?<=,\d)|(?<=, \d))\.\.\.?"
        r"(?(2)\)|(?!\.| ?, ?\w(?:$|[ ,.:])))",
        r"\1 >= \3",
    ),
    (r"(?<=\w) in (?:N|Z)(?:[_^]?[+*]|[_^]\([+*]\)|_\(> ?0\))", " >= 1"),
    (r"(?<=\w) in (?:N(?:_?0\b|_\(0\)|\b)|Z_\(>= ?0\))", " >= 0"),
]
_COMPILED = [
    (re.compile(pattern), replacement)
    for rules in (_FORMULAS, _SHORT_FORMS, _WORDS, _BEING_PD, _SUMS_AND_LIMITS, _INDEX_RANGES)
    for pattern, replacement in rules
]


@lru_cache(CACHE_SIZE)
def respelt(line: str) -> str:
    line = " ".join(in_english(without_markup(line)).split())
    for phrase, spelling in _COMPILED:
        line, count = phrase.subn(spelling, line)
        if count:
            line = " ".join(line.split())
    return line
