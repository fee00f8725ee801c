"""Reading a notebook, and what can be told about it without running it."""
