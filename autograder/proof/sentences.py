"""What the proof checker says, in English. Backticks mark code; there is no other markup."""

# A sentence stays on one line, so that a search finds it here and in `locale/`.
# ruff: noqa: E501

from enum import StrEnum


class Sentence(StrEnum):
    """The template of a message. Its name is the message's `key`, which programs rely on."""

    # The verdict on a whole proof
    proved = "Proved: `{goal}` follows from valid steps."
    proved_with_strays = "Proved: `{goal}` follows from valid steps. It does not rest on the lines that are not valid, so they cost nothing."
    invalid_step = "Step {label} is the first invalid step. {reason}"
    unconfirmed = (
        "Step {label} was neither confirmed nor refuted, so a TA will read this proof. {reason}"
    )
    goal_not_reached = "No step is invalid, but no line states the goal `{goal}`."
    empty = (
        "There is no proof yet. Write one step a line, starting with `1. k is pd by hypothesis`."
    )
    not_text = "The proof must be a string: put its lines between triple quotes."

    # Pieces of sentences
    both = "{first} {second}"
    at = " at `{point}`"
    everywhere = ""

    # Limits
    too_long = "A proof may have at most {limit} characters."
    too_many_steps = "A proof may have at most {limit} steps."
    step_too_long = "A step may have at most {limit} characters. Split it into several."
    too_deep = "This expression is nested more than {limit} levels deep. Write it more simply."
    number_too_large = "A number here is too large: the limit is {limit} digits."
    argument_too_large = "A number here is too large: exponents, bounds and the arguments of factorials and `exp` may be at most {limit}."
    expansion_too_large = (
        "This is too large to multiply out: the limits are degree {degree} and {terms} terms."
    )
    too_many_terms = "These nested sums have more than {limit} terms."
    out_of_time = "This step takes more work than the checker allows. Try smaller steps."

    # Reading a line
    no_label = "Start each step with its number, as in `1. k is pd by hypothesis`, and each comment with `#`."
    no_rule = "Name the rule after the claim, as in `by scaling from 1`."
    bad_citations = "After `from`, list only the numbers of steps, as in `from 2, 3`, not `{text}`."
    bad_for = "A step may have one `for`, at its start, written like `for m >= 0:`."
    bad_claim = "A step makes one claim, of the form `E is pd`, `E = F` or `E >= F`."
    unbalanced = "The brackets in `{text}` do not pair up."
    unreadable = "The expression `{text}` cannot be read: look at `{rest}`."
    two_readings = "`{text}` can be read in two ways. Add brackets and `*` to say which you mean, as in `k/(2*N)` or `(2*m)!`."
    usage = "Write this function as `{usage}`."
    stray_infinity = "`oo` may only be the upper bound of a sum. For a limit, write `limit(E, N)`."
    unbound = "`{name}` is neither a known function nor a variable bound by `for`, `sum` or `limit`. A claim about every index starts like `for m >= 0:`. Variables are case-sensitive, and two of them need `*` in between."
    cannot_bind = (
        "`{name}` already has a meaning here, so it cannot be an index. Choose another letter."
    )

    # Being defined
    division_by_zero = "This divides by `{part}`, which is zero{where}."
    root_of_negative = "This takes the square root of `{part}`, which is negative{where}."
    log_of_nonpositive = "This takes the logarithm of `{part}`, which is not positive{where}."
    not_an_integer = "`{part}` must be an integer here, but it is not{where}."
    factorial_of_negative = "This needs the factorial of `{part}`, which is negative{where}."
    zero_to_negative = (
        "`{base}` to the power `{exponent}` is zero to a negative power{where}, which has no value."
    )
    negative_to_fraction = "`{base}` to the power `{exponent}` is a fractional power of a negative number{where}, which is not real."
    reversed_sum = "This sum runs backwards: its number of terms, `{part}`, is negative{where}."
    diverges = "`{part}` does not converge{where}. A kernel can take any real value, so it must converge for every k."
    maybe_undefined = (
        "Because of `{part}`, it could not be confirmed that this is defined everywhere."
    )
    maybe_divergent = "It could not be confirmed that `{part}` converges everywhere."

    # Citations
    not_above = (
        "There is no step {label} above this one. A step may only cite steps higher on the page."
    )
    rests_on = "This follows, but it rests on step {label}, which is not established."
    rests_on_unread = "This cannot be checked until step {label} is put right."

    # Rules
    unknown_rule = "`{rule}` is not a rule. The rules are `{rules}`."
    needs_calculation = "`{rule}` only concludes that something is pd. An identity or inequality is `by calculation`."
    calculation_gives_no_pd = (
        "`{rule}` confirms identities and inequalities. It cannot conclude that something is pd."
    )
    false = "This is false{where}: the left side is {left} and the right side is {right}."
    not_confirmed = (
        "No counterexample was found, but the step could not be confirmed. Try smaller steps."
    )
    not_hypothesis = "The only hypothesis is `k is pd`. Everything else must be derived from it."
    not_constant = (
        "`{part}` is not a constant: a constant must be free of the kernels and the points."
    )
    negative_factor = "This needs the constant `{part}` to be non-negative, but it is negative{where}. Negative multiples and differences of pd kernels need not be pd."
    index_out_of_range = "The cited step covers indices from {low} on, but it is needed for the index `{index}`, which is smaller{where}."
    not_a_multiple = "`{part}` is not a constant times a kernel that a cited step shows to be pd. The constant must be non-negative, and free of the kernels and the points."
    term_not_cited = "No cited step shows that the term `{part}` is pd."
    terms_not_cited = (
        "The cited steps do not show that the term `{part}` is pd for every index of the sum."
    )
    infinite_sum = "`sum` covers finite sums only. An infinite sum is `by series`."
    bad_exponent = "This raises a pd kernel to the power `{part}`, which is not a non-negative integer{where}. Only such powers are sure to stay pd."
    not_a_power = "`{part}` is not a power of a kernel that a cited step shows to be pd. Cite a step which shows that the base is pd. The exponent must be a non-negative integer, so it cannot hold k."
    not_a_product = "`{part}` is not a product of kernels that the cited steps show to be pd. Cite a step for each factor."
    no_identity = "`rewrite` needs a cited identity with `{part}` as one whole side."
    not_cited = "The identity leads to `{part}`, but no cited step shows that this is pd."
    no_limit = "`limit` needs a cited pd family `A` and a cited identity `limit(A, N) = {part}`."
    no_series = "`series` needs cited pd terms `A` and a cited identity such as `sum(A, m, 0, oo) = {part}`."
    family_not_cited = (
        "This takes the limit of `{part}`, but no cited step shows that this family is pd."
    )
    counterexample = "In fact the claim is false{where}: for the Gram matrix `K = {gram}` and `α = {alpha}`, the quadratic form of the claimed kernel is {value}."

    # The attempt through exp(t) >= 1 + t
    true_bound = "The inequality in step {label} is true, but the inference from it is not valid."
    any_bound = (
        "Even if the inequality in step {label} held, the inference from it would not be valid."
    )
    entrywise = "{bound} A bound on each entry does not carry over to `Σ αᵢαⱼ Aᵢⱼ`, because `αᵢαⱼ` can be negative. `A = [[1, 2], [2, 1]]` is at least the identity matrix in every entry, yet `α = (1, -1)` gives `αᵀAα = -2`. Show that the difference is pd, not merely non-negative."
