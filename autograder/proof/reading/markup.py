"""LaTeX, Markdown and Unicode as plain symbols."""

import re
import unicodedata
from itertools import groupby

from ..language.spelling import plain
from .terms import GREEK

_COMMANDS_FOR = {
    "": "left right big Big bigg Bigg bigl bigr Bigl Bigr limits nolimits displaystyle textstyle"
    " quad qquad item hfill noindent newline par nonumber bf it rm",
    "->": "to rightarrow longrightarrow",
    "so": "Rightarrow Longrightarrow implies therefore",
    "since": "because",
    "...": "dots ldots cdots dotsb dotsc",
    ". qed": "square blacksquare qed Box checkmark",
    ">=": "ge geq geqslant",
    "<=": "le leq leqslant",
    "=": "coloneqq equiv triangleq",
    "*": "cdot times",
    "∘": "circ odot",
    "⪰": "succeq succcurlyeq",
    "frac": "dfrac tfrac",
    "T": "top intercal",
    "‖": "lVert rVert",
    "≠": "ne neq",
    "≈": "approx simeq",
    "oo": "infty",
    "for all": "forall",
    "Σ": "sum",
    "∫": "int",
    "⟨": "langle",
    "⟩": "rangle",
    "↦": "mapsto",
    "binomial": "binom",
    "phi": "varphi",
    "l": "ell",
    ",": "colon",
}
_COMMANDS = {name: meaning for meaning, names in _COMMANDS_FOR.items() for name in names.split()}
_SYMBOLS = str.maketrans(
    {
        **{letter: f" {name} " for name, letter in GREEK.items()},
        **dict.fromkeys("⇒⟹∴", " so "),
        **dict.fromkeys("∎□■◻", " . qed"),
        **dict.fromkeys("。；;", ". "),
        **dict.fromkeys("✓✔", " "),
        **dict.fromkeys('$`&"“”', " "),
        **dict.fromkeys("→⟶", "->"),
        **dict.fromkeys("≔≡≜", "="),
        **dict.fromkeys("⊙○◦", "∘"),
        **dict.fromkeys("′’", "'"),
        **{"∑": "Σ", "≤": "<=", "∀": " for all ", "∈": " in ", "∵": " since ", "ϕ": " phi "},
        **{"⋯": "...", "⊤": "T", "≽": "⪰", "π": " pi ", "—": " -- ", "∥": "‖", "√": " sqrt "},
        "#": " , by ",
    }
)
_BRACES = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_MARKUP = [
    (r"-{4,}", "---"),
    (r"\\begin\{[pb]matrix\}(.*?)\\\\(.*?)\\end\{[pb]matrix\}", r"((\1),(\2))"),
    (r"(?<=\d) ?& ?(?=-?\d)", ","),
    (r"\\(?:begin|end|label|hspace|vspace)\{[^{}]*\}|\\[][(),;:! \\]|\\$", " "),
    (rf"\\xrightarrow(?:\[[^][]*\])?{_BRACES}", " -> "),
    (rf"\\(?:underset|overset|stackrel){_BRACES}{_BRACES}", r" \2 "),
    (rf"\\(?:boxed|underline|underbrace|overbrace){_BRACES}(?:[_^]{_BRACES})?", r" \1 "),
    (
        r"\\(?:text\w*|math\w+|operatorname|bm|boldsymbol|vec|emph) ?(?:\{([^{}]*)\}|(\w))",
        r" \1\2 ",
    ),
    (r"\\(?:wide)?(?:tilde|hat|bar) ?(?:\{(\w)\}|(\w))", r" \1\2'"),
    (r"(\\[dt]?frac)(?: |(?=\d))(\w) ?(\w)", r"\1{\2}{\3}"),
    (r"\\\||\|\|", "‖"),
    (r"([①-⑳])", r" (\1) "),
    (r"\\([{}])", r"\1"),
    (r"(?<![\w)])\*\*(?=\w)(.+?)\*\*(?![\w(])", r"\1"),
    (r"(?<=[+,，＋])\s*…+|\.{4,}", "..."),
    (r"(?<!\S)-+ ?\((.*?)\) ?-+>", r" so by \1, "),  # an arrow with its reason on it
]
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _MARKUP]


def without_markup(line: str) -> str:
    for pattern, replacement in _COMPILED:
        line = pattern.sub(replacement, line)
    line = re.sub(r"\\([a-zA-Z]+)", lambda name: f" {_COMMANDS.get(name[1], name[1])} ", line)
    line = "".join(_scripted(mark, "".join(run)) for mark, run in groupby(line, _script))
    return plain(line.translate(_SYMBOLS))


def _script(character: str) -> str:
    """`^` for a raised character, `_` for a lowered one, and otherwise nothing."""
    return {"<super>": "^", "<sub>": "_"}.get(
        unicodedata.decomposition(character).split(" ")[0], ""
    )


def _scripted(mark: str, run: str) -> str:
    return f"{mark}({unicodedata.normalize('NFKC', run)})" if mark else run
