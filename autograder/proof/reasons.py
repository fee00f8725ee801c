"""What the checker says about points, parameters and counter-examples, in English."""

# A sentence stays on one line, so that a search finds it here and in `locale/`.
# ruff: noqa: E501

from enum import StrEnum


class Reason(StrEnum):
    """The template of a message, as in `sentences.Sentence`."""

    rule_not_allowed = "This question does not allow `{rule}`. It allows `{rules}`."
    bad_clause = "`{text}` cannot be read. Write clauses such as `k1, k2 are pd; a > 0; f is any real function; x, y in (0, 1)`."
    bad_range = "A range here may be empty, or has two bounds that cannot be compared."
    not_a_number = (
        "`{part}` is a vector, but a number is needed here. Use `dot(x, y)` or `norm(x)`."
    )
    not_a_vector = "`{part}` is a number, but `dot` needs two vectors here."
    index_inside = "The checker cannot follow an index inside `{name}(...)`."
    outside_function = "This applies a function outside its domain: `{part}` is too small{where}."
    reversed_integral = (
        "This integral runs backwards: the length of its interval, `{part}`, is negative{where}."
    )
    diverges_on_domain = (
        "`{part}` does not converge{where}. It must converge at all points of the domain."
    )
    not_declared = "`{part}` is not one of the kernels that the question gives as pd."
    not_a_feature = "`{part}` is not of the form `f(x)*f(y)`, with the same real `f` on both sides, nor a sum of such terms or a `dot` of features."
    not_a_min = "`{part}` is not of the form `min(g(x), g(y))`, with the same `g >= 0` on both sides. The minimum of two kernels need not be pd."
    negative_min = "`min` needs `{part}` to be non-negative, but it is negative{where}."
    not_a_pullback = "`{part}` is not a cited pd kernel with `g(x)` for `x` and `g(y)` for `y`. The same map must be applied to each point."
    leaves_domain = "The cited step holds on the domain only, and this map leaves it{where}."
    no_integral = "`integral` needs a cited pd family `A` and a cited identity such as `integral(A, t, 0, oo) = {part}`."
    integrand_not_cited = "The cited steps do not show that `{part}` is pd over the whole interval, or the ends of the interval depend on the points."
    only_denies = "`counterexample` only concludes that something is not pd."
    needs_counterexample = (
        "To show that something is not pd, write `by counterexample x = [...], alpha = [...]`."
    )
    counterexample_usage = "Write a counter-example as `x = [...], alpha = [...]`, with a weight for each point. Choose a given kernel, function or parameter like `k = x*y`, `f = x^2` or `a = 2`."
    too_many_points = "A counter-example may have at most {limit} points."
    out_of_range = (
        "The value `{value}` is not known to be in the range that the question gives for `{name}`."
    )
    chosen_not_pd = "The kernel chosen for `{name}` is not pd itself."
    symmetric = "The function is symmetric at these points. Add weights, as `alpha = [...]`, that make `αᵀKα` negative."
    form_not_negative = "These points and weights give `αᵀKα = {value}`, which is not negative."
    sign_unknown = "It could not be confirmed that this is a counter-example. Choose a value for each kernel, function and parameter in the claim."
    found_negative = "In fact the claim is false: `{setting}` gives the Gram matrix `K = {gram}`, and `α = {alpha}` gives `αᵀKα = {value}`."
    found_asymmetry = "In fact the claim is false: `{setting}` gives the Gram matrix `K = {gram}`, which is not symmetric."
