"""Runs student code in a confined process: plain data goes in, and plain data comes out."""

from autograder.sandbox.host.channel import CallStopped
from autograder.sandbox.host.problems import CellProblem
from autograder.sandbox.host.session import Sandbox, Session
from autograder.sandbox.isolation import SandboxFault, available_isolation, library_folders
from autograder.sandbox.limits import Limits

__all__ = [
    "CallStopped",
    "CellProblem",
    "Limits",
    "Sandbox",
    "SandboxFault",
    "Session",
    "available_isolation",
    "library_folders",
]
