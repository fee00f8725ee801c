import io
import os
import stat
import unicodedata
import zipfile

import pytest

from autograder.lms import files
from tests.lms.making import GOOD, OTHER, attempts, cells, code, write, zipped


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth > 1 else {"a.ipynb": GOOD})


def with_directory_field(archive, offset, value):
    at = archive.index(b"PK\x01\x02") + offset
    return archive[:at] + value + archive[at + len(value) :]


def claiming_size(size):
    return with_directory_field(nested(1), 24, size.to_bytes(4, "little"))


def link_in_zip():
    member = zipfile.ZipInfo("a.ipynb")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({member: "../s2/a.ipynb"})


REFUSED = {
    "limit of 150 MB": claiming_size(files.MAX_FILE_BYTES + 1),
    "limit of 400 MB": claiming_size(files.MAX_UPLOAD_BYTES + 1),
    "zip is damaged": claiming_size(10),
    "limit of 2000 files": zipped({f"{n}.txt": "" for n in range(2001)}),
    "limit of 50000 files": nested(1) + b"PK\x01\x02" * files.MAX_ZIP_ENTRIES,
    "limit of 50 notebooks": zipped({f"{n}.ipynb": GOOD for n in range(51)}),
    "limit of 5 MB": zipped({"a.ipynb": code("import gram"), "gram.py": "#" * 5_000_001}),
    "folders or zips are nested": zipped({"a/" * 5000 + "a.ipynb": GOOD}),
    "nested too deeply": nested(4),
    "password": with_directory_field(nested(1), 8, b"\x01\x00"),
    "unusual compression": with_directory_field(nested(1), 10, b"\x0c\x00"),
    "is a link": link_in_zip(),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refused_zip_costs_only_its_student(tmp_path, cause):
    found = attempts(write(tmp_path, {"s1.zip": REFUSED[cause], "s2.zip": nested(3)}))
    assert cause in str(found["s1"][0].message)
    assert found["s2"][0].status == "readable"


def test_no_damage_to_a_zip_stops_the_batch(tmp_path):
    whole = zipped({"é/a.ipynb": GOOD})
    damaged = {
        f"{at}-{byte}.zip": whole[:at] + bytes([byte]) + whole[at + 1 :]
        for at in range(len(whole))
        if not 60 < at < len(whole) - 100  # the headers, and both ends of the data
        for byte in (0, 255)
    }
    found = [each for (each,) in attempts(write(tmp_path, damaged)).values()]
    assert len(found) == len(damaged)
    assert {each.notebook.cells for each in found if not each.message} == {cells()}


def test_paths_cannot_climb_out_of_their_folder(tmp_path):
    names = {"s1/../s2/a.ipynb": GOOD, "/s2/a.ipynb": OTHER, "..\\..\\s3\\a.ipynb": GOOD}
    found = attempts(write(tmp_path, {"class.zip": zipped(names)}) / "class.zip")
    assert {student: each.source for student, (each,) in found.items()} == {
        "s1": "s1/s2/a.ipynb",
        "s2": "s2/a.ipynb",
        "s3": "s3/a.ipynb",
    }
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]


def test_links_and_pipes_on_disk_are_never_opened(tmp_path):
    write(tmp_path, {"s1/hw1.ipynb": GOOD, "s2/notes.md": ""})
    (tmp_path / "s2/hw1.ipynb").symlink_to(tmp_path / "s1/hw1.ipynb")
    (tmp_path / "s2/theirs").symlink_to(tmp_path / "s1")
    os.mkfifo(tmp_path / "s3.ipynb")
    found = attempts(tmp_path)
    assert found["s1"][0].notebook.cells == cells()
    assert all("is a link" in str(found[student][0].message) for student in ("s2", "s3"))


@pytest.mark.parametrize(
    ("encoding", "names"), [("utf-8", ["王芳", "José"]), ("gbk", ["张伟", "李娜", "欧阳修"])]
)
def test_names_in_a_zip_that_does_not_declare_their_encoding(tmp_path, encoding, names):
    raw = [unicodedata.normalize("NFD", name).encode(encoding) for name in names]
    stand_ins = [bytes([65 + n]) * len(name) + b".ipynb" for n, name in enumerate(raw)]
    archive = zipped({name.decode(): GOOD for name in stand_ins})
    for stand_in, name in zip(stand_ins, raw, strict=True):
        archive = archive.replace(stand_in, name + b".ipynb")
    assert not zipfile.ZipFile(io.BytesIO(archive)).infolist()[0].flag_bits
    assert set(attempts(write(tmp_path, {"class.zip": archive}) / "class.zip")) == set(names)
