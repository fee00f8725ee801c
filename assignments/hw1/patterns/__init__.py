"""Recognisers, for mistakes that have no one set of outputs.

Each takes all the calls of an answer that failed at least one, and is true only where they show
what its mistake's first paragraph says. None relies on the size or the position of a case.
"""
