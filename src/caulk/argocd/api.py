"""Argo CD's REST API, and the difference between "it is not there" and "no answer"."""

import re
import ssl
from collections.abc import AsyncIterator, Callable, Collection, Mapping
from typing import Any
from urllib.parse import quote, urlencode

import msgspec

import caulk
from caulk import managed
from caulk.argocd.config import ProviderConfigSpec
from caulk.argocd.shapes import Json
from caulk.managed.http import HttpClient, HttpReply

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
    def __init__(self, http: HttpClient, address: str, base: str) -> None:
        self._http = http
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
            reply = await self._http.request(method, url, data)
        except caulk.Unreachable as error:
            raise caulk.Unreachable(f"{error}{_advice(error.__cause__)}") from None
        return self._read(reply)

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

    async def _may_read(self, collection: str, subject: str) -> bool:
        question = "account", "can-i", collection, "get"
        try:
            answer = await self.get(*question, subject, has="value")
        except Redirected:  # older servers collapse the // of a URL, even when it is escaped
            answer = await self.get(*question, re.sub("/+", "/", subject), has="value")
        return bool(answer["value"] == "yes")

    def _read(self, reply: HttpReply) -> Json:
        if 300 <= reply.status < 400:
            raise Redirected(
                f"{self._address} answered with a redirect ({reply.status}), which is not "
                "followed: check plainText and grpcWebRootPath"
            )
        try:
            answer = msgspec.json.decode(reply.body, type=dict[str, Any])
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            pass
        else:
            if reply.status == 200:
                return answer
            if isinstance(code := answer.get("code"), int):
                raise Rejected(reply.status, code, str(answer.get("message")))
        # The page is not quoted: it may echo the request, or differ each time.
        raise caulk.Error(
            f"{self._address} answered {reply.status} with {reply.content_type or 'no type'}, not "
            "Argo CD's JSON: check serverAddr, plainText, grpcWebRootPath and any proxy in between"
        )


async def connect(spec: ProviderConfigSpec, token: str) -> AsyncIterator[ArgoApi]:
    address = spec.server_addr
    if not (parts := _ADDRESS.fullmatch(address)) or int(parts["port"] or 0) > 65535:
        raise caulk.ConfigError("serverAddr must be a host and a port, with no scheme or path")
    if not re.fullmatch(r"[!-~]+", token):
        raise caulk.ConfigError("the credentials must be one token, on one line, and nothing else")
    root = "".join(f"/{quote(part)}" for part in (spec.grpc_web_root_path or "").split("/") if part)
    url = f"{'http' if spec.plain_text else 'https'}://{address}"
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    async with HttpClient(url, headers=headers, verify=not spec.insecure) as http:
        yield ArgoApi(http, address, f"{root}/api/v1")


def _advice(cause: BaseException | None) -> str:
    if isinstance(cause, ssl.SSLCertVerificationError):
        return ": add its authority, or set insecure"
    if isinstance(cause, ssl.SSLError):
        return ": if it has no TLS, set plainText"
    if isinstance(cause, ConnectionResetError | None):
        return ": if it never works, check plainText"
    return ""
