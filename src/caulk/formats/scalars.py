"""What an unquoted YAML word means to Go, which follows neither YAML 1.1 nor 1.2 exactly."""

import math
import re
import struct
from decimal import Decimal
from typing import TypeAlias

Scalar: TypeAlias = str | int | float | bool | None


def _spellings(*words: str) -> list[str]:
    return [spell(word) for word in words for spell in (str.lower, str.title, str.upper)]


_WORDS: dict[str, Scalar] = {
    **dict.fromkeys(_spellings("y", "yes", "on", "true"), True),
    **dict.fromkeys(_spellings("n", "no", "off", "false"), False),
    **dict.fromkeys(_spellings("", "~", "null"), None),
    **dict.fromkeys(_spellings(".inf", "+.inf"), math.inf),
    **dict.fromkeys(_spellings("-.inf"), -math.inf),
    **dict.fromkeys((".nan", ".NaN", ".NAN"), math.nan),
}
_INTEGER = re.compile(
    r"[-+]?(0x[0-9a-f]+|0o[0-7]+|0b[01]+|(?P<octal>0[0-7]*)|[1-9][0-9]{0,19})", re.IGNORECASE
)
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_FRACTION = re.compile(r"\.[0-9]+(_[0-9]+)*([eE][-+]?[0-9]+(_[0-9]+)*)?")


def resolve(word: str) -> Scalar:
    """The value of an unquoted word. Dates and ``1:20`` are text."""
    if word in _WORDS:
        return _WORDS[word]
    if word[0] not in "0123456789+-" and not _FRACTION.fullmatch(word):
        return word
    digits = word.replace("_", "")
    if match := _INTEGER.fullmatch(digits):
        integer = int(digits, 8 if match["octal"] else 0)
        if -(2**63) <= integer < (2**63 if digits[0] == "+" else 2**64):
            return integer
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        return number
    return word


def as_json(number: float) -> int | float:
    """Converts a float as Go's JSON encoder does, which writes 1e3 and 1000.0 as 1000."""
    if not math.isfinite(number):
        raise ValueError("JSON has no infinity or NaN; put the value in quotes")
    return int(Decimal(repr(number))) if number.is_integer() and abs(number) < 2**63 else number


def as_key(value: Scalar) -> str:
    """The string that a mapping's key becomes."""
    if value is None:
        raise ValueError("a key cannot be empty or null; put it in quotes")
    if isinstance(value, bool):
        return str(value).lower()
    return _float_key(value) if isinstance(value, float) else str(value)


def _float_key(number: float) -> str:
    """The fewest digits that identify the nearest 32-bit float, laid out as by Go's %g."""
    single = _single(number)
    if not math.isfinite(single):
        return str(single).replace("inf", ".inf").replace("nan", ".nan")
    candidates = (f"{single:.{places}e}" for places in range(9))
    shortest = next(text for text in candidates if _single(float(text)) == single)
    exponent = int(shortest.partition("e")[2])
    return f"{Decimal(shortest):f}" if -4 <= exponent < 6 else shortest


def _single(number: float) -> float:
    try:
        return float(struct.unpack("<f", struct.pack("<f", number))[0])
    except OverflowError:
        return math.copysign(math.inf, number)
