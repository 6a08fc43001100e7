"""Everything that can go wrong between caulk and an API server.

::

    Error
    ├── ConfigError       the kubeconfig, credentials or settings are wrong
    ├── UsageError        the calling code is wrong
    ├── Unreachable       no whole answer came; a write may have landed all the same
    │   └── Garbled       what came is nonsense, or over a limit
    ├── UnknownKind       the server does not serve this kind
    ├── Misfit            an object exists, but does not fit its model
    ├── CommandFailed     a command in a pod exited with a code other than 0
    └── ApiError          the server refused
        ├── Unauthorized  401
        ├── Forbidden     403
        ├── NotFound      404
        ├── Conflict      409
        ├── Expired       410
        ├── Invalid       422
        └── Throttled     429

Every message is fit to show to a person without a traceback.
"""

from collections.abc import Sequence
from subprocess import CalledProcessError

import msgspec

_LONGEST_MESSAGE = 4096


class Error(Exception):
    """The base of caulk's errors."""


class ConfigError(Error):
    """The kubeconfig, credentials or settings are wrong."""


class UsageError(Error):
    """The calling code is wrong. The message says what to change."""


class Unreachable(Error):
    """No whole answer came from the server. A write may have landed all the same."""


class Garbled(Unreachable):
    """What the server sent is not Kubernetes JSON, or is over a limit."""


class UnknownKind(Error):
    """The server does not serve this kind."""


class Misfit(Error):
    """An object exists, but does not fit its model."""


class CommandFailed(Error, CalledProcessError):
    """A command in a pod exited with a `returncode` other than 0.

    It also has the `cmd`, `stdout` and `stderr`. The message leaves out the command's arguments.
    """

    def __init__(
        self, message: str, returncode: int, cmd: Sequence[str], stdout: str, stderr: str
    ) -> None:
        CalledProcessError.__init__(self, returncode, cmd, stdout, stderr)
        self._message = message

    def __str__(self) -> str:
        return self._message

    def __repr__(self) -> str:
        return f"CommandFailed({self._message!r})"


class Cause(msgspec.Struct, frozen=True):
    """One of the server's reasons for a refusal, often about one field."""

    reason: str = ""
    message: str = ""
    field: str = ""


class ApiError(Error):
    """The server refused a request. Branch on `reason` and `causes`, never on the message."""

    def __init__(
        self, status: int, reason: str, message: str, causes: Sequence[Cause] = ()
    ) -> None:
        super().__init__(status, reason, message)
        self.status = status
        self.reason = reason
        self.message = message
        self.causes = tuple(causes)

    def __str__(self) -> str:
        return f"{self.message} ({self.status} {self.reason}".rstrip() + ")"

    def caused_by(self, reason: str) -> bool:
        return any(cause.reason == reason for cause in self.causes)


class Unauthorized(ApiError):
    """401: the server does not accept these credentials."""


class Forbidden(ApiError):
    """403: permission is missing, or an admission rule said no."""


class NotFound(ApiError):
    """404: there is no such object, namespace or kind."""


class Conflict(ApiError):
    """409: the object already exists, or is not at the version or UID that was given."""


class Expired(ApiError):
    """410: the server no longer remembers that version or page."""


class Invalid(ApiError):
    """422: the object fails validation. For a duplicate ``nodePort`` the status is 500."""


class Throttled(ApiError):
    """429: the server was still too busy after every retry."""


_BY_STATUS: dict[int, type[ApiError]] = {
    401: Unauthorized,
    403: Forbidden,
    404: NotFound,
    409: Conflict,
    410: Expired,
    422: Invalid,
    429: Throttled,
}


class _Details(msgspec.Struct):
    causes: list[Cause] = []


class _Status(msgspec.Struct):
    code: int = 0
    reason: str = ""
    message: str = ""
    details: _Details | None = None


def api_error(status: int, body: bytes) -> ApiError:
    """The error for a refusal, whose body may be a Status or plain text.

    For an error inside a watch stream pass 0: there, only the body has the code.
    """
    try:
        said = msgspec.json.decode(body, type=_Status)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        said = _Status()
    message = said.message or body[:_LONGEST_MESSAGE].decode(errors="replace").strip()
    if len(message) > _LONGEST_MESSAGE:
        # Cut between words, so that no part of a value is left for redaction to miss.
        message = message[:_LONGEST_MESSAGE].rpartition(" ")[0] + " …"
    status = status or said.code or 500
    if status == 500 and message.startswith("duplicate nodePort: "):
        # The server finds this while it allocates ports, before validation, and gives no cause.
        duplicate = Cause("FieldValueDuplicate", message, "spec.ports")
        return Invalid(status, said.reason, message, [duplicate])
    return _BY_STATUS.get(status, ApiError)(
        status,
        said.reason,
        message or "the server gave no reason",
        said.details.causes if said.details else (),
    )
