"""`kernelgrade similar`."""

import json
from dataclasses import asdict
from pathlib import Path

from autograder.cli.assignments import load_for_course
from autograder.cli.terminal import command_line, say, table, track, warn
from autograder.gradebook import Course, listing
from autograder.similarity.course import compare

_ROWS_SHOWN = 50


def run_similar(assignment: str, folder: Path, form: str) -> None:
    with Course.open(folder, create=False) as course:
        loaded = load_for_course(assignment, folder)
        found = compare(course, loaded, track)
        grades = course.gradebook.grades(loaded.name, feedback=False)
        left_out = [g.student.id for g in grades if not g.questions and g.status != "missing"]
    if left_out:
        warn(f"Not compared, as their work is unreadable or not graded: {listing(left_out)}.")
    pairs, works = found.pairs(), found.works
    if form == "json":
        records = (
            {
                "students": [works[a].name, works[b].name],
                "members": [[student.id for student in works[i].students] for i in (a, b)],
                "strength": round(float(found.strength[a, b]), 1),
                "evidence": [asdict(each) for each in found.evidence(a, b)],
            }
            for a, b in pairs
        )
        print("[" + ",\n".join(map(json.dumps, records)) + "]")
        return
    say(f"{len(pairs)} pair(s) stand out among {len(works) - 1} submission(s).")
    if pairs:
        rows = (
            (
                *(works[a].name, works[b].name, f"{found.strength[a, b]:.0f}"),
                ", ".join(f"{each.question} ({each.kind})" for each in found.evidence(a, b)),
            )
            for a, b in pairs[:_ROWS_SHOWN]
        )
        table(("Student", "And", "Strength", "Alike in"), rows, numbers=range(2, 3))
        if len(pairs) > _ROWS_SHOWN:
            say(f"These are the first {_ROWS_SHOWN}. --format json gives all.")
        review = command_line("review", "--course", folder)
        say(f"Work can be alike without being copied. See each pair side by side: {review}")
