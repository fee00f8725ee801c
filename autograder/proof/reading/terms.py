"""A formula as a tree that keeps the student's names, and its two spellings: strict and LaTeX."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

BINDERS = ("sum", "limit", "integral")  # Their arguments are a body, a variable and any bounds.
GREEK = {
    **{"alpha": "α", "beta": "β", "gamma": "γ", "theta": "θ", "kappa": "κ", "lambda": "λ"},
    **{"mu": "μ", "sigma": "σ", "tau": "τ", "phi": "φ", "psi": "ψ", "omega": "ω", "Phi": "Φ"},
}
_SPARE_NAMES = "nmjipqrl"
_BINDING = {"+": 1, "-": 1, "neg": 1, "*": 2, "/": 2, "^": 3, "!": 4}
_TIGHTEST = 5


class Term(NamedTuple):
    """`op` is an operator, a function's name, or `atom` for the number or name in `text`."""

    op: str
    args: tuple["Term", ...] = ()
    text: str = ""


def atom(text: object) -> Term:
    return Term("atom", text=str(text))


def apply(op: str, *args: Term) -> Term:
    return Term(op, args)


INFINITY, DOTS = atom("oo"), atom("...")
FIRST = atom("?")  # the first index, where the student gives none


def walk(term: Term) -> Iterator[Term]:
    yield term
    for arg in term.args:
        yield from walk(arg)


def free_names(term: Term) -> set[str]:
    if term.op == "atom":
        return {term.text} - {"e", "pi", "oo"} if term.text[0].isalpha() else set()
    inside = [free_names(arg) for arg in term.args]
    if term.op in BINDERS:
        inside[:2] = [inside[0] - inside[1]]
    return set().union(*inside)


def spare_name(*terms: Term) -> Term:
    used = {part.text for term in terms for part in walk(term)}
    return atom(next((name for name in _SPARE_NAMES if name not in used), "n0"))


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free names. A bound name is changed where a value would fall under it."""
    if term.op == "atom":
        return values.get(term.text, term)
    args = [substitute(arg, values) for arg in term.args]
    if term.op in BINDERS:
        body, variable = term.args[:2]
        is_taken = any(variable.text in free_names(value) for value in values.values())
        args[1] = spare_name(term, *values.values()) if is_taken else variable
        args[0] = substitute(body, {**values, variable.text: args[1]})
    return term._replace(args=tuple(args))


def strict(term: Term) -> str:
    """The term in the strict language."""

    def part(index: int, binding: int) -> str:
        arg = term.args[index]
        return strict(arg) if _BINDING.get(arg.op, _TIGHTEST) >= binding else f"({strict(arg)})"

    match term.op:
        case "atom":
            return term.text
        case "neg":
            return f"-{part(0, 2)}"
        case "!":
            return f"{part(0, _TIGHTEST)}!"
        case "^":
            return f"{part(0, _TIGHTEST)}^{part(1, _TIGHTEST)}"
        case "+" | "-" | "*" | "/":
            return f"{part(0, _BINDING[term.op])}{term.op}{part(1, _BINDING[term.op] + 1)}"
    return f"{term.op.removeprefix('list')}({', '.join(map(strict, term.args))})"


def latex(term: Term) -> str:
    args = [latex(arg) for arg in term.args]

    def part(index: int, binding: int) -> str:
        op = term.args[index].op
        is_tight = (2 if op in BINDERS else _BINDING.get(op, _TIGHTEST)) >= binding
        return args[index] if is_tight else rf"\left({args[index]}\right)"

    match term.op:
        case "atom":
            return _latex_name(term.text)
        case "neg":
            return f"-{part(0, 2)}"
        case "!" | "factorial":
            return f"{part(0, _TIGHTEST)}!"
        case "^":
            return f"{{{part(0, _TIGHTEST)}}}^{{{args[1]}}}"
        case "/":
            return rf"\frac{{{args[0]}}}{{{args[1]}}}"
        case "+" | "-":
            return f"{args[0]} {term.op} {part(1, 2)}"
        case "*":
            return rf"{part(0, 3 if term.args[0].op in BINDERS else 2)} \cdot {part(1, 2)}"
        case "sum":
            return rf"\sum_{{{args[1]}={args[2]}}}^{{{args[3]}}} {part(0, 2)}"
        case "limit":
            return rf"\lim_{{{args[1]} \to \infty}} {part(0, 2)}"
        case "integral":
            return rf"\int_{{{args[2]}}}^{{{args[3]}}} {part(0, 2)} \, d{args[1]}"
    listed = ", ".join(args)
    around = {
        "sqrt": (r"\sqrt{", "}"),
        "abs": (r"\left|", r"\right|"),
        "norm": (r"\left\|", r"\right\|"),
        "dot": (r"\langle ", r"\rangle"),
    }
    opening, closing = around.get(term.op, (rf"{_latex_name(term.op)}\left(", r"\right)"))
    return f"{opening}{listed}{closing}"


def _latex_name(name: str) -> str:
    letters = name.rstrip("0123456789")
    if name == "oo":
        return r"\infty"
    if not name[0].isalpha():
        return name
    if letters != name:
        return f"{{{_latex_name(letters.rstrip('_'))}}}_{{{name.removeprefix(letters)}}}"
    if name in (*GREEK, "pi"):
        return f"{{\\{name}}}"
    return name if len(name) == 1 else rf"\mathrm{{{name.replace('_', '')}}}"
