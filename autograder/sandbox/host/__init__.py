"""The grader's side: it starts guests, enforces their limits and never trusts their replies."""
