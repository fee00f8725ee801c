"""Each person's budget of slip days, spent on late work in the order of the deadlines."""

from collections.abc import Iterable
from dataclasses import replace

from autograder.gradebook.deadlines import Lateness
from autograder.gradebook.people import Person
from autograder.gradebook.settings import Settings


def spend(settings: Settings, people: Iterable[Person]) -> dict[tuple[str, str], Lateness]:
    """By assignment and student, the lateness of the work that slip days bear on."""
    in_order = settings.in_order(settings.assignments)
    found = {}
    for person in people:
        left, is_sure = settings.slip_days, True
        for name in in_order:
            each, schedule = person.get(name), settings.assignments[name]
            if not (left and schedule.late and each and each.is_scored_on_work):
                continue
            late = each.lateness(settings, schedule)
            # After work that is late by an unknown time, nobody knows how many days are left.
            is_sure = is_sure and not late.unknown
            if late.days:
                late = replace(late.with_slip_days(left, schedule.late), unknown=not is_sure)
                found[name, each.student.id] = late
                left -= late.slip_days
    return found
