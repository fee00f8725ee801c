import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from autograder import proof
from autograder.proof import check, limits, templates
from autograder.proof.text import translations

PACKAGE = Path(proof.__file__).parent
PAGE = (PACKAGE.parents[1] / "docs/proof-language.md").read_text(encoding="utf-8")
RULES = (PACKAGE.parents[1] / "docs/proof-rules.md").read_text(encoding="utf-8")
FIELD = re.compile(r"\{[a-z_]+\}")


def test_the_catalogues_agree():
    english, chinese = templates("en"), templates("zh")
    assert translations("zh").keys() == set(english.values()) - {""}
    for key, template in english.items():
        assert set(FIELD.findall(template)) == set(FIELD.findall(chinese[key])), key
        if re.search("[a-z]", FIELD.sub("", template)):
            assert re.search("[一-鿿]", chinese[key]), key
    for template in (*english.values(), *chinese.values()):
        assert not re.search("[{}]", FIELD.sub("", template))
        assert template.count("`") % 2 == 0


def test_every_sentence_is_used_and_given_its_values():
    nodes = [n for path in PACKAGE.rglob("*.py") for n in ast.walk(ast.parse(path.read_bytes()))]
    assert templates("en").keys() <= {n.attr for n in nodes if isinstance(n, ast.Attribute)}
    for node in nodes:
        match node:
            case ast.Call(
                ast.Name("text" | "Objection" | "TooLarge") | ast.Attribute(attr="objection"),
                [ast.Attribute(ast.Name("Sentence"), key)],
                keywords,
            ) if all(keyword.arg for keyword in keywords):
                fields = set(FIELD.findall(templates("en")[key]))
                assert fields == {f"{{{keyword.arg}}}" for keyword in keywords}, key


def test_an_unknown_language_is_refused():
    with pytest.raises(ValueError, match="en, zh"):
        check("", lang="fr")


def test_each_line_gets_its_mark():
    text = """
        1. k is pd by hypothesis
        2. -k is pd by scaling from 1
        3. limit(N*(exp(k/N) - 1), N) = k by calculation
    """
    rows = str(check(text, lang="zh")).splitlines()
    assert [row[0] for row in rows] == ["✓", "✗", " ", "?", " ", "第"]


def test_student_text_stays_text():
    html = check("1. k is pd by <img src=x> `{rule}` $a$")._repr_html_()
    assert "<img" not in html
    assert 'mathjax_ignore">1. k is pd by &lt;img src=x&gt; `{rule}` $a$</code>' in html


def test_a_copy_works_under_another_name_and_loads_sympy_late(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "proofcheck")
    script = """
import sys, proofcheck
proofcheck.templates("zh")
assert not {"sympy", "lark", "mpmath"} & set(sys.modules)
assert proofcheck.check("1. k is pd by hypothesis", "k is pd").verdict == "proved"
assert "autograder" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_the_examples_in_the_manual_are_proofs():
    examples = re.findall(r"proves `(.*?)`.*\n\n```proof\n([^`]*)```", PAGE)
    assert len(examples) == PAGE.count("```proof") > 0
    for goal, text in examples:
        assert check(text, goal).summary.key == "proved"


def test_the_manual_states_the_limits():
    stated = [float(number) for number in re.findall(r"\| (\d+) \|", RULES)]
    names = [name for name in vars(limits) if re.fullmatch(r"MAX_\w+|\w+_WORK", name)]
    assert stated == [getattr(limits, name) for name in names]
