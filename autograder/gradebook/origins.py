"""Which folder an assignment's name means in a course.

A path always means that folder. A bare name means what the course last graded under it, wherever
the command is run from. The gradebook records a folder's path, or a shipped assignment's name.
"""

from pathlib import Path

from autograder.authoring.loading import find_assignment
from autograder.authoring.shipped import ENTRY_FILE, shipped_folders
from autograder.errors import UserError
from autograder.gradebook.folder import GRADEBOOK, Course


def origin_of(folder: Path) -> str:
    """The path, but only the name of a shipped assignment, which moves with each install."""
    return folder.name if folder == shipped_folders().get(folder.name) else str(folder)


def assignment_name(given: str) -> str:
    path = Path(given)
    return path.resolve().name if (path / ENTRY_FILE).is_file() else path.name


def assignment_folder(given: str, course: Path) -> tuple[Path, str]:
    """The folder, and a notice for the instructor if another one could have been meant."""
    name = assignment_name(given)
    graded = _last_graded(name, course)
    if given != name or graded is None:
        folder = find_assignment(given)
        if graded not in (None, folder):
            return folder, f"Using {folder}. This course last graded {name} with {graded}."
        if given == name and folder != shipped_folders().get(name, folder):
            return folder, f"Using the folder {folder}, and not the shipped {name}."
        return folder, ""
    if not (graded / ENTRY_FILE).is_file():
        folder = _after_a_move(name, graded)
        return folder, f"Using {folder}, as {graded} is no longer there."
    if Path(name, ENTRY_FILE).is_file() and Path(name).resolve() != graded:
        return graded, (
            f"Using {graded}, as this course did before. For the folder here, give ./{name}."
        )
    return graded, ""


def _after_a_move(name: str, graded: Path) -> Path:
    """Where a folder that is gone now is: here, or among the shipped ones of a new install."""
    candidates = [Path(name).resolve()] if Path(name, ENTRY_FILE).is_file() else []
    if graded.parent.name == "assignments" and name in shipped_folders():
        candidates.append(shipped_folders()[name])
    if len(candidates) != 1:
        raise UserError(
            f"This course graded {name} with {graded}, which is no longer there. Give the folder "
            f"to use as a path: {' or '.join(map(str, candidates)) or f'./{name}, for example'}."
        )
    return candidates[0]


def _last_graded(name: str, folder: Path) -> Path | None:
    if not (folder / GRADEBOOK).exists():
        return None
    with Course.open(folder, create=False) as course:
        if name not in course.assignments.names():
            return None
        origin = Path(course.assignments.origin(name))
    return shipped_folders().get(name, origin) if _is_shipped(origin) else origin


def _is_shipped(origin: Path) -> bool:
    """Older gradebooks hold the path even of a shipped assignment, in a wheel or a checkout."""
    if not origin.is_absolute():
        return True
    root = origin.parent.parent
    is_ours = root.name == "shipped" or (root / "autograder").is_dir()
    return origin.parent.name == "assignments" and is_ours
