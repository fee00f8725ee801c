"""Reference solutions and model answers: the only copy."""
