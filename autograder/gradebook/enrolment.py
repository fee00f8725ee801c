"""An assignment's class: each student with their counting attempt, exceptions and lateness."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Row

from autograder.gradebook.columns import load_time
from autograder.gradebook.database import Database
from autograder.gradebook.deadlines import ON_TIME, Lateness, entry_for, lateness
from autograder.gradebook.exceptions import IN_PLACE_OF_WORK, Exceptions, Grant, Kind
from autograder.gradebook.grades import Student
from autograder.gradebook.settings import Schedule, Settings
from autograder.gradebook.shares import COUNTING
from autograder.gradebook.students import Students
from autograder.lms import RosterEntry
from autograder.lms.moodle.download import is_from_moodle

# For each student whose counting attempt has no time or number, the attempts received before it.
_BEFORE_UNTIMED = f"""
    SELECT shares.student, old.submitted_at, old.late, old.seen_at
    FROM ({COUNTING}) AS counting
    JOIN shares ON shares.assignment = ?1 AND shares.student = counting.student
    JOIN attempts AS old ON old.id = shares.attempt
    WHERE counting.submitted_at IS NULL AND counting.lms_order IS NULL
    AND old.id < counting.id AND NOT old.wrong_assignment
"""


@dataclass(frozen=True)
class Enrolled:
    """One student in one assignment. `attempt` is the one that counts."""

    student: Student
    attempt: Row | None
    grants: Mapping[Kind, Grant]
    group: list["Enrolled"]  # everyone with the same group, or nobody
    has_temporary_id: bool  # the id is a participant's number in Moodle, for this assignment only
    earlier: Sequence[Row] = ()  # where `attempt` has no time or number, those received before it

    @property
    def is_granted_a_total(self) -> bool:
        return any(kind in self.grants for kind in IN_PLACE_OF_WORK)

    @property
    def is_scored_on_work(self) -> bool:
        """Whether the total comes from a notebook, so that lateness can cost something."""
        if self.attempt is None or self.is_granted_a_total:
            return False
        return self.attempt["status"] == "readable" and not self.attempt["rivals"]

    def deadline(self, schedule: Schedule) -> datetime | None:
        if extension := self.grants.get("extension"):
            return extension.until
        return entry_for(schedule.extensions, self.student.names) or schedule.deadline

    def submitted_at(self, schedule: Schedule) -> datetime | None:
        """A time that the instructor gave for one member holds for the whole group."""
        members = (self, *self.group) if schedule.submitted else ()
        typed = entry_for(schedule.submitted, [n for each in members for n in each.student.names])
        return typed or load_time(self.attempt["submitted_at"] if self.attempt else None)

    def lateness(self, settings: Settings, schedule: Schedule) -> Lateness:
        """How late the work is, before any slip days are spent."""
        if self.attempt is None or schedule.deadline is None:
            return ON_TIME
        deadline = self.deadline(schedule) or schedule.deadline

        def of(attempt: Row, time: datetime | None, flagged: bool = False) -> Lateness:
            return lateness(
                *(deadline, schedule.late, settings.timezone),
                submitted_at=time,
                flagged=flagged or bool(attempt["late"]),
                seen_at=datetime.fromisoformat(attempt["seen_at"]),
            )

        # Work that came after late work is late too.
        follows_late = any(of(e, load_time(e["submitted_at"])) != ON_TIME for e in self.earlier)
        return of(self.attempt, self.submitted_at(schedule), follows_late)


def enrolment(
    database: Database, students: Students, exceptions: Exceptions, assignment: str
) -> list[Enrolled]:
    """Everyone who is on the roster, or has work or an exception, by id."""
    roster = {entry.id: entry for entry in students.entries(assignment)}
    attempts = {row["student"]: row for row in database.run(COUNTING, assignment)}
    earlier = defaultdict(list)
    for row in database.run(_BEFORE_UNTIMED, assignment):
        earlier[row["student"]].append(row)
    grants = exceptions.of(assignment)
    senders = {
        student: sender
        for student, *sender, _ in database.run(
            """SELECT student, name, email, lms_id, source, max(rank)
               FROM senders JOIN attempts ON sender = senders.id
               WHERE assignment = ? GROUP BY student""",
            assignment,
        )
    }
    # Those whose id is a Moodle participant's number. If one on the roster is, they all are.
    numbered = {
        key for key, (*_, lms_id, path) in senders.items() if key == lms_id and is_from_moodle(path)
    }
    if not numbered.isdisjoint(roster):
        numbered |= {*roster}
    teams = {key: roster[key].group if key in roster else "" for key in {*roster, *grants}}
    teams |= {key: row["sharers"] for key, row in attempts.items()}
    ids, groups = defaultdict(list), defaultdict[str, list[Enrolled]](list)
    for key, team in sorted(teams.items()):
        ids[team].append(key)
    everyone = []
    for key, team in sorted(teams.items()):
        entry = roster.get(key) or RosterEntry(key)
        name, email, lms_id, _ = senders.get(key, ("",) * 4)
        student = Student(
            *(key, entry.name or name, entry.email or email, entry.aliases, lms_id),
            unlisted=bool(roster) and key not in roster,
            group=team,
            members=tuple(ids[team]) if team else (),
        )
        attempt, granted = attempts.get(key), grants.get(key, {})
        everyone.append(
            Enrolled(student, attempt, granted, groups[team], key in numbered, earlier[key])
        )
        if team:
            groups[team].append(everyone[-1])
    return everyone
