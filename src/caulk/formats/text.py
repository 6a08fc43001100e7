"""From bytes, as editors and shells on any system save them, to text."""

import codecs
import re

from caulk.formats.errors import FormatError

MAX_SIZE = 64 * 1024 * 1024
"""Bytes in one file: forty of the largest objects that etcd stores."""

_ENCODINGS = (  # UTF-32 comes first, because its mark starts with UTF-16's
    (codecs.BOM_UTF32_LE, "UTF-32-LE"),
    (codecs.BOM_UTF32_BE, "UTF-32-BE"),
    (codecs.BOM_UTF16_LE, "UTF-16-LE"),
    (codecs.BOM_UTF16_BE, "UTF-16-BE"),
)
_MARK = re.compile(r"^\ufeff+", re.MULTILINE)  # files joined by `cat` have one each


def decode(data: str | bytes, *, source: str) -> str:
    """The text, without byte order marks, and with every line ending in a line feed."""
    if len(data) > MAX_SIZE:
        raise FormatError(f"{source}: larger than the limit of {MAX_SIZE >> 20} MiB; split it")
    if isinstance(data, bytes):
        encoding = _encoding(data)
        try:
            data = data.decode(encoding)
        except UnicodeDecodeError as error:
            line = error.object[: error.start].decode(encoding).count("\n") + 1
            raise FormatError(f"{source}:{line}: not {encoding} text; save it as UTF-8") from None
    text = data.replace("\r\n", "\n").replace("\r", "\n")
    return _MARK.sub("", text) if "\ufeff" in text else text


def _encoding(data: bytes) -> str:
    for mark, encoding in _ENCODINGS:
        if data.startswith(mark):
            return encoding
    # Without a mark, an ASCII first character gives UTF-16 away.
    return {0: "UTF-16-BE", 1: "UTF-16-LE"}.get(data.find(0, 0, 2), "UTF-8")
