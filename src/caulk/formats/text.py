"""Decoding files into text, however an editor or a shell saved them."""

import json
import re

from caulk.formats.errors import FormatError

MAX_SIZE = 64 * 1024 * 1024
"""The most bytes in one file, which is forty of the largest objects that etcd stores."""

# Files that were joined by `cat` have a byte order mark each, at the start of a line.
_MARK = re.compile(r"^\ufeff+", re.MULTILINE)


def decode(data: str | bytes, *, source: str) -> str:
    """The text, without byte order marks, and with every line ending in a line feed."""
    if len(data) > MAX_SIZE:
        raise FormatError(f"{source}: larger than the limit of {MAX_SIZE >> 20} MiB; split it")
    if isinstance(data, bytes):
        encoding = json.detect_encoding(data)
        try:
            data = data.decode(encoding)
        except UnicodeDecodeError as error:
            line = error.object[: error.start].decode(encoding).count("\n") + 1
            name = encoding.upper().removesuffix("-SIG")
            raise FormatError(f"{source}:{line}: not {name} text; save it as UTF-8") from None
    text = data.replace("\r\n", "\n").replace("\r", "\n")
    return _MARK.sub("", text) if "\ufeff" in text else text
