"""What the checker says about how it read a proof, in English."""

# A sentence stays on one line, so that a search finds it here and in `locale/`.
# ruff: noqa: E501

from enum import StrEnum


class Wording(StrEnum):
    """The template of a message, as in `sentences.Sentence`."""

    # How a step was understood
    reads = "{claim}"
    reads_step = "step {label}"
    reads_pd = "{kernel} is pd"
    reads_not_pd = "{kernel} is not pd"
    reads_for = "{claim} for {range}"
    reads_by = "{claim}, by `{rule}`"
    reads_from = "{claim} from {premises}"

    # What could not be read
    unknown_words = "`{words}` was not understood. Write a step as `CLAIM by RULE`, with a claim such as `k^2 is pd`, and put any other remark after `#` on a line of its own."
    misspelt = "The word `{word}` was not understood. Did you mean `{nearest}`?"
    no_claim = "`{text}` makes no claim. Write `{text} is pd`, or an identity with `=`."
    bad_formula = "The formula `{text}` could not be read from `{rest}` on. Write formulas like `(1 + k)^2/3`, `sum(k/2^n, n, 0, oo)` or `limit(k + 1/n, n)`."
    unknown_names = "`{names}` could not be given a meaning. A claim may have one index, as in `for n >= 0: k^n is pd`. Define any other name first, as in `let S_n = 1 + k/n`."
    unclear_dots = "The pattern behind the dots is not clear. Write the general term, as in `sum(k/2^n, n, 0, oo)`."
    unclear_subject = "It is not clear which kernel is meant. Write its formula, as in `k^2 is pd`."
    unread_above = "The reason for this step may be in text above that was not understood. Name its rule here, as in `by product`."
    may_be_misread = (
        "This may have been misread, so write its formulas out in full. As it was read: {reason}"
    )
    feature_space = "The checker cannot follow an argument in the feature space of `k`. To have it checked, build the goal from `k` by sums, products and limits."
    not_a_constant = "`{text}` depends on the points, so it is no constant. To multiply two kernels, write `by product`."
    only_symmetric = "Being symmetric is not enough to be pd. Name the rule that gives this step."
    too_many_formulas = (
        "The checker reads at most {each} formulas in a sentence, and {all} in a proof."
    )
    no_next_index = "This supposes a claim for `{index}`, but no line concludes the same claim for `{index} + 1`. Add that step."
    not_linear = "This use of the quadratic form could not be followed. Write `k^2 is pd` for `Σ c_i c_j k(x_i, x_j)^2 >= 0`, and argue about the kernels."
    matrix_power = "This could be a function of the matrix, and the kernel's is taken entry by entry. Say `entrywise` if you mean that, or write `k` for `K`."

    # What was read, and does not follow
    rests_on_claim = "This follows, but it rests on a claim that is not established: {claim}."
    a_bound = "It does not follow from the inequality {claim}."
    gap = "This does not follow from the lines above in one small step. Add the steps between, one rule each: `{rules}`."
    bare_goal = "This only states the goal. Name the rule that gives it: `{rules}`."
    not_a_rule = "Being positive, increasing or close to a pd kernel does not make a kernel pd, nor does a difference, a root, an inverse or a composition. Build it by sums, products and limits of kernels that are pd."
    not_a_weight = "The size or sign of its values does not make a kernel pd. Build it from kernels that are pd, and write `is pd` for each."

    # The verdict on a whole proof
    wrong_line = "The line `{line}` is the first that is not valid. {reason}"
    has_bound = "This proof has an inequality between kernels, which no rule uses, so a TA will read it. To have it checked now, argue without that line."
    for_a_ta = "The checker could not settle this proof, so a TA will read it. To have it checked now, start with the line `{line}`. {reason}"
    goal_not_stated = "No line states the goal `{goal}`, so a TA will read this proof. To have it checked now, end with that claim."
