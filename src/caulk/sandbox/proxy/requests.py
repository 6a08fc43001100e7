"""An HTTP request as Kubernetes understands it."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

import msgspec

MUTATING_VERBS = frozenset({"create", "update", "patch", "apply", "delete", "deletecollection"})
VERBS = MUTATING_VERBS | {"get", "list", "watch", "discovery"}

_REVIEW_GROUPS = frozenset({"authentication.k8s.io", "authorization.k8s.io"})
_POD_STREAMS = frozenset({"exec", "attach", "portforward"})
_DISCOVERY = re.compile(r"/(api(/[^/]+)?|apis(/[^/]+){0,2}|version|openapi/.*)/?")
_RESOURCE = re.compile(
    r"""
    /(api|apis/(?P<group>[^/]+))/[^/]+
    (?P<watch>/watch)?                                         # the old spelling of ?watch=true
    (/namespaces/(?P<namespace>[^/]+)(?!/(status|finalize)$))? # not a Namespace's own subresource
    /(?P<resource>[^/]+)
    (/(?P<name>[^/]+)(/(?P<subresource>[^/]+).*)?)?/?
    """,
    re.VERBOSE,
)
_NAME_SELECTOR = re.compile(r"(?:^|,)metadata\.name==?([^,]+)")


@dataclass(kw_only=True, slots=True, eq=False)
class Request:
    """One request that reached the proxy. A part that it lacks is the empty string."""

    method: str
    path: str
    query: dict[str, str]
    verb: str
    """One of `VERBS`."""
    group: str = ""
    resource: str = ""
    subresource: str = ""
    namespace: str = ""
    name: str = ""
    """The object's name, from the path, a create's JSON body or a `metadata.name` selector."""
    status: int | None = None
    """The reply's status, or None until there is one. It is set even if a fault loses the reply."""
    body: bytes = field(default=b"", repr=False)
    reply_size: int = 0
    """The bytes of the reply's body as it was sent, or 0 for a stream, such as a watch."""
    user_agent: str = ""
    time: float = field(default_factory=time.monotonic)
    """When the request arrived, by `time.monotonic`."""
    fault: str | None = None
    """The last fault that affected the request, by the name of the proxy's method."""

    @property
    def is_write(self) -> bool:
        """Whether the request asks to store a change, as dry runs, reviews and exec do not."""
        if self.subresource in _POD_STREAMS:
            return False
        lasting = "dryRun" not in self.query and self.group not in _REVIEW_GROUPS
        return self.verb in MUTATING_VERBS and lasting and not self._dry_by_options

    @property
    def _dry_by_options(self) -> bool:
        return self.method == "DELETE" and bool(_peek(self.body).dry_run)


def parse(
    method: str, path: str, query: Mapping[str, str], headers: Mapping[str, str], body: bytes
) -> Request:
    request = Request(
        method=method,
        path=path,
        query=dict(query),
        verb="discovery",
        user_agent=headers.get("User-Agent", ""),
    )
    if _DISCOVERY.fullmatch(path):
        return request
    parts = found.groupdict("") if (found := _RESOURCE.fullmatch(path)) else {}
    watch = bool(parts.pop("watch", ""))
    for part, value in parts.items():
        setattr(request, part, value)
    request.verb = "watch" if watch else _verb(request, headers.get("Content-Type", ""))
    request.name = request.name or _implied_name(request, body)
    # A TokenReview's body is a credential, so it is not kept.
    if request.resource != "tokenreviews":
        request.body = body
    return request


def _verb(request: Request, content_type: str) -> str:
    collection = bool(request.resource) and not request.name
    match request.method:
        case "POST":
            return "create"
        case "PUT":
            return "update"
        case "PATCH":
            return "apply" if content_type.startswith("application/apply-patch") else "patch"
        case "DELETE":
            return "deletecollection" if collection else "delete"
        case _ if collection and request.query.get("watch", "0").lower() not in ("0", "false"):
            return "watch"
        case _:
            return "list" if collection else "get"


def _implied_name(request: Request, body: bytes) -> str:
    if request.verb == "create":
        return _peek(body).metadata.name
    selected = _NAME_SELECTOR.search(request.query.get("fieldSelector", ""))
    return selected[1] if selected else ""


class _Metadata(msgspec.Struct, frozen=True):
    name: str = ""


class _Body(msgspec.Struct, rename="camel"):
    metadata: _Metadata = _Metadata()
    dry_run: list[str] = []


def _peek(body: bytes) -> _Body:
    try:
        return msgspec.json.decode(body, type=_Body)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return _Body()
