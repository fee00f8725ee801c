"""Checks an assignment: that the draw never decides a grade, and how strong its cases are."""
