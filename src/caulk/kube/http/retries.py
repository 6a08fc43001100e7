"""How long to wait before another attempt."""

from caulk.kube.backoff import Backoff

_LONGEST_RETRY_AFTER = 30

# Ten of these pauses come to 1.6 s at most, so a server that is down is reported quickly.
_BACKOFF = Backoff(first=0.025, longest=0.2)


def pause_after_break(retries: int) -> float:
    """The seconds to wait after a connection was refused or broke."""
    return _BACKOFF.jittered(retries + 1)


def pause_asked_for(status: int, retry_after: str | None) -> float | None:
    """The seconds to wait, if the server asked for the request to be sent again."""
    if retry_after is None or (status != 429 and status < 500):
        return None
    try:
        return min(max(int(retry_after), 0), _LONGEST_RETRY_AFTER)
    except ValueError:
        return None
