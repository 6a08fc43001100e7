"""YAML and JSON, read as kubectl reads them and written so that Go and Python agree.

Reading gives only JSON values. It refuses more than 64 MiB, more than 200 levels of nesting, and
aliases that add more than 500,000 values. Errors are `FormatError`s that give the source, line and
cause, and never the text, which may hold credentials.

PyYAML is imported on first use, since an operator in a pod never needs it.
"""

import json
import math
import re
from collections.abc import Iterable
from typing import Any

from caulk.formats.document import ParsedDocument
from caulk.formats.errors import FormatError
from caulk.formats.json_reader import read_json
from caulk.formats.text import decode

_MAYBE_JSON = re.compile(r"\s*[{\[]")
_MEANT_AS_JSON = re.compile(r'[\s\[]*\{\s*"')
_COMMENTED_JSON = re.compile(r"(//|/\*).*\n\s*[{\[]")
_UNSAFE_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_STRING = re.compile(r'("(?:[^"\\]++|\\.)*+")(:?)')
_LONGEST_PLAIN_KEY = 1000
"""YAML looks at most 1,024 characters ahead for the colon after a key."""


def load(data: str | bytes, *, source: str, most_values: float = math.inf) -> Any:
    """The only document, or `None` if there is none. `source` names the data in errors.

    `most_values` bounds the time that YAML can take. JSON is read quickly, and is not counted.
    """
    found = load_documents(data, source=source, most_values=most_values)
    if len(found) > 1:
        raise FormatError(f"{source}:{found[1].line()}: a second document, where one is expected")
    return found[0].value if found else None


def load_all(data: str | bytes, *, source: str) -> list[Any]:
    """Every document that is not empty."""
    return [document.value for document in load_documents(data, source=source)]


def load_documents(
    data: str | bytes, *, source: str, most_values: float = math.inf
) -> list[ParsedDocument]:
    """Every document that is not empty, with its lines."""
    found = _read(decode(data, source=source), source, most_values)
    return [each for each in found if each.value is not None]


def dump_all(documents: Iterable[Any]) -> str:
    """JSON values as a YAML stream, with keys in their given order."""
    from caulk.formats.yaml_writer import write_yaml

    return write_yaml(documents)


def dump_json(value: Any, *, indent: int | None = None) -> str:
    """JSON that means the same to a YAML parser, which refuses or folds some raw characters."""
    return _escaped(json.dumps(value, ensure_ascii=False, indent=indent))


def json_as_yaml(text: str) -> str:
    """Compact JSON as YAML with the same meaning. It stays JSON unless a key is very long.

    Characters past U+FFFF must be raw in `text`: YAML refuses JSON's pairs of surrogates.
    """
    text = _escaped(text)
    if len(text) < _LONGEST_PLAIN_KEY:
        return text
    # With escaped quotes masked, each key lies whole between the ends of two keys.
    masked = text.replace("\\\\", "..").replace('\\"', "..")
    if max(map(len, masked.split('":'))) >= _LONGEST_PLAIN_KEY:
        return _STRING.sub(_with_explicit_key, text)
    return text


def _with_explicit_key(found: re.Match[str]) -> str:
    string, colon = found.groups()
    return f"? {string} : " if colon and len(string) > _LONGEST_PLAIN_KEY else found[0]


def _escaped(text: str) -> str:
    if text.isascii() and "\x7f" not in text:
        return text
    return _UNSAFE_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _read(text: str, source: str, most_values: float) -> list[ParsedDocument]:
    if _COMMENTED_JSON.match(text):
        raise FormatError(f"{source}:1: not valid JSON: a comment; remove it")
    if not _MAYBE_JSON.match(text):
        return _read_yaml(text, source, most_values)
    try:
        return list(read_json(text, source))
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        not_json = FormatError(f"{source}:{error.lineno}: not valid JSON: {cause}")
    try:
        return _read_yaml(text, source, most_values)
    except FormatError:
        if _MEANT_AS_JSON.match(text) and "\n---" not in text:
            raise not_json from None
        raise


def _read_yaml(text: str, source: str, most_values: float) -> list[ParsedDocument]:
    from caulk.formats.yaml_reader import read_yaml

    return read_yaml(text, source, most_values)
