"""An autograder for notebook assignments. The public API is `autograder.authoring`."""
