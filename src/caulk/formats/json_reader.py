"""Reading streams of JSON. A YAML parser refuses their surrogate pairs and lack of ``---``."""

import json
import re
from collections.abc import Iterator
from typing import Any

from caulk.formats import scalars
from caulk.formats.document import MAX_DEPTH, TOO_DEEP, ParsedDocument
from caulk.formats.errors import FormatError

_DECODER = json.JSONDecoder(parse_int=lambda text: int(text) if len(text) <= 20 else float(text))
_START = re.compile(r"[^ \t\n]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def read_json(text: str, source: str) -> Iterator[ParsedDocument]:
    """Raises `json.JSONDecodeError` for bad syntax, since the text may yet be good YAML."""
    line, previous, end = 1, 0, 0
    while found := _START.search(text, end):
        line += text.count("\n", previous, found.start())
        previous = found.start()
        try:
            value, end = _DECODER.raw_decode(text, found.start())
            yield ParsedDocument(_as_go_reads(value, 0), {(): line})
        except json.JSONDecodeError:
            raise
        except RecursionError:
            raise FormatError(f"{source}:{line}: {TOO_DEEP}") from None
        except ValueError as error:
            raise FormatError(f"{source}:{line}: {error}") from None


def _as_go_reads(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, float):
        return scalars.as_json(value)
    if not isinstance(value, (dict, list)):
        return value
    if depth >= MAX_DEPTH:
        raise ValueError(TOO_DEEP)
    if isinstance(value, list):
        return [_as_go_reads(item, depth + 1) for item in value]
    return {_as_go_reads(k, depth): _as_go_reads(v, depth + 1) for k, v in value.items()}
