"""Recognisers, for mistakes that have no one set of outputs.

Each takes all the calls of an answer that failed at least one, and says whether they show its
mistake. None relies on the size or the position of a case.
"""
