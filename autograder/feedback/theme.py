"""What the feedback pages and the review app share: a stylesheet, filters and macros."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from autograder.authoring.kinds.base import KINDS
from autograder.feedback.as_text import ENGLISH, points
from autograder.feedback.charts import curves
from autograder.feedback.markup import comment, markdown, message
from autograder.notebook.pictures import pictures_as
from autograder.text import Catalogue, Text, text

TEMPLATES = Path(__file__).parent / "templates"
STYLESHEET = TEMPLATES / "shared.css"


def filters(catalogue: Catalogue = ENGLISH) -> dict[str, Callable[..., Any]]:
    """`message` shows a Text, `comment` a TA's words, and `inline` an author's, such as a title."""
    return {
        "markdown": markdown,
        "comment": comment,
        "message": partial(message, catalogue=catalogue),
        "inline": lambda english: message(Text(english), catalogue),
        "pictures_as": pictures_as,
        "points": points,
        "kind": lambda question: KINDS[question.kind],
    }


def environment(catalogue: Catalogue = ENGLISH) -> Environment:
    """Jinja for the feedback pages, where `_("English {x}", x=...)` is a translated message."""
    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.filters |= filters(catalogue)
    jinja.globals["_"] = lambda english, /, **values: message(text(english, **values), catalogue)
    jinja.globals["curves"] = curves
    return jinja
