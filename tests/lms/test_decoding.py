import pytest

from autograder.lms.decoding import decode


@pytest.mark.parametrize(
    "content", ["", "id,name\ns0,黄磊\ns1,王伟\n", "id,name\ns0,Иван\ns1,Đặng\n"]
)
def test_valid_utf_8_is_read_as_utf_8(content):
    assert decode(content.encode()) == content


def test_bytes_in_no_known_encoding_keep_their_ascii():
    assert decode(b"id\x81\xff\x00,name").endswith(",name")
