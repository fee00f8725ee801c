"""Runs student code in a confined process: plain data goes in, and plain data comes out."""

from autograder.sandbox.channel import CallStopped
from autograder.sandbox.isolation import SandboxFault, available_isolation
from autograder.sandbox.limits import Limits
from autograder.sandbox.session import CellProblem, Sandbox, Session

__all__ = [
    "CallStopped",
    "CellProblem",
    "Limits",
    "Sandbox",
    "SandboxFault",
    "Session",
    "available_isolation",
]
