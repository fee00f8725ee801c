import re
from html.parser import HTMLParser

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.feedback.formulas import without_repeated_glyphs
from autograder.feedback.markup import comment, markdown, message
from autograder.text import Catalogue, Text, text

ACTIVE_TAG = re.compile("script|style|link|meta|base|i?frame|object|embed|form|input|img|image")


class Harmless(HTMLParser):
    """Fails on any tag or attribute that could run, load or restyle something."""

    def handle_starttag(self, tag, attrs):
        assert not ACTIVE_TAG.fullmatch(tag)
        for name, value in attrs:
            allowed = {
                "href": "https?://.*",
                "xlink:href": "#MJX-.*",
                "id": "MJX-.*",
                "class": "formula|formula display|typed",
                "style": r"((vertical-align|min-width):[-\d.ex]+;?)*",
                "fill": r"[^(]*",
            }
            assert not re.match("on|src", name)
            assert re.fullmatch(allowed.get(name, ".*"), value, re.DOTALL | re.IGNORECASE)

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
    r"$\mmlToken{mi}[href='javascript:x',style='position:fixed',id=a,class=card]{x}$",
    r"$\bbox[red,position:fixed]{x} \color{url(//example.org/a)}{x} \text{</svg><img src=x>}$",
    '<a href="/hw/history" id="a" class="card" style="position:fixed" onclick="x">',
    '<span title="$x$"><data value="7"></data></div></article>',
]


@pytest.mark.parametrize("source", HOSTILE)
def test_nothing_typed_becomes_active(source):
    Harmless().feed(markdown(source) + comment(source))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([*HOSTILE, *'$`\\{}[]()<>"&\n*_ ', "$$", r"\text{"]), max_size=12))
def test_nor_does_any_mixture(pieces):
    Harmless().feed(markdown("".join(pieces)))


def drawn(html):
    """The characters of each formula, in the order in which they are drawn."""
    return [
        "".join(chr(int(use["xlink:href"].split("-")[-1], 16)) for use in formula.select("use"))
        for formula in BeautifulSoup(html, "html.parser").select(".formula")
    ]


def test_html_is_shown_as_in_jupyter_unless_it_is_unsafe():
    assert markdown("x<sub>i</sub><br>y <script>z") == (
        "<p>x<sub>i</sub><br>y &lt;script&gt;z</p>\n"
    )
    page = BeautifulSoup(
        markdown("<table>\n  <tr><td>$1$</td></tr>\n</table></div>"), "html.parser"
    )
    assert drawn(str(page.select_one("table td"))) == ["1"]
    assert "div" not in markdown("</div>a")


def test_a_comment_is_shown_as_typed():
    typed = "n*lam*np.eye(n)\n\n# _a_ <b> &amp; \\(x\\) \\$1 \\$x a\\_b\n  - [c](https://d) |e|"
    assert BeautifulSoup(comment(typed), "html.parser").get_text() == typed
    assert "<code>a\n  b</code>" in comment("```a\r\n  b```")
    assert drawn(comment("$1$ and `$2$`")) == ["1"]


@pytest.mark.parametrize(
    ("source", "display"),
    [
        ("$1-2$", False),
        ("$ 1-2 $", False),
        (r"\(1-2\)", False),
        ("$$1-2$$", True),
        (r"\[1-2\]", True),
        ("so\n$$\n1\n- 2\n$$\nand", True),
        (r"\begin{equation}1-2\end{equation}", True),
    ],
)
def test_each_delimiter_gives_a_formula(source, display):
    assert drawn(markdown(source)) == ["1−2"]
    assert ("formula display" in markdown(source)) == display


def test_a_formula_is_not_read_as_markdown():
    assert "<em>" not in markdown("$a*b$ and $c*d$")
    assert drawn(markdown("|a|b|\n|-|-|\n|$|1|$|$2$|")) == ["|1|", "2"]
    assert "<li>" not in markdown("so $$\n\\begin{matrix}a\\end{matrix}\n+ b\n$$")


def test_the_text_between_formulas_is_still_markdown():
    assert markdown("$$\n\\begin{matrix}a\\end{matrix}\n$$\n\n- b\n- c\n\n$$d$$").count("<li>") == 2


@pytest.mark.parametrize("source", ["`$x$`", "```\n$x$\n```", "    $x$", r"\$x\$", "$x\n\ny$"])
def test_what_only_looks_like_a_formula(source):
    assert not drawn(markdown(source))
    assert "$x" in markdown(source)


def test_prices_do_not_upset_later_formulas():
    assert markdown("From $5 to $10, so $x$").startswith("<p>From $5 to $10, so <span")


@pytest.mark.parametrize(
    ("source", "characters"),
    [
        (r"$\mathbb R \boldsymbol\alpha \succeq 0$", ["ℝ𝜶⪰0"]),
        (r"$1 \not\ge 2$", ["1≱2"]),
        (r"$\text{for $x$}$", ["for\N{NO-BREAK SPACE}𝑥"]),
        (r"\eqref{a} $$1 \label{a} \tag{7}$$", ["(7)", "1(7)"]),
        (r"$\newcommand{\R}{\mathbb R}$ so" "\n\n" r"$\R$", ["", "ℝ"]),
        (r"\begin{align}1&=2\\&=3\end{align}", ["1=2=3"]),
    ],
)
def test_notation_means_what_it_does_in_jupyter(source, characters):
    assert drawn(markdown(source)) == characters


def test_a_line_break_and_a_cancellation_are_drawn():
    def height(source):
        return float(BeautifulSoup(markdown(source), "html.parser").svg["height"].rstrip("ex"))

    assert height(r"$$a=b \\ c=d$$") > 2 * height("$$a=b c=d$$")
    assert "<line" in markdown(r"$\cancel{x}$")


def test_macros_and_labels_do_not_reach_the_next_write_up():
    macros = r"$$\def\pi{3} \let\ge\le \DeclareMathOperator{\tr}{tr} 1 \label{a} \tag{7}$$"
    assert drawn(markdown(macros + r" $\pi \ge \tr$"))[1].startswith("3≤")
    assert drawn(markdown(r"$\pi \ge \tr$")) == ["𝜋≥\\tr"]
    assert drawn(markdown(r"$\eqref{a}$")) == ["(???)"]


def test_a_page_keeps_one_outline_of_each_glyph():
    page = without_repeated_glyphs(markdown("$1+2$") + markdown("$2+3$"))
    outlines = [path["id"] for path in BeautifulSoup(page, "html.parser").select("path")]
    assert sorted(outlines) == sorted(set(re.findall('href="#(.*?)"', page)))


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{a",
        r"\left( x",
        "{" * 5000 + "}" * 5000,
        r"\def\a{\a\a}\a",
        r"\newcommand{\a}{\a}\a",
        r"\rule{1em}{9999em}",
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
    shown = message(Text(r"`a<b` & $2_{1}$"))
    assert shown.startswith("<code>a&lt;b</code> &amp; <span")
    assert drawn(shown) == ["21"]


def test_a_value_is_only_text():
    typed, shown = "`<i>` $x$ {y} \ue001", "`&lt;i&gt;` $x$ {y} \ue001"
    assert message(typed) == shown
    assert message(text("{a} `{b}`", a=typed, b=typed)) == f"{shown} <code>{shown}</code>"


def test_a_value_between_dollars_is_part_of_the_formula():
    assert drawn(message(text("${a} + 1$", a=r"\pi"))) == ["𝜋+1"]
    Harmless().feed(message(text("${a}$", a='"><img src=x>')))


def test_a_number_is_kept_on_one_line():
    assert message("[-1.5e-07, a-b]") == '[<span class="number">-1.5e-07</span>, a-b]'


def test_nested_messages_are_translated():
    catalogue = Catalogue({"On: {all}": "在{all}", "a": "`甲`", "; ": "；"})
    nested = text("On: {all}", all=[Text("a"), Text("b")])
    assert message(nested, catalogue) == "在<code>甲</code>；b"
