"""The slow imports that happen before a submission starts, outside its time limit.

The server imports each only once a submission mentions it, since a larger server forks slower.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from pkgutil import resolve_name

SYNTAX_MODULES = ("libcst", "IPython.core.inputtransformer2")
_IPYTHON_SYNTAX = re.compile(r"^[ \t]*[%!]|= *[%!]", re.MULTILINE)
# A miss here only costs time: the guest then imports the shell by itself.
_NEEDS_SHELL = re.compile(
    r"(?:^|=)[ \t]*%+(?!matplotlib|pip|timeit|\w*load_ext autoreload|autoreload)[a-z]"
    r"|\bOut\[|= *_$",
    re.MULTILINE,
)
_SHELL_MODULES = (
    "IPython.core.interactiveshell",
    "IPython.core.completerlib",
    "IPython.core.magics.execution",
    "IPython.core.magics.osm",
)
_MENTIONS = {
    "IPython.core.inputtransformer2": ("IPython",),
    "matplotlib.pyplot": ("matplotlib",),
    "matplotlib.backends.backend_agg": ("matplotlib",),
    "pandas": ("pandas",),
    "scipy.linalg": ("scipy",),
    "scipy.optimize": ("scipy", "optimize"),
    "scipy.spatial.distance": ("scipy", "spatial"),
    "scipy.special": ("scipy", "special"),
    "scipy.stats": ("scipy", "stats"),
    "sklearn.kernel_ridge": ("sklearn",),
    **{
        f"sklearn.{part}": ("sklearn", part)
        for part in (
            *("cluster", "datasets", "decomposition", "ensemble", "gaussian_process", "manifold"),
            *("kernel_approximation", "model_selection", "neighbors", "pipeline", "svm"),
        )
    },
    "sympy": ("sympy",),
}


def modules_for(sources: Iterable[str]) -> list[str]:
    code = "\n".join(sources)
    imports = " ".join(line.partition("#")[0] for line in code.splitlines() if "import " in line)
    if _IPYTHON_SYNTAX.search(code):
        imports += " IPython"
    mentioned = [
        module
        for module, (package, *words) in _MENTIONS.items()
        if package in imports and all(word in code for word in words)
    ]
    return [*mentioned, *(_SHELL_MODULES if _NEEDS_SHELL.search(code) else ())]


def import_all(modules: Iterable[str]) -> None:
    for module in modules:
        with suppress(Exception):  # the student's own import will then say what is wrong
            resolve_name(module)
