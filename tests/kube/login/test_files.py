"""Files that hold one value, such as a token."""

import pytest

from caulk.kube.errors import ConfigError
from caulk.kube.login.files import read_word


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_a_token_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "token").write_bytes("hunter2\r\n".encode(encoding))
    assert read_word(tmp_path / "token", "token file") == "hunter2"


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (b"hunter\xe92", "UTF-8"),
        (b"\xef\xbb\xbfhunter\xe92", "UTF-8"),
        ("hunter2".encode("utf-16")[:-1], "UTF-16"),
    ],
)
def test_bytes_that_are_not_text_are_refused_without_being_shown(tmp_path, content, encoding):
    (file := tmp_path / "token").write_bytes(content)
    with pytest.raises(ConfigError) as refusal:
        read_word(file, "token file")
    assert str(refusal.value) == f"the token file {file}:1: not {encoding} text; save it as UTF-8"
