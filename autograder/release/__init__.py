"""The student's bundle, and the autograder for Otter and Gradescope."""
