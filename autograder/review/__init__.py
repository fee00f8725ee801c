"""The TA's web app: mark one question at a time across the class."""

from autograder.review.app import create_app
from autograder.review.server import serve

__all__ = ["create_app", "serve"]
