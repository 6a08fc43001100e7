"""The refusals that the proxy makes up, worded as an API server would."""

import json

_REASONS = {
    400: "BadRequest",
    401: "Unauthorized",
    403: "Forbidden",
    404: "NotFound",
    405: "MethodNotAllowed",
    406: "NotAcceptable",
    409: "Conflict",
    410: "Expired",
    413: "RequestEntityTooLarge",
    415: "UnsupportedMediaType",
    422: "Invalid",
    429: "TooManyRequests",
    500: "InternalError",
    503: "ServiceUnavailable",
    504: "Timeout",
}


def status(code: int, message: str, retry_after: int | None = None) -> dict[str, object]:
    return {
        "kind": "Status",
        "apiVersion": "v1",
        "metadata": {},
        "status": "Failure",
        "message": message,
        "reason": _REASONS.get(code, ""),
        "details": {} if retry_after is None else {"retryAfterSeconds": retry_after},
        "code": code,
    }


def expired_event() -> bytes:
    expired = status(410, "too old resource version (injected by the sandbox's proxy)")
    return json.dumps({"type": "ERROR", "object": expired}).encode() + b"\n"
