"""Keeping the values of Secrets out of text that people will read."""

import base64
import binascii
import contextlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import quote, quote_plus

from caulk.kube.errors import ApiError, Cause

HIDDEN = "[secret]"
SHORTEST = 4
"""Hiding shorter values would shred every message, and show them by where the holes are."""

_LONG_LINE = 16
_NEVER_ESCAPED = re.compile(r"[\w.~-]*", re.ASCII)
_GO_JSON = {ord(each): f"\\u{ord(each):04x}" for each in "<>&\u2028\u2029\ufffd"}
"""What encoding/json escapes beyond need."""
_GO_QUOTED = {code: f"\\x{code:02x}" for code in (*range(32), 127)} | {
    ord(each): f"\\{letter}" for each, letter in zip('\a\b\f\n\r\t\v"\\', 'abfnrtv"\\', strict=True)
}
"""What ``%q`` escapes of ASCII."""
# The server quotes a value of the wrong type, and the whole Secret when a patch does not decode.
_ECHO = re.compile(r"(, got &|\bpatch: Invalid value: ).*", re.DOTALL)


def spellings(
    secret: Mapping[str, Any], keys: re.Pattern[str] | None = None, *, escaped: bool = True
) -> Iterator[str]:
    """Each way in which this Secret's values are likely to turn up in a message.

    The `escaped` ones take most of the time, and matter only to a text that `has_escapes`.
    """
    for field in ("data", "stringData"):
        values = secret.get(field)
        for key, given in values.items() if isinstance(values, Mapping) else ():
            if keys and not keys.match(key):
                continue
            yield from _spell(value := str(given), escaped)
            if field == "stringData":
                yield base64.b64encode(value.encode(errors="replace")).decode()
                continue
            with contextlib.suppress(binascii.Error, ValueError):
                raw = base64.b64decode(value, validate=True)
                if escaped:
                    yield repr(raw)[2:-1]
                yield from _spell(raw.decode(errors="replace"), escaped)


def has_escapes(text: str) -> bool:
    return "\\" in text or "%" in text or "+" in text


def _spell(value: str, escaped: bool) -> Iterator[str]:
    yield (value := value.removeprefix("\ufeff").strip())
    if escaped and not _NEVER_ESCAPED.fullmatch(value):
        quoted = {repr(value)[1:-1], value.translate(_GO_QUOTED), *_in_json(value)}
        yield from quoted.union(*map(_in_json, quoted))  # a JSON log quotes a message once more
        raw = value.encode(errors="replace")
        yield from {quote(raw, safe=""), quote(raw), quote_plus(raw)}
    yield from (line for line in map(str.strip, value.splitlines()) if len(line) >= _LONG_LINE)


def _in_json(text: str) -> set[str]:
    """As Python writes it, as most others do, and as Go does."""
    least = json.dumps(text, ensure_ascii=False)[1:-1]
    return {json.dumps(text)[1:-1], least, least.translate(_GO_JSON)}


def hide(text: str, secrets: Iterable[str]) -> str:
    found = {secret for secret in secrets if len(secret) >= SHORTEST and secret in text}
    if not found:
        return text
    return re.sub("|".join(map(re.escape, sorted(found, key=len, reverse=True))), HIDDEN, text)


def _as_secrets(sent: object) -> Iterator[Mapping[str, Any]]:
    """What was sent, as Secrets. Each value of a JSON Patch counts as a Secret of its own."""
    if isinstance(sent, Mapping):
        yield sent
    for step in sent if isinstance(sent, list) else ():
        if isinstance(step, Mapping) and (value := step.get("value")) is not None:
            field, _, key = str(step.get("path")).removeprefix("/").partition("/")
            yield from _as_secrets({field: {key: value} if key else value} if field else value)


def hide_in_refusal(error: ApiError, sent: object) -> None:
    """Cleans the server's answer to a write of a Secret."""
    secrets = [each for secret in _as_secrets(sent) for each in spellings(secret)]
    wrong = " (a value is of the wrong type, or not base64)"
    error.message = hide(_ECHO.sub(rf"\1{HIDDEN}{wrong}", error.message), secrets)
    error.causes = tuple(
        Cause(c.reason, HIDDEN if c.field == "patch" else hide(c.message, secrets), c.field)
        for c in error.causes
    )
    error.args = (error.status, error.reason, error.message)
