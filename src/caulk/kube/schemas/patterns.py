"""Finding the parts of a Python regular expression that the server's RE2 does not share."""

import re

_MOST_REPEATS = 1000

_TOKEN = re.compile(
    r"""  \\.
        | \[ \^? \]? (?: \\. | [^\]] )* \]
        | \(\? (?: P< | [-a-zA-Z]* [:)] | <?[=!] | P= | . )
        | (?: [*+?] | \{ [0-9,]+ \} ) [+?]?
        | .
    """,
    re.VERBOSE | re.DOTALL,
)
_SHARED_GROUP = re.compile(r"\(\?(P<|[-ims]*[:)])")
_SHARED_ESCAPES = "afnrtvxdDsSwW0"
_ASSERTIONS = "AbB"
_COUNTED = re.compile(r"\{([0-9]*),?([0-9]*)\}")


def unshared(pattern: str) -> str | None:
    """The first part of a valid Python pattern that RE2 refuses or reads another way."""
    # For each open group, this holds the highest repeat count of anything inside it.
    repeats = [1]
    last = 1
    for token in _TOKEN.findall(pattern):
        if part := _unshared_part(token):
            return part
        if counted := _COUNTED.match(token):
            last *= int(counted[2] or counted[1])
            if last > _MOST_REPEATS:
                return f"more than {_MOST_REPEATS} repeats"
        else:
            last = repeats.pop() if token == ")" else 1
            if token.startswith("(") and not token.endswith(")"):
                repeats.append(1)
        repeats[-1] = max(repeats[-1], last)
    return None


def _unshared_part(token: str) -> str | None:
    if token.startswith("(?"):
        return None if _SHARED_GROUP.fullmatch(token) else token
    if token.startswith("{,") or (len(token) > 1 and token[0] in "*+?{" and token[-1] == "+"):
        return token
    in_class = token.startswith("[")
    if in_class and (posix := re.search(r"\[:\^?[a-z]+:\]", token[1:])):
        return posix[0]
    allowed = _SHARED_ESCAPES if in_class else _SHARED_ESCAPES + _ASSERTIONS
    for escaped in re.findall(r"\\(.)", token, re.DOTALL):
        if not escaped.isascii() or (escaped.isalnum() and escaped not in allowed):
            return f"\\{escaped}"
    return None
