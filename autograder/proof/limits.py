"""The stated limits."""

MAX_CHARACTERS = 50_000
MAX_STEPS = 100
MAX_STEP_LENGTH = 500
MAX_SENTENCE_FORMULAS = 25
MAX_FORMULAS = 400  # of a proof that is not wholly in the strict language
MAX_NESTING = 20
MAX_DIGITS = 3000
MAX_ARGUMENT = 1000  # of an exponent, a factorial or `exp`; also of the bounds of a range
MAX_EXPANDED_DEGREE = 64
MAX_TERMS = 2000  # of an expansion, or of nested sums

MAX_POINTS = 12  # of a counter-example

STEP_WORK = 800_000  # in the units of `budget.spend`
PROOF_WORK = 5_000_000

CACHE_SIZE = 4096
