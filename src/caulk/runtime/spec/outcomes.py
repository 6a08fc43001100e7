"""How a pass can end."""

import enum

import msgspec

from caulk.kube.errors import ApiError, Error, Misfit, UsageError
from caulk.runtime.spec.checks import check_reason, check_seconds


class Wait(Exception):
    """Not yet. This is no error: it is logged in one line and shows in ``Ready``.

    The object wakes when anything that the pass read changes, and otherwise after `after`
    seconds: by default one, doubling to a minute.
    """

    def __init__(
        self, message: str, *, after: float | None = None, reason: str = "Waiting"
    ) -> None:
        super().__init__(message)
        self.after = None if after is None else check_seconds("after=", after, zero=True)
        self.reason = check_reason(reason)


class Fail(Exception):
    """Trying again would not help. Only a change to the object, or to what it read, wakes it."""

    def __init__(self, message: str, *, reason: str = "Failed") -> None:
        super().__init__(message)
        self.reason = check_reason(reason)


class NotOurs(Error):
    """An object is not a child of the pass's object, and so has been left as it is."""


class RetryAfter(Error):
    """An error that says how long to wait before the next attempt, in place of the back-off."""

    def __init__(self, message: str, *, reason: str, after: float | None = None) -> None:
        super().__init__(message)
        self.reason = reason
        self.after = after


class Superseded(Error):
    """The pass stops because its object has gone or changed. A change brings another pass."""


class Undecided(Wait, Superseded):
    """A `Wait` that is not reported, because the answer is sure to come and wake the object."""


class TimedOut(Exception):
    """The pass was cancelled at its controller's time-out."""


class Result(enum.Enum):
    DONE = enum.auto()
    SUPERSEDED = enum.auto()
    WAIT = enum.auto()
    FAIL = enum.auto()
    ERROR = enum.auto()


class Outcome(msgspec.Struct, frozen=True):
    result: Result
    reason: str = "Reconciled"
    message: str = ""
    after: float | None = None
    bug: BaseException | None = None
    """The exception, if it points to a mistake in the code and so is logged with its traceback."""


def outcome_of(error: BaseException) -> Outcome:
    # A task group raises several errors at once, and the most severe decides the outcome.
    if isinstance(error, BaseExceptionGroup):
        return max(map(outcome_of, error.exceptions), key=lambda outcome: outcome.result.value)
    try:
        text = str(error)
    except Exception:
        text = ""
    if isinstance(error, Superseded):
        return Outcome(Result.SUPERSEDED, message=text)
    if isinstance(error, Wait):
        return Outcome(Result.WAIT, error.reason, text or "not yet", error.after)
    if isinstance(error, Fail):
        return Outcome(Result.FAIL, error.reason, text or "failed")
    if isinstance(error, ApiError) and error.caused_by("NamespaceTerminating"):
        return Outcome(Result.WAIT, "NamespaceTerminating", error.message)
    if isinstance(error, RetryAfter):
        return Outcome(Result.ERROR, error.reason, text, error.after)
    if isinstance(error, TimedOut):
        return Outcome(Result.ERROR, "TimedOut", text, bug=error)
    if isinstance(error, (NotOurs, Misfit)):
        return Outcome(Result.ERROR, type(error).__name__, text)
    if isinstance(error, Error):
        return Outcome(
            Result.ERROR, "Error", text, bug=error if isinstance(error, UsageError) else None
        )
    return Outcome(Result.ERROR, "Error", f"{type(error).__name__}: {text}".rstrip(": "), bug=error)
