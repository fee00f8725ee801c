"""Comparing the submissions in a course folder."""

from autograder.authoring.assignment import Assignment
from autograder.gradebook import Course
from autograder.similarity.pairs import Similarities


def compare(course: Course, assignment: Assignment) -> Similarities:
    template = {cell.source for edition in assignment.given.values() for cell in edition}
    outline = course.assignments.outline(assignment.name)
    return Similarities(outline, course.gradebook.grades(assignment.name), sorted(template))
