"""Authorizing scrapes: a TokenReview says who is asking, and a SubjectAccessReview if they may."""

import asyncio
import hashlib
import logging
import re
import time
from collections import OrderedDict, deque
from http import HTTPStatus

import msgspec

from caulk.kube.codec import Json
from caulk.kube.errors import ApiError, Error, Forbidden
from caulk.kube.http.transport import Transport
from caulk.runtime.serving.messages import HttpError, HttpRequest

log = logging.getLogger("caulk")

ALLOWED_FOR = 60.0
REFUSED_FOR = 10.0
REMEMBERED = 256
"""The most allowed tokens that are remembered, and the most refused ones."""
NEW_TOKENS_PER_SECOND = 20
"""The limit on reviews of tokens that were never allowed, so callers cannot flood the cluster."""
REVIEW_TIMEOUT = 10.0

_BEARER = re.compile(r"bearer +([!-~]+)", re.IGNORECASE | re.ASCII)
_TOKEN_REVIEWS = "/apis/authentication.k8s.io/v1/tokenreviews"
_ACCESS_REVIEWS = "/apis/authorization.k8s.io/v1/subjectaccessreviews"


class ScrapeAuthorizer:
    def __init__(self, transport: Transport, path: str) -> None:
        self._transport = transport
        self._path = path
        # The two are kept apart, so that many bad tokens cannot push the good ones out.
        self._allowed = _Verdicts()
        self._refused = _Verdicts()
        self._new_tokens: deque[float] = deque(maxlen=NEW_TOKENS_PER_SECOND)
        self._concurrency = asyncio.Semaphore(4)
        self._last_error = ""

    async def admit(self, request: HttpRequest) -> None:
        """Raises `HttpError` unless the request's token may read the metrics."""
        bearer = _BEARER.fullmatch(request.headers.get("authorization", ""))
        verdict = await self._verdict(bearer[1]) if bearer else HTTPStatus.UNAUTHORIZED
        if verdict is HTTPStatus.UNAUTHORIZED:
            raise HttpError(
                verdict,
                "send a bearer token that the cluster accepts",
                {"WWW-Authenticate": "Bearer"},
            )
        if verdict is HTTPStatus.FORBIDDEN:
            raise HttpError(
                verdict,
                "this account needs a ClusterRole with the rule "
                f"{{nonResourceURLs: [{self._path}], verbs: [get]}}",
            )

    async def _verdict(self, token: str) -> HTTPStatus:
        digest = hashlib.sha256(token.encode()).digest()
        if verdict := self._allowed.fresh(digest) or self._refused.fresh(digest):
            return verdict
        if digest not in self._allowed:
            self._count_new_token()
        try:
            async with asyncio.timeout(REVIEW_TIMEOUT), self._concurrency:
                verdict = await self._review(token)
        except (Error, TimeoutError) as error:
            self._log_once(error)
            raise HttpError(
                HTTPStatus.SERVICE_UNAVAILABLE,
                "the cluster could not review the token: see the operator's log",
            ) from None
        self._last_error = ""
        if verdict is HTTPStatus.OK:
            self._allowed.keep(digest, verdict, ALLOWED_FOR)
        else:
            self._allowed.pop(digest, None)
            self._refused.keep(digest, verdict, REFUSED_FOR)
        return verdict

    def _count_new_token(self) -> None:
        now = time.monotonic()
        if len(self._new_tokens) == NEW_TOKENS_PER_SECOND and now - self._new_tokens[0] < 1:
            raise HttpError(
                HTTPStatus.TOO_MANY_REQUESTS,
                "too many unknown tokens at once",
                {"Retry-After": "1"},
            )
        self._new_tokens.append(now)

    async def _review(self, token: str) -> HTTPStatus:
        identity = await self._ask(_TOKEN_REVIEWS, {"token": token})
        if not identity.get("authenticated"):
            return HTTPStatus.UNAUTHORIZED
        user = identity.get("user", {})
        question = {
            "user": user.get("username"),
            **{field: user[field] for field in ("uid", "groups", "extra") if field in user},
            "nonResourceAttributes": {"path": self._path, "verb": "get"},
        }
        access = await self._ask(_ACCESS_REVIEWS, question)
        return HTTPStatus.OK if access.get("allowed") else HTTPStatus.FORBIDDEN

    async def _ask(self, path: str, spec: Json) -> Json:
        # A review changes nothing, so it waits neither for leadership nor behind passes.
        body = msgspec.json.encode({"spec": spec})
        reply = await self._transport.request(
            "POST", path, body=body, repeatable=True, fenced=False
        )
        return dict(msgspec.json.decode(reply.body).get("status", {}))

    def _log_once(self, error: Exception) -> None:
        complaint = str(error) or "the server did not answer"
        if isinstance(error, Forbidden):
            complaint = "grant it `create` on tokenreviews and subjectaccessreviews"
        elif isinstance(error, ApiError):
            # The server's message is left out, because it might quote the token.
            complaint = f"the server answered {error.status} {error.reason}"
        if complaint != self._last_error:
            log.warning("The operator cannot check who asks for metrics: %s", complaint)
        self._last_error = complaint


class _Verdicts(OrderedDict[bytes, tuple[HTTPStatus, float]]):
    """Recent verdicts with their times of expiry, by the hash of the token."""

    def fresh(self, digest: bytes) -> HTTPStatus | None:
        verdict, expiry = self.get(digest, (None, 0.0))
        return verdict if time.monotonic() < expiry else None

    def keep(self, digest: bytes, verdict: HTTPStatus, seconds: float) -> None:
        self[digest] = verdict, time.monotonic() + seconds
        self.move_to_end(digest)
        if len(self) > REMEMBERED:
            self.popitem(last=False)
