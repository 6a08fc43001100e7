"""What keeps a process from writing during ``--dry-run``. `Transport` gives it every request."""

import abc
import re
from collections.abc import Mapping
from typing import NamedTuple, NoReturn
from urllib.parse import unquote

import msgspec

_PATH = re.compile(
    r"/(?:api|apis/(?P<group>[^/]+))/(?P<version>[^/]+)"
    r"(?:/namespaces/(?P<namespace>[^/]+)(?!/(?:status|finalize)$))?"
    r"/(?P<resource>[^/]+)(?:/(?P<name>[^/]+)(?:/(?P<subresource>[^/]+))?)?"
)
_WITH_DRY_RUNS = ("", "status", "scale", "eviction", "resize", "ephemeralcontainers", "approval")
"""Other subresources may ignore ``dryRun``. A proxy, for one, hands the request to a pod."""
_REVIEW_GROUPS = ("authentication.k8s.io", "authorization.k8s.io")


class OutgoingRequest(NamedTuple):
    method: str
    path: str
    query: Mapping[str, str]
    body: bytes | None
    content_type: str


class ResourcePath(NamedTuple):
    """The parts of a path. Those that it lacks are empty."""

    group: str
    version: str
    namespace: str
    resource: str
    name: str
    subresource: str

    @classmethod
    def parse(cls, path: str) -> "ResourcePath | None":
        match = _PATH.fullmatch(unquote(path))
        return cls(**match.groupdict("")) if match else None

    @property
    def is_review(self) -> bool:
        """Whether a POST to it only asks a question."""
        return self.group in _REVIEW_GROUPS


class DryRun(abc.ABC):
    @abc.abstractmethod
    def stop(self, why: str) -> NoReturn:
        """Ends the pass, which is about to do something that has no dry run."""

    @abc.abstractmethod
    async def answer(self, transport: object, request: OutgoingRequest) -> bytes | None:
        """Returns the reply that the server would give if the writes so far had been stored.

        `None` leaves the request to the server.
        """

    def disarm(self, request: OutgoingRequest) -> OutgoingRequest:
        """Returns the request in a form that stores nothing, or stops the pass if it has none."""
        if request.method in ("GET", "HEAD"):
            return request
        path = ResourcePath.parse(request.path)
        # The deprecated form /api/v1/proxy/… has "proxy" where a resource would be.
        if path is None or path.subresource not in _WITH_DRY_RUNS or path.resource == "proxy":
            self.stop(f"{request.method} {request.path} has no dry run")
        if path.is_review:
            return request
        if request.method == "DELETE" and request.body:
            # The server ignores the query of a delete that has a body.
            options = {**msgspec.json.decode(request.body, type=dict), "dryRun": ["All"]}
            request = request._replace(body=msgspec.json.encode(options))
        return request._replace(query={**request.query, "dryRun": "All"})
