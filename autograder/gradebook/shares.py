"""Which attempts each student has a share in, and which of them counts.

A student who works alone has their own attempts. A group's members have all of the group's, and
the same one counts for each, so the work has one result and one set of marks. The table `shares`
is derived from the roster and the attempts, and is written again when either changes.
"""

from collections import defaultdict
from collections.abc import Sequence
from sqlite3 import Row

from autograder.gradebook.database import Database

# The counting attempt of each student of assignment ?1, and who sent it.
COUNTING = """
    SELECT attempts.*, shares.student, shares.team AS sharers, rivals, senders.student AS uploader
    FROM shares JOIN attempts ON attempt = attempts.id JOIN senders ON sender = senders.id
    WHERE shares.assignment = ?1 AND counts
"""
# The groups in which some member's own work differs from what counts, each with the uploader.
PASSED_OVER = f"""
    SELECT DISTINCT sharers, uploader FROM ({COUNTING}) AS counting
    WHERE sharers != '' AND rivals = '' AND NOT chosen AND (
        SELECT max(digest = counting.digest) = 0 FROM senders JOIN attempts ON sender = senders.id
        WHERE assignment = ?1 AND student = counting.student
    ) ORDER BY sharers
"""
# Attempt ?3, and the copies of it that student ?2 and their present partners have, oldest first.
COPIES = f"""
    SELECT copy.id FROM attempts AS one, attempts AS copy JOIN senders ON copy.sender = senders.id
    WHERE one.id = ?3 AND assignment = ?1 AND (copy.id = ?3 OR (
        one.team != '' AND (copy.team, copy.digest) = (one.team, one.digest)
        AND copy.submitted_at IS one.submitted_at AND student IN (
            SELECT student FROM ({COUNTING}) WHERE student = ?2 OR sharers IN
                (SELECT team FROM shares WHERE assignment = ?1 AND student = ?2 AND team != '')
        )
    )) ORDER BY copy.id
"""


def share_out(database: Database, assignment: str) -> None:
    """Write the assignment's shares. Call it in a transaction."""
    roster = database.run("SELECT id, team FROM roster WHERE assignment = ?", assignment)
    attempts = database.run(
        """SELECT attempts.*, student FROM senders JOIN attempts ON sender = senders.id
           WHERE assignment = ? ORDER BY rank, attempts.id""",
        assignment,
    )
    # The roster says who is in a group. Where it does not, a student's last attempt may.
    teams = {row["student"]: row["team"] for row in attempts}
    teams |= {student: team for student, team in roster if team}
    listed = {team for _, team in roster if team}
    # An attempt's owner is a group, as (team, ""), or a student who works alone, as ("", student).
    owners = {student: (team, "" if team else student) for student, team in teams.items()}
    owned, made_by = defaultdict(list), defaultdict(set)
    for row in attempts:
        # What the LMS gave to a group stays with it when the member moves to another.
        owned[(row["team"], "") if row["team"] in listed else owners[row["student"]]].append(row)
        if row["team"]:
            made_by[row["team"]].add(row["id"])
    database.run("DELETE FROM shares WHERE assignment = ?", assignment)
    for student, owner in owners.items():
        if rows := owned.get(owner):
            counting, rivals = _settle(rows) if owner[0] else (rows[-1], "")
            # The marks may be on the copy of a partner who has since left.
            for attempt in {each for row in rows for each in (row["id"], *made_by[row["team"]])}:
                database.run(
                    "INSERT INTO shares VALUES (?, ?, ?, ?, ?, ?)",
                    *(assignment, student, attempt, attempt == counting["id"], owner[0], rivals),
                )


def _settle(attempts: Sequence[Row]) -> tuple[Row, str]:
    """Which of a group's attempts counts and, if no rule decides, whose work is in question."""
    if attempts[-1]["chosen"]:
        return attempts[-1], ""
    last = list({row["team"] or row["student"]: row for row in attempts}.values())
    last = [row for row in last if not row["wrong_assignment"]] or last
    clock = next((c for c in ("submitted_at", "lms_order") if all(row[c] for row in last)), None)
    if clock:
        newest = max(row[clock] for row in last)
        best = [row for row in last if row[clock] == newest]
    else:
        best = [row for row in last if row["status"] == "readable"] or last[:1]
    # Of equal notebooks the first counts, so a partner's copy is neither late nor graded again.
    key = clock or "id"
    copies = [row for row in attempts if row["digest"] == best[0]["digest"] and row[key]]
    first = min(copies, key=lambda row: (row[key], row["id"]))
    is_clear = all(row["digest"] == first["digest"] for row in best)
    return first, "" if is_clear else ", ".join(sorted(row["student"] for row in best))
