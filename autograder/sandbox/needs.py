"""What an assignment needs of every guest, whatever the student's notebook imports."""

import re

from autograder.authoring.assignment import Assignment
from autograder.authoring.requirements import modules_of
from autograder.sandbox.preload import modules_for
from autograder.sandbox.protocol.messages import Needs


def needs_of(assignment: Assignment) -> Needs:
    files = assignment.bundle.files
    code = "\n".join(files[name].decode(errors="replace") for name in files if name.endswith(".py"))
    listed = [module for name in assignment.bundle.requirements for module in modules_of(name)]
    forbidden = [name for it in assignment.questions for name in getattr(it, "forbid", ())]
    slow = [name for name in modules_for([code]) if name.startswith(("pandas", "sklearn"))]
    sparse = ["scipy.sparse"] if re.search(r"scipy\.sparse|scipy import .*sparse", code) else []
    modules = (*listed, *slow, *sparse, *forbidden)
    return Needs(modules, bool(sparse) or "pandas" in modules, bool(forbidden))
