"""What the host (the grader) and the guest (a student's process) both know: messages and values."""
