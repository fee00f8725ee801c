"""Feedback as Markdown for Jupyter. Nothing that a user typed can become a tag or load anything."""

import re
from collections.abc import Iterator

from autograder.feedback.as_text import out_of, points, rubric_rows
from autograder.feedback.pages import SIGNS, standing
from autograder.gradebook import QuestionGrade
from autograder.notebook.outputs import fenced
from autograder.text import Catalogue, Text, text

_PUNCTUATION = re.compile(r"[\\`*_\[\]<>&$#|~]")
_CODE_SPAN = re.compile(r"`([^`]*)`")
_LIST_MARK = re.compile(r"(?m)^( *\d*)([-+=.)])(?=[-=\s])")
_CODE_OR_FORMULA = re.compile(r"(`[^`\n]+`|\$\$[^$`]+\$\$|\$(?!\s)[^$`\n]+(?<!\s)\$(?!\d))")


def question_markdown(grade: QuestionGrade, catalogue: Catalogue) -> str:
    heading = f"**{SIGNS[standing(grade)]} `{grade.outline.id}`: {out_of(grade)}**"
    return quoted("\n\n".join([heading, *_remarks(grade, catalogue)]))


def quoted(markdown: str) -> str:
    """A block quote sets feedback apart from the student's text, and ends any open code fence."""
    return "\n".join(f"> {line}" for line in markdown.splitlines())


def sentence(message: str | Text | tuple[Text, ...], catalogue: Catalogue) -> str:
    """A message as Markdown. Its template is Markdown already, and its values are escaped."""
    if isinstance(message, str):
        return _escaped(message)
    if isinstance(message, tuple):
        return catalogue.translate("; ").join(sentence(item, catalogue) for item in message)
    template = catalogue.translate(message.template)
    if not message.values:
        return template
    as_words = {name: sentence(value, catalogue) for name, value in message.values.items()}
    as_code = {name: catalogue.render(value) for name, value in message.values.items()}
    return "".join(
        _code(part.format_map(as_code)) if index % 2 else part.format_map(as_words)
        for index, part in enumerate(_CODE_SPAN.split(template))
    )


def _remarks(grade: QuestionGrade, catalogue: Catalogue) -> Iterator[str]:
    def say(message: Text) -> str:
        return sentence(message, catalogue)

    result = grade.result
    # Where a TA gave full marks, what the grader found is overruled.
    is_overruled = grade.status == "reviewed" and standing(grade) == "full"
    yield from map(say, grade.notices if is_overruled else grade.reasons)
    if not grade.override:
        if result.hint:
            yield say(text("Hint: {hint}", hint=result.hint))
        if example := result.example:
            yield say(text("Try this in your notebook:"))
            yield fenced(example.snippet.rstrip())
            yield say(text("Yours gives: {value}", value=example.got))
            yield say(text("It should give: {value}", value=example.expected))
        if result.traceback:
            yield say(text("Where it stopped:"))
            yield fenced(result.traceback.rstrip())
        for line in result.proof or ():
            if line.verdict != "valid" and line.message:
                yield f"{fenced(line.source)}\n{say(line.message)}"
    for item, is_won in rubric_rows(grade):
        yield f"{'✓' if is_won else '✗'} {say(Text(item.description))} ({points(item.points)})"
    reason = grade.override.reason if grade.override else ""
    for label, words in (
        (text("A TA set this score"), reason),
        (text("TA's comment"), grade.comment),
    ):
        if words:
            yield f"**{say(label)}**\n\n{_as_typed(words)}"


def _as_typed(comment: str) -> str:
    """A TA's text, line by line. Backticks are code and dollars are mathematics."""
    parts = _CODE_OR_FORMULA.split(comment)
    for index, part in enumerate(parts):
        if not index % 2:
            parts[index] = _escaped(part)
        elif part.startswith("$"):
            # Respell the formula, so that a viewer without mathematics finds no tag or link in it.
            parts[index] = part.replace("<", r"\lt ").replace("](", "] (").replace("\n", " ")
    return "".join(parts)


def _escaped(words: str) -> str:
    words = _LIST_MARK.sub(r"\1\\\2", _PUNCTUATION.sub(r"\\\g<0>", words))
    return re.sub(r"(?<=\S) *\n(?= *\S)", r"\\\n", words)


def _code(source: str) -> str:
    return f"\n{fenced(source)}\n" if re.search("[`\r\n]", source) else source and f"`{source}`"
