"""Argo CD's REST API, and the difference between "it is not there" and "no answer"."""

import re
from collections.abc import AsyncIterator, Callable, Collection, Mapping
from typing import Any
from urllib.parse import quote, urlencode

import aiohttp
import msgspec
from yarl import URL

import caulk
from caulk import managed
from caulk.argocd.config import ProviderConfigSpec
from caulk.argocd.shapes import Json

CONNECTIONS = 8
KEEP_ALIVE = 600
LARGEST_REPLY = 32 * 1024 * 1024
"""An Application, the largest thing asked for, is at most about 1.5 MiB in etcd."""

NOT_FOUND, DENIED = 5, 7
"""These are gRPC status codes, so a reply that has one comes from Argo CD itself."""

_ADDRESS = re.compile(r"([\w.-]+|\[[0-9a-fA-F:.]+\])(:(?P<port>[0-9]{1,5}))?", re.ASCII)


class Rejected(managed.Refused):
    """Argo CD has answered, with an error of its own."""

    def __init__(self, status: int, code: int, message: str) -> None:
        super().__init__(f"Argo CD answered {status}: {message}")
        self.code = code
        self.message = message


class Redirected(managed.Refused):
    pass


class ArgoApi:
    def __init__(self, session: aiohttp.ClientSession, address: str, base: str) -> None:
        self._session = session
        self._address = address
        self._base = base

    async def call(
        self, method: str, *path: str, body: Json | None = None, query: Mapping[str, Any] = {}
    ) -> Json:
        if {"", ".", ".."} & {*path}:
            raise managed.Refused(f"{'/'.join(path)!r} does not name anything in Argo CD")
        url = "/".join([self._base, *(quote(part, safe="") for part in path)])
        if given := {key: value for key, value in query.items() if value}:
            url += f"?{urlencode(given)}"
        data = None if body is None else msgspec.json.encode(body)
        try:
            async with self._session.request(
                method,
                URL(url, encoded=True),
                data=data,
                allow_redirects=False,
                middlewares=[self._once] if method == "DELETE" else None,
            ) as reply:
                content = bytearray()
                async for chunk in reply.content.iter_any():
                    content += chunk
                    if len(content) > LARGEST_REPLY:
                        raise caulk.Error(f"{self._address} sent more than 32 MiB")
        except aiohttp.ClientError as error:
            raise self._unreachable(error) from None
        return self._read(reply, content)

    async def get(self, *path: str, has: str, query: Mapping[str, Any] = {}) -> Json:
        found = await self.call("GET", *path, query=query)
        if not found.get(has):
            raise caulk.Error(f"{self._address} answered with JSON that is not Argo CD's")
        return found

    async def find(self, collection: str, name: str, query: Mapping[str, Any] = {}) -> Json | None:
        """Gets a resource that Argo CD keeps as a Kubernetes object, or `None` if it is missing."""
        try:
            return await self.get(collection, name, has="metadata", query=query)
        except Rejected as error:
            if error.code == NOT_FOUND and f'"{name}" not found' in error.message:
                return None
            raise

    async def find_guarded(
        self,
        collection: str,
        name: str,
        *,
        has: str,
        query: Mapping[str, Any],
        subjects: Collection[str],
        is_it: Callable[[Json], bool] = bool,
    ) -> Json | None:
        """Gets a cluster or a repository, which Argo CD denies whether missing or forbidden.

        It counts as absent only if this token may read all the `subjects`, and Argo CD does not
        show it either before or after that check. If Argo CD shows something else in its place,
        that proves no more than a refusal does.
        """
        for asked in (False, True):
            try:
                if is_it(found := await self.get(collection, name, has=has, query=query)):
                    return found
            except Rejected as error:
                elsewhere = error.message.startswith("repository not found for url")
                if error.code != DENIED and not elsewhere:
                    raise
            for subject in () if asked else sorted(subjects):
                if not await self._may_read(collection, subject):
                    raise managed.Refused(
                        f"permission denied: the token may not get {collection} {subject}, "
                        "so whether it exists is unknown"
                    )
        return None

    async def _once(
        self, request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        """Keeps aiohttp from sending a request again when its reply is lost.

        If Argo CD is told to delete a repository that has gone, it deletes another project's.
        """
        try:
            return await send(request)
        except aiohttp.ClientError as error:
            raise self._unreachable(error) from None

    def _unreachable(self, error: aiohttp.ClientError) -> caulk.Unreachable:
        return caulk.Unreachable(f"cannot talk to {self._address}: {_cause(error)}")

    async def _may_read(self, collection: str, subject: str) -> bool:
        question = "account", "can-i", collection, "get"
        try:
            answer = await self.get(*question, subject, has="value")
        except Redirected:  # older servers collapse the // of a URL, even when it is escaped
            answer = await self.get(*question, re.sub("/+", "/", subject), has="value")
        return bool(answer["value"] == "yes")

    def _read(self, reply: aiohttp.ClientResponse, content: bytearray) -> Json:
        if 300 <= reply.status < 400:
            raise Redirected(
                f"{self._address} answered with a redirect ({reply.status}), which is not "
                "followed: check plainText and grpcWebRootPath"
            )
        try:
            answer = msgspec.json.decode(content, type=dict[str, Any])
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            pass
        else:
            if reply.status == 200:
                return answer
            if isinstance(code := answer.get("code"), int):
                raise Rejected(reply.status, code, str(answer.get("message")))
        # The page is not quoted: it may echo the request, or differ each time.
        raise caulk.Error(
            f"{self._address} answered {reply.status} with {reply.content_type}, not Argo CD's "
            "JSON: check serverAddr, plainText, grpcWebRootPath and any proxy in between"
        )


async def connect(spec: ProviderConfigSpec, token: str) -> AsyncIterator[ArgoApi]:
    address = spec.server_addr
    if not (parts := _ADDRESS.fullmatch(address)) or int(parts["port"] or 0) > 65535:
        raise caulk.ConfigError("serverAddr must be a host and a port, with no scheme or path")
    if not re.fullmatch(r"[!-~]+", token):
        raise caulk.ConfigError("the credentials must be one token, on one line, and nothing else")
    root = "".join(f"/{quote(part)}" for part in (spec.grpc_web_root_path or "").split("/") if part)
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(
            limit=CONNECTIONS, keepalive_timeout=KEEP_ALIVE, ssl=not spec.insecure
        ),
        headers={"Authorization": f"Bearer {token}", "Content-Type": "application/json"},
        cookie_jar=aiohttp.DummyCookieJar(),
        # Each operation has its own timeout.
        timeout=aiohttp.ClientTimeout(total=None),
    ) as session:
        scheme = "http" if spec.plain_text else "https"
        yield ArgoApi(session, address, f"{scheme}://{address}{root}/api/v1")


def _cause(error: aiohttp.ClientError) -> str:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        why = getattr(error.certificate_error, "verify_message", error.certificate_error)
        return f"its certificate is not trusted ({why}): add its authority, or set insecure"
    if isinstance(error, aiohttp.ClientSSLError):
        return f"the TLS handshake failed ({error.os_error}): if it has no TLS, set plainText"
    if isinstance(error, aiohttp.ClientConnectorError):
        return str(error.os_error.strerror or type(error.os_error).__name__)
    # The repr of this error holds the request's headers, and so the token.
    if isinstance(error, aiohttp.ClientResponseError):
        return "its answer is not HTTP: if it uses TLS, unset plainText"
    return f"the connection broke ({error}): if it never works, check plainText"
