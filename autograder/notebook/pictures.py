"""Pictures pasted into Markdown cells, such as a scan of a handwritten proof."""

import hashlib
import re
from pathlib import PurePosixPath
from urllib.parse import quote, unquote

LABEL = "[picture "  # the start of the label that `set_aside` puts in a picture's place
# Not SVG, which can hold scripts.
KINDS = ("image/png", "image/jpeg", "image/gif", "image/webp")
ADDRESS = re.compile(rf"data:(?:{'|'.join(KINDS)});base64,[A-Za-z0-9+/=]+")
LINK = re.compile(
    r"""!\[[^]\n]{0,200}\]\(\s*<?(?!data:|https?:)(?P<markdown>[^)>"\n]{1,300})>?\s?(?:"[^"\n]{0,200}")?\s*\)
    | <img\b[^>]{0,300}?\bsrc=["']?(?!["']|data:|https?:)(?P<html>[^"'>\n]{1,300})[^>]{0,300}>""",
    re.VERBOSE | re.IGNORECASE,
)
"""A picture that is a file, or an attachment of a kind that we cannot show."""
_PICTURE = re.compile(
    r"(?P<markdown>!\[[^]\n]{0,200}\]\()?" rf"(?P<address>{ADDRESS.pattern})(?(markdown)\)?)"
)


def linked_path(link: re.Match[str]) -> PurePosixPath:
    target = (link["markdown"] or link["html"]).strip().removeprefix("attachment:")
    return PurePosixPath(unquote(target).replace("\\", "/"))


def inlined(source: str, attachments: object) -> str:
    """The source with each `attachment:` reference replaced by that picture's data URL."""
    named = attachments if isinstance(attachments, dict) else {}
    for name in sorted(named, key=len, reverse=True)[:100]:
        forms = named[name] if isinstance(named[name], dict) else {}
        kind = next((kind for kind in KINDS if isinstance(forms.get(kind), str | list)), None)
        spellings = (f"attachment:{each}" for each in (name, quote(name, errors="replace")))
        if kind and (reference := next((each for each in spellings if each in source), None)):
            data = re.sub(r"[^A-Za-z0-9+/=]", "", "".join(map(str, forms[kind])))
            source = source.replace(reference, f"data:{kind};base64,{data}", 1)
    return source


def pictures_as(answer: str, words: str) -> str:
    """The answer with these words in place of each picture's label."""
    return re.sub(re.escape(LABEL) + r"[0-9a-f]{12}\]", lambda _: str(words), answer)


def set_aside(source: str) -> tuple[str, dict[str, str]]:
    """The text with a short label in place of each picture, and the data URLs by label.

    A label holds a hash of its picture, so the text changes when the picture does.
    """
    addresses = {}

    def label(match: re.Match[str]) -> str:
        name = f"{LABEL}{hashlib.sha256(match['address'].encode()).hexdigest()[:12]}]"
        addresses[name] = match["address"]
        return name

    return _PICTURE.sub(label, source) if ";base64," in source else source, addresses
