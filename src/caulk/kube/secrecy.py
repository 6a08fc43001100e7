"""Redacting credentials from text that people will read, and changing nothing else in it.

`secret_search` decides which parts of a Secret to hide. This module lists the encodings in which
each part may appear (its spellings), and replaces them.
"""

import base64
import contextlib
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote, quote_plus

from caulk.formats.errors import FormatError
from caulk.formats.text import decode
from caulk.kube.errors import ApiError, Cause

# The search compiles some thirty patterns, so it is imported when the first Secret is seen.
if TYPE_CHECKING:
    from caulk.kube.secret_heuristics import KeyClass
    from caulk.kube.secret_search import Found

HIDDEN = "[secret]"
SHORTEST = 3
"""Shorter values are not hidden: that would ruin every message, and the gaps would reveal them."""

_COULD_BE_A_WORD = re.compile(
    r"(?s:.{,5})|\d{,7}|(?=.{,19}$)(?:(?:[A-Z]?[a-z]++|[A-Z]++)(?:[-_. ]|$))+"
)
# A word also begins after an escape such as \n or %3A, after a colour code, and after mysql's -p.
_WORD_START = re.compile(
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-Fa-f]{2})|(?<=\\x[0-9a-f]{2})|(?<=\\u[0-9a-f]{4})"
    r"|(?<=[\[;]\dm)|(?<=[\[;]\d\dm)|(?<=\W-p))"
)
_WORD_END = re.compile(r"(?![A-Za-z0-9])")
_NEVER_ESCAPED = re.compile(r"[\w.~-]*", re.ASCII)
GO_JSON = {ord(each): f"\\u{ord(each):04x}" for each in "<>&\u2028\u2029\ufffd"}
"""The characters that Go's encoding/json escapes although JSON does not require it."""
_GO_QUOTED = {code: f"\\x{code:02x}" for code in (*range(32), 127)} | {
    ord(each): f"\\{letter}" for each, letter in zip('\a\b\f\n\r\t\v"\\', 'abfnrtv"\\', strict=True)
}
"""The ASCII characters that Go's ``%q`` escapes."""
# The server quotes a value of the wrong type, and the whole Secret when a patch does not decode.
_ECHO = re.compile(r"(, got &|\bpatch: Invalid value: ).*", re.DOTALL)


class SecretValue(NamedTuple):
    """One value of a Secret, with all else that decides what must be hidden of it."""

    text: str
    is_base64: bool
    named: "KeyClass"


def values_of(secret: Mapping[str, Any]) -> Iterator[SecretValue]:
    """The values of a Secret, which may be malformed, or only a patch of one."""
    from caulk.kube.secret_heuristics import classify_in_secret

    for field in ("data", "stringData"):
        values = secret.get(field)
        for key, given in values.items() if isinstance(values, Mapping) else ():
            text = given if isinstance(given, str) else json.dumps(given, default=str)
            yield SecretValue(text, field == "data", classify_in_secret(secret, str(key)))


def credentials_of(value: SecretValue) -> Iterator["Found"]:
    """What must be hidden of one value of a Secret."""
    from caulk.kube.secret_search import Found, search

    try:
        raw = base64.b64decode(value.text, validate=True) if value.is_base64 else None
    except ValueError:
        raw = None
    raw = value.text.encode(errors="replace") if raw is None else raw
    readings = {raw.decode(errors="replace")}
    # The value is also decoded in the way that caulk reads a file from a Secret.
    with contextlib.suppress(FormatError):
        readings.add(decode(raw, source="a Secret"))
    if found := {each for reading in readings for each in search(reading, value.named)}:
        certain = any(each.certain for each in found)
        yield from (*found, Found(base64.b64encode(raw).decode(), certain))
        if not raw.isascii():
            yield Found(repr(raw)[2:-1], certain)


def credentials(secret: Mapping[str, Any]) -> Iterator["Found"]:
    """What must be hidden of a Secret."""
    return (each for value in values_of(secret) for each in credentials_of(value))


def credentials_in(values: object) -> Iterator["Found"]:
    """What must be hidden of any JSON that may hold credentials, such as a chart's values."""
    from caulk.kube.secret_heuristics import KeyClass
    from caulk.kube.secret_search import search

    for found in search(values, KeyClass.UNKNOWN, depth=1):
        yield found
        yield found._replace(text=base64.b64encode(found.text.encode(errors="replace")).decode())


def spellings(secret: Mapping[str, Any], *, escaped: bool = True) -> Iterator[str]:
    """Each way in which this Secret's credentials are likely to turn up in a message."""
    return spell(credentials(secret), escaped=escaped)


def spell(found: Iterable["Found"], *, escaped: bool = True) -> Iterator[str]:
    """Yields the spellings of each value.

    The `escaped` ones take most of the time, and are needed only for a text that `has_escapes`.
    """
    for text in {each.text for each in found}:
        yield from _spell(text, escaped)


def has_escapes(text: str) -> bool:
    return "\\" in text or "%" in text or "+" in text


def _spell(value: str, escaped: bool) -> Iterator[str]:
    yield value
    if escaped and not _NEVER_ESCAPED.fullmatch(value):
        quoted = {repr(value)[1:-1], value.translate(_GO_QUOTED), *_in_json(value)}
        yield from quoted.union(*map(_in_json, quoted))  # a JSON log quotes a message once more
        raw = value.encode(errors="replace")
        yield from {quote(raw, safe=""), quote(raw), quote_plus(raw), repr(raw)[2:-1]}


def _in_json(text: str) -> set[str]:
    """Returns the text as the JSON encoders of Python, of Go and of most others escape it."""
    least = json.dumps(text, ensure_ascii=False)[1:-1]
    return {json.dumps(text)[1:-1], least, least.translate(GO_JSON)}


def hide(text: str, secrets: Iterable[str], public: Collection[str] = ()) -> str:
    """Replaces each secret, unless it lies within one of the `public` texts.

    One that could be a word is replaced only where it is a whole word.
    """
    found = {secret for secret in secrets if len(secret) >= SHORTEST and secret in text}
    if not found:
        return text
    spared = [span for each in public if each for span in _spans(text, each, whole_word=False)]
    spans = sorted(
        (start, end)
        for secret in found
        for start, end in _spans(text, secret, whole_word=bool(_COULD_BE_A_WORD.fullmatch(secret)))
        if not any(first <= start and end <= last for first, last in spared)
    )
    pieces, done = list[str](), 0
    for start, end in spans:
        # A span that overlaps the previous one is merged with it.
        if start >= done:
            pieces += text[done:start], HIDDEN
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def _spans(text: str, part: str, *, whole_word: bool) -> Iterator[tuple[int, int]]:
    """Finds each occurrence of `part`. It uses no regex, as `re` would cache the secret."""
    start = text.find(part)
    while start >= 0:
        end = start + len(part)
        if whole_word and not (_WORD_START.match(text, start) and _WORD_END.match(text, end)):
            end = start + 1
        else:
            yield start, end
        start = text.find(part, end)


def _as_secrets(sent: object) -> Iterator[Mapping[str, Any]]:
    """What was sent, as Secrets. Each value of a JSON Patch counts as a Secret of its own."""
    if isinstance(sent, Mapping):
        yield sent
    for step in sent if isinstance(sent, list) else ():
        if isinstance(step, Mapping) and (value := step.get("value")) is not None:
            field, _, key = str(step.get("path")).removeprefix("/").partition("/")
            yield from _as_secrets({field: {key: value} if key else value} if field else value)


def hide_in_refusal(error: ApiError, sent: object) -> None:
    """Redacts the server's refusal of a write to a Secret."""
    secrets = [each for secret in _as_secrets(sent) for each in spellings(secret)]
    wrong = " (a value is of the wrong type, or not base64)"
    error.message = hide(_ECHO.sub(rf"\1{HIDDEN}{wrong}", error.message), secrets)
    error.causes = tuple(
        Cause(c.reason, HIDDEN if c.field == "patch" else hide(c.message, secrets), c.field)
        for c in error.causes
    )
    error.args = (error.status, error.reason, error.message)
