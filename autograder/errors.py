"""The exceptions that are shown to a person, without a traceback."""

from autograder.text import Text


class UserError(Exception):
    """Something that the user can put right. The message is one line and says how."""


class Unreadable(Exception):
    """Submitted work cannot be read, for a reason that the student can be told."""

    def __init__(self, message: Text) -> None:
        super().__init__(message)
        self.message = message
