"""The general term of a sequence that is defined by adding to, or multiplying, the term before."""

from functools import reduce

from .terms import Term, apply, atom, free_names, spare_name, substitute

PREVIOUS = atom("previous")


def general_term(step: Term, index: str, is_next: bool, first: Term) -> Term | None:
    """Term `index` of the sequence that starts, at 0, with `first`.

    `step` gives term `index + 1` if `is_next`, and otherwise term `index`, from `PREVIOUS`.
    """
    n = atom(index)
    if step.op == "+" and PREVIOUS in step.args:
        added = step.args[step.args[0] == PREVIOUS]
        j = spare_name(step, n)
        ends = (atom(0), apply("-", n, atom(1))) if is_next else (atom(1), n)
        total = apply("+", first, apply("sum", substitute(added, {index: j}), j, *ends))
        return None if PREVIOUS.text in free_names(added) else total
    above, below = _factors(step)
    if PREVIOUS not in above or below != [apply("+", n, atom(1)) if is_next else n]:
        return None
    above.remove(PREVIOUS)
    ratio = reduce(lambda left, right: apply("*", left, right), above or [atom(1)])
    term = apply("/", apply("^", ratio, n), apply("!", n))
    if not free_names(ratio).isdisjoint((index, PREVIOUS.text)):
        return None
    return term if first == atom(1) else apply("*", first, term)


def _factors(term: Term) -> tuple[list[Term], list[Term]]:
    """The factors above and below the line, without any 1."""
    if term.op not in ("*", "/"):
        return [term] * (term != atom(1)), []
    (above, below), right = map(_factors, term.args)
    more_above, more_below = right if term.op == "*" else right[::-1]
    return above + more_above, below + more_below
