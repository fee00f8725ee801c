"""The stated limits."""

MAX_CHARACTERS = 50_000
MAX_STEPS = 100
MAX_STEP_LENGTH = 500
MAX_NESTING = 20
MAX_DIGITS = 3000
MAX_ARGUMENT = 1000  # of an exponent, a factorial or `exp`; also of the bounds of a range
MAX_EXPANDED_DEGREE = 64
MAX_TERMS = 2000  # of an expansion, or of nested sums

STEP_CALLS = 2_000_000
FREE_CALLS = 400_000  # a check with fewer does not count towards the proof's
PROOF_CALLS = 6_000_000
# Only for work whose calls are unusually slow: the counts run out long before these do.
STEP_SECONDS = 10.0
PROOF_SECONDS = 20.0

CACHE_SIZE = 4096
