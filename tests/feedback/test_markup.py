import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.feedback.markup import markdown, message
from autograder.text import Catalogue, Text, text

HTML_TAG = re.compile(
    "a|blockquote|[bh]r|code|em|h4|li|[ou]l|p|pre|s|strong|t(able|body|head|[dhr])"
)
MATHS_ATTRIBUTE = re.compile(r"[\w.-]+")


class Harmless(HTMLParser):
    """Fails on any tag or attribute that could run, load or restyle something."""

    def handle_starttag(self, tag, attrs):
        assert HTML_TAG.fullmatch(tag) or (tag.startswith("m") and tag not in ("meta", "mglyph"))
        for name, value in attrs:
            if tag == "a" and name == "href":
                assert value.lower().startswith(("http://", "https://"))
            elif HTML_TAG.fullmatch(tag):
                assert name in ("rel", "title", "start") or value.startswith("language-")
            else:
                assert not re.match("on|href|src|style|class|id|mathcolor|mathbackground", name)
                assert MATHS_ATTRIBUTE.fullmatch(value)

    def handle_comment(self, data):
        raise AssertionError(data)


HOSTILE = [
    "<script>alert(1)</script>",
    "<img src=x onerror=alert(1)>",
    "<!-- hidden -->",
    "[a](javascript:alert(1))",
    "[a](&#106;avascript:alert(1))",
    "<javascript:alert(1)>",
    "[a](/hw/history)",
    "![a](https://example.org/a.png)",
    '[a](https://example.org "$\\text{" onclick="x}$")',
    '```$" onclick="x$\na\n```',
    "|a|\n|-:|\n|b|",
    r"$\text{<script>alert(1)</script>}$",
    r"$\text{&lt;img src=x&gt; &#60;b&#62;}$",
    r"$\unicode{3C}b\unicode{3E}$",
    r"$\href{javascript:alert(1)}{x}$",
    r"$\style{position:fixed}{x} \class{card}{x} \color{white} x$",
    r'$\hspace{1em" onclick="x} \rule{9999em}{9999em}$',
    r"\[\operatorname{</math><iframe>}\]",
]


@pytest.mark.parametrize("source", HOSTILE)
def test_nothing_typed_becomes_active(source):
    Harmless().feed(markdown(source))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*HOSTILE, *'$`\\{}[]()<>"&\n*_ ', "$$", r"\text{"]), max_size=12))
def test_nor_does_any_mixture(pieces):
    Harmless().feed(markdown("".join(pieces)))


def test_html_is_shown_as_typed():
    assert markdown("a <b>c</b>") == "<p>a &lt;b&gt;c&lt;/b&gt;</p>\n"


@pytest.mark.parametrize(
    ("source", "opening"),
    [
        ("$x^2$", "<math>"),
        ("$ x^2 $", "<math>"),
        (r"\(x^2\)", "<math>"),
        ("$$x^2$$", '<math display="block">'),
        (r"\[x^2\]", '<math display="block">'),
        ("so\n$$\nx^2\n- y\n$$\nand", '<math display="block">'),
        (r"\begin{equation}x^2\end{equation}", '<math display="block">'),
    ],
)
def test_each_delimiter_gives_mathml(source, opening):
    assert f"{opening}<mrow>" in markdown(source)
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in markdown(source)


def test_a_formula_is_not_read_as_markdown():
    assert "<em>" not in markdown("$a*b$ and $c*d$")
    assert markdown("|a|b|\n|-|-|\n|$|x|$|$2$|").count("<td><math>") == 2
    assert "<li>" not in markdown("so $$\n\\begin{matrix}a\\end{matrix}\n+ b\n$$")


def test_the_text_between_formulas_is_still_markdown():
    assert markdown("$$\n\\begin{matrix}a\\end{matrix}\n$$\n\n- b\n- c\n\n$$d$$").count("<li>") == 2


@pytest.mark.parametrize("source", ["`$x$`", "```\n$x$\n```", "    $x$", r"\$x\$", "$x\n\ny$"])
def test_what_only_looks_like_a_formula(source):
    assert "<math" not in markdown(source)
    assert "$x" in markdown(source)


def test_prices_do_not_upset_later_formulas():
    assert markdown("From $5 to $10, so $x$").startswith("<p>From $5 to $10, so <math>")


@pytest.mark.parametrize(
    ("latex", "drawn"),
    [
        (r"\mathbb R", "ℝ"),
        (r"\mathcal H", "ℋ"),
        (r"\boldsymbol\alpha", "𝜶"),
        (r"K \succeq 0", "<mo>⪰</mo>"),
        (r"a < b", "<mo>&lt;</mo>"),
        (r"\begin{aligned}a&=b\\&=c\end{aligned}", "</mtr><mtr>"),
    ],
)
def test_usual_notation(latex, drawn):
    assert drawn in markdown(f"${latex}$")


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{a",
        r"\left( x",
        "{" * 1400 + "}" * 1400,
        r"\def\a{xx}\def\b{\a\a}\b",
        r"\newcommand{\a}{\a\a}\a",
        r"\sideset{}{}{" * 40 + "x" + "}" * 40,
        "x+" * 2000,
    ],
    ids=lambda latex: latex[:12],
)
def test_a_broken_or_explosive_formula_is_shown_as_typed(latex):
    assert markdown(f"${latex}$") == f"<p><code>${latex}$</code></p>\n"


@pytest.mark.parametrize(
    "source",
    ["[*a* " * 5000, "|a" * 200 + "|\n" + "|-" * 200 + "|\n" + "a\n" * 200],
    ids=["long", "table"],
)
def test_what_would_be_slow_is_shown_whole_as_typed(source):
    assert markdown(source) == f"<pre>{source}</pre>"


def test_a_template_has_code_and_mathematics():
    assert message(Text(r"`a<b` & $x_{1}$")) == (
        "<code>a&lt;b</code> &amp; <math><mrow><msub><mi>x</mi><mrow><mn>1</mn></mrow></msub>"
        "</mrow></math>"
    )


def test_a_value_is_only_text():
    typed, shown = "`<i>` $x$ {y} \ue001", "`&lt;i&gt;` $x$ {y} \ue001"
    assert message(typed) == shown
    assert message(text("{a} `{b}`", a=typed, b=typed)) == f"{shown} <code>{shown}</code>"
    assert f"<mi>{shown}</mi>" in message(text("${a}$", a=typed))


def test_nested_messages_are_translated():
    catalogue = Catalogue({"On: {all}": "在{all}", "a": "`甲`", "; ": "；"})
    nested = text("On: {all}", all=[Text("a"), Text("b")])
    assert message(nested, catalogue) == "在<code>甲</code>；b"
