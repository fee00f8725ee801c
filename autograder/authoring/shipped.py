"""Where the assignments that come with kernelgrade are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries them inside the package; in a checkout they lie beside it.
SHIPPED_ROOT = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
ENTRY_FILE = "questions.py"


def shipped_folders() -> dict[str, Path]:
    entries = sorted(SHIPPED_ROOT.glob(f"assignments/*/{ENTRY_FILE}"))
    return {entry.parent.name: entry.parent for entry in entries}
