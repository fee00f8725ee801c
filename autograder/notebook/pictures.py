"""Pictures pasted into Markdown cells, such as a scan of a handwritten proof."""

import hashlib
import re
from urllib.parse import quote

LABEL = "[picture "  # how the label of one starts
# Not SVG, which can hold scripts.
_KINDS = ("image/png", "image/jpeg", "image/gif", "image/webp")
_PICTURE = re.compile(
    r"""(?P<markdown>!\[[^]\n]{0,200}\]\()?"""
    rf"""(?P<address>data:(?:{"|".join(_KINDS)});base64,[A-Za-z0-9+/=]+)(?(markdown)\)?)"""
)


def inlined(source: str, attachments: object) -> str:
    """Jupyter's attachments written into the source, as Colab does, so that it holds everything."""
    named = attachments if isinstance(attachments, dict) else {}
    for name in sorted(named, key=len, reverse=True)[:100]:
        forms = named[name] if isinstance(named[name], dict) else {}
        kind = next((kind for kind in _KINDS if isinstance(forms.get(kind), str | list)), None)
        spellings = (f"attachment:{each}" for each in (name, quote(name, errors="replace")))
        if kind and (reference := next((each for each in spellings if each in source), None)):
            data = re.sub(r"[^A-Za-z0-9+/=]", "", "".join(map(str, forms[kind])))
            source = source.replace(reference, f"data:{kind};base64,{data}", 1)
    return source


def set_aside(source: str) -> tuple[str, dict[str, str]]:
    """The text with a label for each picture, made from its content, and the addresses by label."""
    addresses = {}

    def label(match: re.Match[str]) -> str:
        name = f"{LABEL}{hashlib.sha256(match['address'].encode()).hexdigest()[:12]}]"
        addresses[name] = match["address"]
        return name

    return _PICTURE.sub(label, source) if ";base64," in source else source, addresses
