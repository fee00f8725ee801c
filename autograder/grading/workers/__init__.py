"""Grading many notebooks at once, in local processes or on a Dask cluster."""
