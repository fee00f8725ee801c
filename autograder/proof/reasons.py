"""What the checker says about points, parameters and counter-examples, in English."""

# A sentence stays on one line, so that a search finds it here and in `locale/`.

from enum import StrEnum


class Reason(StrEnum):
    """The template of a message, as in `sentences.Sentence`."""

    rule_not_allowed = "This question does not allow `{rule}`. It allows `{rules}`."
