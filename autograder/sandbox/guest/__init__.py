"""What runs in the fork server and in the students' processes, never in the grader."""
