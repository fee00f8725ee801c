"""An autograder for notebook assignments. Only `api` and `authoring` are public."""
