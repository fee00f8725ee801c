"""Comparing the submissions in a course folder."""

from autograder.authoring.assignment import Assignment
from autograder.gradebook import Course
from autograder.similarity.pairs import Similarities, Tracker, untracked


def compare(course: Course, assignment: Assignment, track: Tracker = untracked) -> Similarities:
    template = {cell.source for edition in assignment.given.values() for cell in edition}
    outline = course.assignments.outline(assignment.name)
    size = len(course.gradebook.students(assignment.name))
    grades = track(course.gradebook.grades(assignment.name), "Reading", size)
    return Similarities(outline, grades, sorted(template), track)
