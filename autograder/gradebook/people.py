"""Which students of different assignments are one person.

They are joined by e-mail address, then by id, then by any other id. Moodle's participant numbers
differ between assignments and never join. A name joins only where one side has nothing else.
A key that two students of an assignment have, or two people, joins nobody.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from autograder.gradebook.enrolment import Enrolled
from autograder.lms.moodle.feedback_files import participant_alias
from autograder.lms.tables import words

Person = dict[str, Enrolled]  # by assignment


def _emails(each: Enrolled) -> set[str]:
    return {name.casefold() for name in each.student.names if "@" in name}


def _own_id(each: Enrolled) -> set[str]:
    return set() if each.has_temporary_id else {each.student.id.casefold()}


def _all_ids(each: Enrolled) -> set[str]:
    student = each.student
    others = {*student.aliases, student.email.partition("@")[0]} - {participant_alias(student.id)}
    return _own_id(each) | {name.casefold() for name in others if name}


def _name(each: Enrolled) -> set[str]:
    return {" ".join(sorted(words(each.student.name)))} - {""}


def join(classes: Mapping[str, Sequence[Enrolled]]) -> list[Person]:
    people: list[Person] = []
    for assignment, everyone in classes.items():
        left = list(everyone)
        for keys in (_emails, _own_id, _all_ids, _name):
            for each, person in _pairs(left, [p for p in people if assignment not in p], keys):
                if _may_be(each, person, by_name=keys is _name):
                    person[assignment] = each
            joined = {person[assignment].student.id for person in people if assignment in person}
            left = [each for each in left if each.student.id not in joined]
        people += [{assignment: each} for each in left]
    return people


def _pairs(
    students: Sequence[Enrolled], people: Sequence[Person], keys: Callable[[Enrolled], set[str]]
) -> Iterable[tuple[Enrolled, Person]]:
    """Each student and person who share a key with each other and with nobody else."""
    holders, claims = defaultdict(set), defaultdict(list)
    for number, person in enumerate(people if students else ()):
        for key in _keys_of(person, keys):
            holders[key].add(number)
    for each in students:
        found = {number for key in keys(each) for number in holders[key]}
        for number in found:
            claims[number].append(each if len(found) == 1 else None)  # None blocks the pairing
    return [(s[0], people[number]) for number, s in claims.items() if len(s) == 1 and s[0]]


def _may_be(each: Enrolled, person: Person, *, by_name: bool) -> bool:
    """Whether nothing contradicts that a student who shares a key with a person is that person."""
    if by_name:
        return not (_all_ids(each) and _keys_of(person, _all_ids))
    # Different addresses suggest a mistyped id, unless the name is the same.
    ours, theirs = _emails(each), _keys_of(person, _emails)
    return bool(not (ours and theirs) or ours & theirs or _name(each) & _keys_of(person, _name))


def _keys_of(person: Person, keys: Callable[[Enrolled], set[str]]) -> set[str]:
    return {key for each in person.values() for key in keys(each)}
