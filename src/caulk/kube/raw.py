"""A request that no verb covers, to a path that the caller gives."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec

from caulk.kube.codec import encode, plain
from caulk.kube.errors import ApiError, Misfit, UsageError
from caulk.kube.http.transport import Transport
from caulk.kube.secrecy import hide_in_refusal

_PATH = re.compile(r"/[-\w.~%!$&'()*+,;=:@/]*", re.ASCII)
_SECRETS_PATH = re.compile(r"/api/v1/namespaces/[^/]+/secrets\b")


async def raw_request(
    transport: Transport,
    method: str,
    path: str,
    body: object,
    query: Mapping[str, str] | None,
    content_type: str,
) -> Any:
    """Returns JSON, or else text."""
    if not _PATH.fullmatch(path):
        raise UsageError(
            f'{path!r} is not a path such as "/version": percent-encode odd characters, '
            "and give parameters as query="
        )
    said = plain(body)
    try:
        reply = await transport.request(
            method.upper(),
            path,
            query=query,
            body=None if body is None else encode(said, content_type),
            content_type=content_type,
            accept="application/json, */*",
        )
    except ApiError as error:
        if _SECRETS_PATH.match(path):
            hide_in_refusal(error, said)
        raise
    if not (reply.body and reply.content_type.startswith("application/json")):
        return reply.body.decode(errors="replace")
    try:
        return msgspec.json.decode(reply.body)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Misfit(f"the answer from {path} cannot be read as JSON: {error}") from None
