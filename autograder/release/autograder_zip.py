"""The autograder zip: what goes into it, and grading one upload from its unpacked files."""

import json
import os
from dataclasses import replace
from pathlib import Path

from autograder.authoring.assignment import Assignment
from autograder.authoring.handouts import FILES
from autograder.authoring.loading import load_assignment
from autograder.errors import UserError
from autograder.feedback.as_text import catalogue_for
from autograder.gradebook import Course, StudentGrade
from autograder.gradebook.folder import SECRET, SETTINGS
from autograder.gradebook.single import grade_attempt
from autograder.gradebook.staff_files import other_assignments
from autograder.lms.submissions import read_upload
from autograder.release import versions
from autograder.release.template import read_files
from autograder.release.wheel import grader_wheel
from autograder.sandbox import available_isolation
from autograder.text import Catalogue

_SCRIPTS = Path(__file__).with_name("gradescope_scripts")
_MANIFEST = "kernelgrade.json"
_OTTER_CONFIG = {
    "plugins": ["autograder.release.otter_plugin.KernelgradePlugin"],
    # With both of these, Otter writes one entry for each question and no summary entry.
    "show_hidden": True,
    "force_public_test_summary": False,
}


def autograder_files(assignment: Assignment, course: Course, lang: str) -> dict[str, bytes | Path]:
    wheel_name, wheel = grader_wheel()
    pins = versions.pins(sorted({*versions.dependencies(), *versions.FOR_NOTEBOOKS}))
    manifest = {
        "assignment": assignment.name,
        "lang": lang,
        "others": other_assignments(assignment),
    }
    return {
        **read_files(_SCRIPTS),
        **assignment.bundle.files,
        **{
            f"assignments/{assignment.name}/{FILES}/{n}": it
            for n, it in assignment.handouts.items()
        },
        "requirements.txt": "\n".join(
            [*versions.pins(assignment.bundle.requirements), ""]
        ).encode(),
        **{f"course/{name}": (course.folder / name).read_bytes() for name in (SECRET, SETTINGS)},
        wheel_name: wheel,
        "constraints.txt": "\n".join([*pins, ""]).encode(),
        "python-version": versions.PYTHON.encode(),
        _MANIFEST: json.dumps(manifest).encode(),
        "otter_config.json": json.dumps(_OTTER_CONFIG).encode(),
        "tests/.keep": b"",  # Otter fails without a tests folder
    }


def grade_upload(
    source: Path, upload: Path, student: str, memory_mb: int | None = None
) -> tuple[StudentGrade, Catalogue]:
    """Grade `upload` with the zip unpacked at `source`. Also returns the zip's translations.

    `memory_mb` is the most that this machine can give student code, whatever the course allows.
    """
    if available_isolation() == "none" and os.environ.get("KERNELGRADE_ISOLATION") != "none":
        raise UserError(
            "This machine cannot sandbox student code. Use Linux with Landlock or as root, "
            "or set KERNELGRADE_ISOLATION=none to run it unconfined."
        )
    source.chmod(0o700)  # without Landlock, this is what keeps the submission's user out
    manifest = json.loads((source / _MANIFEST).read_bytes())
    assignment = load_assignment(source / "assignments" / manifest["assignment"])
    attempt = read_upload(
        upload, assignment.question_ids, student, manifest["others"], given=assignment.given
    )
    with Course.open(source / "course") as course:
        seed, limits = course.seed(student, attempt.digest), course.settings.limits
    limits = replace(limits, memory_mb=min(limits.memory_mb, memory_mb or limits.memory_mb))
    grade = grade_attempt(assignment, attempt, seed, limits, [source], allow_unsandboxed=True)
    return grade, catalogue_for(assignment.outline(), manifest["lang"])
