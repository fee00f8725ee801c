"""Whether code that this Python rejects is valid in a newer one."""

import ast

from autograder.notebook.statements import as_python


def is_newer_syntax(source: str) -> bool:
    """LibCST parses Python 3.14, but also lets some errors pass, such as a bad escape in a string.

    So the source must also hold a construct that was added after 3.11.
    """
    import libcst  # slow, and needed only after a syntax error

    try:
        module = libcst.parse_module(as_python(source))
    except (libcst.ParserSyntaxError, libcst.CSTValidationError, SyntaxError, ValueError):
        return False
    nodes: list[libcst.CSTNode] = [module]
    for node in nodes:
        match node:
            case libcst.TypeParameters() | libcst.TypeAlias() | libcst.TemplatedString():
                return True
            case libcst.ExceptHandler(type=libcst.Tuple(lpar=[])):
                return True
            case libcst.FormattedString():
                try:
                    ast.parse(module.code_for_node(node))
                except SyntaxError as error:
                    return "unicode error" not in error.msg
        nodes += node.children
    return False
