"""A wheel of the running grader, so that an autograder zip needs no checkout to be made or used."""

import base64
import hashlib
import io
import shutil
import stat
import zipfile
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

import autograder
from autograder.release.template import read_files

PACKAGE = Path(autograder.__file__).parent


def grader_wheel() -> tuple[str, bytes]:
    """The wheel's file name and content. It leaves out the shipped assignments and solutions."""
    installed = metadata.distribution("kernelgrade")
    stem = f"{installed.name}-{installed.version}"
    files = {
        f"autograder/{name}": content
        for name, content in read_files(PACKAGE).items()
        if not name.startswith("shipped/")
    }
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[record] = "".join([*rows, f"{record},,\n"]).encode()
    wheel = io.BytesIO()
    write_zip(files, wheel)
    return f"{stem}-py3-none-any.whl", wheel.getvalue()


def write_zip(files: Mapping[str, bytes | Path], output: Path | io.BytesIO) -> None:
    """A zip without dates, so the same files give the same bytes. Scripts are executable."""
    with zipfile.ZipFile(output, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            mode = 0o755 if isinstance(content, bytes) and content.startswith(b"#!") else 0o644
            entry.external_attr = (stat.S_IFREG | mode) << 16
            entry.compress_type = zipfile.ZIP_DEFLATED
            if isinstance(content, bytes):
                archive.writestr(entry, content)
            else:
                entry.file_size = content.stat().st_size  # decides whether it needs ZIP64
                with content.open("rb") as source, archive.open(entry, "w") as target:
                    shutil.copyfileobj(source, target)


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
