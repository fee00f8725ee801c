"""Each way of writing a proof is accepted, and the same proof with one slip in it is not."""

import pytest

from autograder.proof import check

POWERS = "k^n is pd (Schur)\n"
TERMS = "k^n/n! is pd (product, scaling)\n"
TAYLOR = "exp(k) = Σ k^n/n!\n"
END = "so exp(k) is pd (series)"
DRAFTS = {
    "a double sum": (
        "Fix x_1, ..., x_m and c in R^m.\n" + POWERS + r"\sum_{i,j} c_ic_j e^{k(x_i,x_j)}"
        r" = \sum_n \frac{1}{n!} \sum_{i,j} c_ic_j k(x_i,x_j)^n \geq 0"
        "\nSymmetry is clear, so exp(k) is pd.",
        "and c in R^m→and positive c in R^m",
    ),
    "a form is linear and no more": (
        "Σ_ij a_i a_j k(x_i,x_j)^n >= 0\n" + TAYLOR + END,
        "^n >=→^n = (Σ_ij a_i a_j k(x_i,x_j))^n >=",
    ),
    "a Gram matrix": (
        "Let K be the Gram matrix of k.\nThe entrywise power K^n is PSD.\n"
        "E = exp(K) = Σ K^n/n!\nFor any vector v, v^T E v = Σ_n v^T K^n v / n! ≥ 0",
        "entrywise →",
    ),
    "a recursion that adds": (
        "S_0 = 1, S_{n+1} = S_n + k^(n+1)/(n+1)!\n" + TERMS + "by induction all S_n are pd\n"
        "S_n -> exp(k), so exp(k) is pd",
        "S_0 = 1→S_0 = 2",
    ),
    "a recursion that multiplies": (
        "t_0 = 1 and t_n = t_{n-1} * k / n\nt_n is pd by induction\n"
        "exp(k) = t_0 + t_1 + t_2 + ...\n" + END,
        "k / n→k / (n + 1)",
    ),
    "an induction": (
        "k^0 is pd. If k^n is pd then k^(n+1) is pd (product).\nSo k^n is pd.\n" + TAYLOR + END,
        "n+1→n+2",
    ),
    "a name after its use": (
        "exp(k) = 1 + R, where R = sum_{n>=1} k^n/n!\n" + TERMS + "R is pd (series)\n"
        "so exp(k) is pd (sum)",
        "n>=1→n>=2",
    ),
    "Python": (
        "term(n) = k**n / math.factorial(n) is pd  # product, scaling\n"
        "partial(N) = sum(term(n) for n in range(N+1)) is pd  # sum\n"
        "partial(N) -> np.exp(k)\nso exp(k) is pd  # limit",
        "range(N+1)→range(1, N+1)",
    ),
    "a set of kernels": (
        "Let C be the set of pd kernels.\nk^n ∈ C\nΣ_{n≤N} k^n/n! ∈ C\n"
        "exp(k) = lim_N Σ_{n≤N} k^n/n! ∈ C",
        "pd kernels→symmetric functions",
    ),
    "working backwards": (
        TAYLOR + "so by the series rule it is enough to show each k^n/n! is pd\n"
        "k^n/n! is a positive multiple of a power of k, so it is pd",
        "\nk^n/n! is a positive multiple of a power of k, so it is pd→",
    ),
    "even and odd terms": (
        POWERS + "cosh k = 1 + k²/2! + k⁴/4! + … is pd (series)\n"
        "sinh k = k + k³/3! + k⁵/5! + … is pd for the same reason\n"
        "exp(k) = cosh k + sinh k is pd (sum)",
        "cosh k + sinh k→cosh k - sinh k",
    ),
    "the first index apart": (
        "1. k is pd by hypothesis\n2. k^0 is pd by constant\n"
        "3. for i >= 1: k^i is pd by power from 1\n"
        "4. for i >= 0: k^i/i! is pd by scaling from 2, 3\n"
        "5. exp(k) = sum(k^i/i!, i, 0, oo) by calculation\n6. exp(k) is pd by series from 4, 5",
        "i >= 1→i >= 2",
    ),
    "labels with dashes": (
        "1 - k is pd\n2 - k^n/n! is pd by power\n3 - exp(k) is pd by series from 2",
        "k^n/n!→k^n/n",
    ),
    "labels at the end": (
        "exp(k) = Σ k^n/n! ----(1)\nk^n/n! is pd by power ----(2)\nFrom (1) and (2), exp(k) is pd",
        "by power→by sum",
    ),
    "Chinese": (
        "證：k 為正定核，故 k^n 正定（乘積）\n除以正數 n! 不改變正定性\n"
        + TAYLOR
        + "所以 exp(k) 正定",
        "乘積→單調",
    ),
    "a remark in brackets": (
        "1. k is pd(given)\n2. k^n is pd by power from 1 (multiply k by itself)\n" + TAYLOR + END,
        "power from 1 (multiply k by itself)→scaling from 1 (multiply by the constant k^(n-1))",
    ),
    "a weight must have a sign": (
        POWERS + "Any positive multiple of a pd kernel is pd, so k^n/n! is pd\n" + TAYLOR + END,
        "positive→real",
    ),
    "symmetry is no reason": (
        "k^n is pd since it is a product\n" + TAYLOR + END,
        "a product→symmetric",
    ),
    "a formula that is not read is not dropped": (
        "1 + k/n is pd (sum)\n(1 + k/n)^n is pd (power)\nexp(k) = lim_{n→∞} (1 + k/n)^n\n"
        "so exp(k) is pd (limit)",
        "∞→0",
    ),
    "a reason before its claim, after an identity": (
        TERMS + "S_N = sum(k^n/n!, n, 0, N) is pd\nS_N -> exp(k), by the limit rule exp(k) is pd",
        "the limit rule→monotonicity",
    ),
    "a map": (TERMS + TAYLOR + r"So $(x,z) \mapsto e^{k(x,z)}$ is pd.", "e^{k→e^{-k"),
    "a remark on matrix powers": (
        "k^n is pd (pointwise power, not matrix power)\n" + TAYLOR + END,
        "pointwise power, not matrix power→matrix power, not pointwise power",
    ),
    "zero is no citation": (
        "1. k is pd\n2. k^n is pd for each n, including 0\n" + TAYLOR + END,
        "including 0→except 0",
    ),
    "a power of the kernel is no constant": (
        "k^n is pd (multiply k by the kernel k^(n-1))\n" + TAYLOR + END,
        "the kernel→the constant",
    ),
    "multiplying may only explain a scaling": (
        "k^n is pd by product (we multiply k by k^(n-1))\n" + TAYLOR + END,
        "product→scaling",
    ),
    "the rule for sums gives no series": (
        TERMS + "Convergent series of pd kernels are pd.\nIn particular exp(k) = Σ k^n/n! is pd",
        "Convergent series→Sums",
    ),
    "a dash after each label": (
        f"1.- k is pd\n2.- {TERMS}3.- {TAYLOR}4.- {END}",
        "3.- →3. ",
    ),
    "a dash before each reason": (
        "k^n/n! is pd for n>=0 - power and scaling\nexp(k) = Σ k^n/n! - Taylor\n" + END,
        "n! - Taylor→n! - 1",
    ),
    "the goal left unsaid": (
        TERMS + "sum(k^n/n!, n, 0, N) is pd\nThese partial sums converge to e^k, and a limit of pd"
        " kernels is pd, which proves the claim.",
        "to e^k→to e^k - 1",
    ),
    "a notation that is explained": (
        "I write f ⪰ 0 when f is pd.\nk^n/n! ⪰ 0 (power, scaling)\n" + TAYLOR + END,
        "k^n/n! ⪰→-k^n/n! ⪰",
    ),
    "a claim that is wanted": (
        "We want: exp(k) is pd.\n" + TERMS + TAYLOR + END,
        "We want:→We know that exp(-k) and",
    ),
    "the goal, and not a part of it": (
        TERMS + "sum(k^n/n!, n, 0, N) is pd\nSo by the Taylor series exp(k) is pd",
        "by the Taylor series exp(k) is pd→the expansion of exp(k) is pd to every order. QED",
    ),
}


@pytest.mark.parametrize(("proof", "slip"), DRAFTS.values(), ids=DRAFTS)
def test_the_proof_is_accepted_and_its_slip_is_not(proof, slip):
    assert check(proof).verdict == "proved"
    right, _, wrong = slip.rpartition("→")
    assert right in proof
    assert check(proof.replace(right, wrong)).verdict != "proved"


@pytest.mark.parametrize(
    "proof",
    [
        "exp(k) > 0\nso Σ_ij a_i a_j exp(k(x_i,x_j)) ≥ 0\nso exp(k) is pd",
        TAYLOR + "k^n ≥ 0, which means k^n is pd\n" + END,
        "1. k is pd by hypothesis\n2. for n >= 0: k^n is pd by scaling from 1\n"
        "3. exp(k) = sum(k^n/n!, n, 0, oo) by calculation\n4. exp(k) is pd by series from 2, 3",
        "exp(k) ≈ 1 + k\n1 + k is pd\nthe higher terms are negligible\nso exp(k) is pd",
    ],
)
def test_a_usual_fallacy_is_decided_without_a_ta(proof):
    assert check(proof).verdict == "invalid"


@pytest.mark.parametrize(
    "proof",
    [
        "1 + k/n is pd (sum), and raising it to the n-th power keeps it pd\n"
        "so exp(k) is pd (limit)",
        "k/n is pd for n >= 0\nso exp(k) is pd",
    ],
)
def test_what_may_be_our_misreading_goes_to_a_ta(proof):
    assert check(proof).verdict == "unconfirmed"


@pytest.mark.parametrize(
    "words", [", n ≥ @", " (n from @)", ", n=@ to ∞", ", summing from n = @", "，n 从 @ 开始"]
)
def test_a_sum_starts_where_the_words_beside_it_say(words):
    proof = f"{TERMS}exp(k) = Σ k(x,y)^n/n!{words}\n{END}"
    assert [check(proof.replace("@", n)).verdict for n in "01"] == ["proved", "unconfirmed"]


def test_a_message_quotes_none_of_our_own_signs():
    message = str(check("Σ_ij c_i c_j k(x_i,x_j) ^ * 2 >= 0").lines[0].message)
    assert "`Σ c_i c_j k(x,y)" in message


@pytest.mark.parametrize(
    ("proof", "key"),
    [
        ("k is a nice zork\nk^2 is pd", "unread_above"),
        ("k(x,z) = <φ(x), φ(z)> in a Hilbert space", "feature_space"),
        (TERMS + "as N -> oo that sum goes to e^k", "may_be_misread"),
    ],
)
def test_a_line_that_is_not_settled_is_told_the_true_cause(proof, key):
    assert check(proof).lines[-1].message.key == key


def test_a_step_that_was_not_understood_is_not_said_to_be_missing():
    proof = "1. k^n/n! is zork\n2. exp(k) = Σ k^n/n!\n3. exp(k) is pd by series from 1, 2"
    assert "There is no step" not in str(check(proof))


def test_a_supposition_is_not_marked_wrong():
    assert check("Suppose exp(k) is not pd.").lines[0].verdict == "unconfirmed"


def test_a_term_that_vanishes_with_the_index_is_no_fallacy():
    assert check("n*log(1 + k/n) = k + O(1/n)").lines[0].verdict == "unread"


def test_a_long_list_of_formulas_is_refused():
    assert check("1, " * 100).lines[0].message.key == "too_many_formulas"
