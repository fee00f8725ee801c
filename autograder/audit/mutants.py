"""Small changes to a reference solution. Good cases reject every one that changes its meaning."""

import ast
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass

from autograder.authoring.kinds.code import CodeQuestion
from autograder.notebook.definitions import Definitions

_OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Div,),
    ast.Mod: (ast.FloorDiv,),
    ast.MatMult: (ast.Mult,),
    ast.Pow: (ast.Mult,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
}
_CONVERSIONS = {"float", "list", "array", "asarray"}  # judges take the value with or without them


@dataclass(frozen=True)
class Mutant:
    was: str  # the line that changed
    now: str
    source: str  # of the whole file


def mutants(
    question: CodeQuestion, other_references: set[str], returns_matrices: bool
) -> list[Mutant]:
    """The mutants of the reference, and of the functions and classes in its file that it uses."""
    module, name = question.reference_module, question.reference.__name__
    definitions = Definitions({0: module}, {})
    helpers = set(definitions.reached_from(name, other_references)) - other_references
    found = {}
    if returns_matrices:
        source = f"{module}\n{name} = (lambda right: lambda *args: right(*args).T)({name})"
        found[source] = Mutant("the result", "the result, transposed", source)
    lines = module.split("\n")
    for function in ast.parse(module).body:
        if isinstance(function, ast.FunctionDef | ast.ClassDef) and function.name in {
            name,
            *helpers,
        }:
            first = min(node.lineno for node in (function, *function.decorator_list))
            above, below = lines[: first - 1], lines[function.end_lineno :]
            before = ast.unparse(function)
            for after in {ast.unparse(changed) for changed in _variants(function)} - {before}:
                pairs = zip(before.split("\n"), [*after.split("\n"), ""], strict=False)
                was, now = next(pair for pair in pairs if pair[0] != pair[1])
                found[after] = Mutant(was.strip(), now.strip(), "\n".join([*above, after, *below]))
    return [found[source] for source in sorted(found)]


def _variants(node: ast.AST) -> Iterator[ast.AST]:
    """Each tree that differs from `node` in one place."""
    yield from _changes(node)
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns", "exc"):
            continue
        children = value if isinstance(value, list) else [value]
        for index, child in enumerate(children):
            for variant in _variants(child) if isinstance(child, ast.AST) else ():
                changed = copy(node)
                siblings = [*children[:index], variant, *children[index + 1 :]]
                setattr(changed, field, siblings if isinstance(value, list) else variant)
                yield changed


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    yield from (operator() for operator in _OPERATORS.get(type(node), ()))
    match node:
        case ast.Constant(bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(int(number)):
            yield from (ast.Constant(number + 1), ast.Constant(number - 1))
        case ast.Constant(float(number)):
            yield ast.Constant(number + 1)
        case ast.BinOp(left, operator, right):
            yield from (left, right)
            if isinstance(operator, ast.MatMult):
                yield ast.BinOp(right, operator, left)
        case ast.UnaryOp(_, operand) | ast.Attribute(operand, "T"):
            yield operand
        case ast.Call(ast.Name(name) | ast.Attribute(_, name), [argument], []):
            if name not in _CONVERSIONS and not isinstance(argument, ast.Starred):
                yield argument
        case ast.Raise() | ast.AugAssign() | ast.Assign([ast.Subscript()]) | ast.Expr(ast.Call()):
            yield ast.Pass()
