"""How a simulated API server refuses a request."""

from caulk.clusters.api.base import Json

_REASONS = {
    400: "BadRequest",
    403: "Forbidden",
    404: "NotFound",
    405: "MethodNotAllowed",
    409: "Conflict",
    410: "Expired",
    413: "RequestEntityTooLarge",
    415: "UnsupportedMediaType",
    422: "Invalid",
}


class RequestRefusal(Exception):
    def __init__(self, code: int, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.code, self._reason = code, reason or _REASONS[code]

    @property
    def status(self) -> Json:
        said = {"code": self.code, "reason": self._reason, "message": str(self)}
        return {"apiVersion": "v1", "kind": "Status", "metadata": {}, "status": "Failure", **said}


def check_preconditions(stored: Json, uid: str | None, version: str | None) -> None:
    own = stored["metadata"]
    if (uid and uid != own["uid"]) or (version and version != own["resourceVersion"]):
        raise RequestRefusal(409, f'"{own["name"]}" has been modified: read it and try again')
