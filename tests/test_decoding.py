import pytest

from autograder.decoding import decode
from autograder.notebook.definitions import Definitions


@pytest.mark.parametrize(
    "content", ["", "id,name\ns0,黄磊\ns1,王伟\n", "id,name\ns0,Иван\ns1,Đặng\n"]
)
def test_valid_utf_8_is_read_as_utf_8(content):
    assert decode(content.encode()) == content


def test_bytes_in_no_known_encoding_keep_their_ascii():
    assert decode(b"id\x81\xff\x00,name").endswith(",name")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk"])
def test_a_helper_is_read_as_python_reads_it(encoding):
    source = f"# coding: {encoding}\ndef gram(核函数):\n    return 核函数(1)\n"
    assert Definitions({}, {"mine.py": source.encode(encoding)}).is_written("gram")
