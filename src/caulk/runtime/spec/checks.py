"""Checks of the arguments that authors give. Each returns its value, or raises `UsageError`."""

import re

from caulk.kube.errors import UsageError


def check_name(what: str, name: str, longest: int = 63) -> str:
    valid = isinstance(name, str) and re.fullmatch(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?", name)
    if not valid or len(name) > longest:
        raise UsageError(
            f"{name!r} cannot name {what}: use up to {longest} lower-case letters, digits and '-'"
        )
    return name


def check_seconds(argument: str, value: float, *, zero: bool = False) -> float:
    number = isinstance(value, (int, float)) and not isinstance(value, bool)
    if not number or not 0 <= value < float("inf") or (value == 0 and not zero):
        least = "zero or more" if zero else "more than zero"
        raise UsageError(f"{argument} is a number of seconds, {least}, not {value!r}")
    return value


def check_count(argument: str, value: int) -> int:
    if not isinstance(value, int) or value < 1:
        raise UsageError(f"{argument} is a whole number, one or more, not {value!r}")
    return value


def check_reason(reason: str) -> str:
    """Applies the server's rule for a condition's reason.

    The error does not quote the reason, which could be any text, even a credential.
    """
    if not (isinstance(reason, str) and re.fullmatch(r"[A-Za-z][\w,:]{0,127}", reason, re.ASCII)):
        raise UsageError(
            'a reason is one word, such as "CannotConnect": put the rest in the message'
        )
    return reason
