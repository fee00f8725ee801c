"""What one line of a proof settles about the others: its long names, and its use of matrices."""

import re
from string import ascii_uppercase

from .formulas import SYMBOL
from .gram import FORM, as_kernels

_LONG_NAME = re.compile(r"(?<![\w^])([a-zA-Z]{2,})(?:\(\w\)|_\w|_\(\w\)) ?=")
_SET = re.compile(
    r"\b([A-Z])(?:\(X\))? (?:be|is|=|denotes?|for) (?:the |all )*"
    r"(?:(?:set|cone|class|family) (?:of )?(?:all )?|\()?pd\b(?<!is pd)(?! matri)"
)
_ENTRYWISE = re.compile(r"(?i:hadamard|schur|wise)|∘|x_?\(?j\)?\)\)?\^|_\(?i,?j\)?\)?\^")
_FEATURE_SPACE = re.compile(
    r"[⊗⊕]|otimes|oplus|(?i:hilbert|rkhs)|\bk\(\w, ?\w'?\) ?= ?dot\( ?p[hs]i"
)


class Usage:
    def __init__(self, lines: list[str], may_use_gram: bool) -> None:
        """`lines` are respelt. Without `may_use_gram`, a Gram matrix is a counter-example's."""
        whole = "\n".join(lines)
        spare = (letter for letter in ascii_uppercase if letter not in f"{whole}KNRTXZ")
        long = (name for name in _LONG_NAME.findall(whole) if not SYMBOL.fullmatch(name))
        self._letters = dict(zip(dict.fromkeys(long), spare, strict=False))
        self._sets = _SET.findall(whole)
        self._may_use_gram = may_use_gram
        self._has_feature_space = bool(_FEATURE_SPACE.search(whole))
        self._has_forms = may_use_gram and any(FORM in as_kernels(line, False) for line in lines)
        # A power of a matrix is its entrywise power only if the student says so somewhere.
        self.has_matrix_powers = bool(
            may_use_gram
            and re.search(r"K ?\^|exp\(K\)|e\^\(?K", whole)
            and re.search(r"(?i:matri|gram)|\^\(?T\b|@", whole)
            and not _ENTRYWISE.search(whole)
        )

    def is_in_feature_space(self, line: str) -> bool:
        """Whether the line is about the features of a kernel that is only known to be pd."""
        return self._has_feature_space and bool(re.search(r"(?i:\bp[hs]i\b|hilbert|rkhs)", line))

    def applied(self, line: str) -> str:
        for name, letter in self._letters.items():
            line = re.sub(rf"\b{name}(?:_|(?=\())", f"{letter}_", line)
        for name in self._sets:
            line = re.sub(rf" (?:(?:is|are|lies?) )?in {name}\b(?:\(X\))?", " is pd", line)
        return as_kernels(line, self._has_forms) if self._may_use_gram else line
