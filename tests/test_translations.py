import ast
from pathlib import Path
from string import Formatter

import numpy as np
import pytest

import autograder
from autograder.authoring.kinds.code import CodeQuestion
from autograder.authoring.kinds.written import WrittenQuestion
from autograder.authoring.loading import load_assignment
from autograder.authoring.mistakes import headline_and_hint
from autograder.authoring.shipped import shipped_folders
from autograder.text import Catalogue, Text, engine_translations, text


def literals(paths, function):
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(ast.Name(name), [ast.Constant(str(words)), *_]) if name == function:
                    yield words


def fields(template):
    return {field for _, field, _, _ in Formatter().parse(template) if field}


def student_facing(assignment):
    yield from literals(assignment.sources.values(), "Wrong")
    for question in assignment.questions:
        yield question.title
        if isinstance(question, WrittenQuestion):
            yield from (item.description for item in question.rubric)
        if isinstance(question, CodeQuestion):
            yield from (case.name for case in question.cases(np.random.default_rng(0)))
            sentences = [question.hint, *(s for m in question.mistakes for s in (m.reason, m.hint))]
            yield from (sentence.template for sentence in sentences if sentence)
            if question.curve:
                yield headline_and_hint(question.curve)[0]


def test_every_message_of_the_engine_is_translated_with_the_same_fields():
    english = set(literals(Path(autograder.__file__).parent.rglob("*.py"), "text"))
    chinese = engine_translations("zh")
    assert len(english) > 50
    assert sorted(english - chinese.keys()) == []
    assert [message for message in english if fields(message) != fields(chinese[message])] == []


@pytest.mark.parametrize("name", shipped_folders())
def test_every_sentence_of_an_assignment_is_translated(name):
    assignment = load_assignment(name)
    chinese = assignment.outline().translations["zh"]
    assert sorted(set(student_facing(assignment)) - chinese.keys()) == []


def test_values_are_neither_translated_nor_formatted():
    catalogue = Catalogue({"Got {x} on {kinds}.": "{kinds}：{x}", "odd": "奇", "; ": "；"})
    message = text("Got {x} on {kinds}.", x="odd {kinds}", kinds=[Text("odd"), Text("{a}")])
    assert catalogue.render(message) == "奇；{a}：odd {kinds}"
