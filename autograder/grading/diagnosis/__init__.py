"""Names the mistake behind a wrong answer, and finds an example of it."""
