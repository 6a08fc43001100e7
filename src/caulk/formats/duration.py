"""Durations as Go writes them, in flags and in objects."""

import re

from caulk.formats.errors import FormatError

_NANOSECONDS = {
    "ns": 1,
    "us": 10**3,
    "\N{MICRO SIGN}s": 10**3,
    "\N{GREEK SMALL LETTER MU}s": 10**3,
    "ms": 10**6,
    "s": 10**9,
    "m": 60 * 10**9,
    "h": 3600 * 10**9,
}
_TERM = re.compile(rf"([0-9]+(?:\.[0-9]*)?|\.[0-9]+)({'|'.join(_NANOSECONDS)})")
_DURATION = re.compile(rf"[-+]?(0|({_TERM.pattern})+)")
_LONGEST_TEXT = 100


def parse_duration(text: str) -> float:
    """The seconds in ``1h30m``, ``-1.5s`` or ``0``, as by Go's ``time.ParseDuration``."""
    if len(text) > _LONGEST_TEXT or not _DURATION.fullmatch(text):
        raise FormatError(
            f"{text[:_LONGEST_TEXT]!r} is not a duration such as 90s or 1h30m; "
            "the units are ns, us, ms, s, m and h"
        )
    total = sum(_nanoseconds(*term) for term in _TERM.findall(text))
    if text.startswith("-"):
        total = -total
    if not -(2**63) <= total < 2**63:
        raise FormatError(f"{text!r} is beyond the longest duration, about 292 years")
    return total / 10**9


def _nanoseconds(number: str, unit: str) -> int:
    whole, _, fraction = number.partition(".")
    return int(int(whole + fraction) * _NANOSECONDS[unit] // 10 ** len(fraction))
