"""Pairs of submissions that are alike, for a person to look at. Nothing here changes a grade."""
