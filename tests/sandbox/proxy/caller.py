"""A client that never retries or recovers, so that tests see exactly what the proxy did."""

import json
from pathlib import Path
from typing import Any, Self

import aiohttp

from tests.sandbox.support import login


class Caller:
    def __init__(self, kubeconfig: Path, namespace: str) -> None:
        url, trust, token = login(kubeconfig)
        self.namespace = namespace
        self._watches: list[aiohttp.ClientResponse] = []
        self.core = f"/api/v1/namespaces/{namespace}"
        self.http = aiohttp.ClientSession(
            url,
            headers={"Authorization": f"Bearer {token}", "User-Agent": "caller"},
            connector=aiohttp.TCPConnector(ssl=trust),
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self.http.close()
        for reply in self._watches:
            reply.close()

    async def call(self, method: str, path: str, body: object = None, **options: Any) -> Any:
        async with self.http.request(method, path, json=body, **options) as reply:
            reply.raise_for_status()
            return await reply.json()

    async def create(self, name: str, resource: str = "configmaps", **fields: object) -> Any:
        body = {"metadata": {"name": name}, **fields}
        return await self.call("POST", f"{self.core}/{resource}", body)

    async def names(self) -> list[str]:
        listed = await self.call("GET", f"{self.core}/configmaps")
        return [item["metadata"]["name"] for item in listed["items"]]

    async def watch(self, resource: str = "configmaps", query: str = "", **options: Any) -> "Watch":
        path = f"{self.core}/{resource}?watch=true&resourceVersion=0{query}"
        self._watches.append(await self.http.get(path, raise_for_status=True, **options))
        return Watch(self._watches[-1])


class Watch:
    def __init__(self, reply: aiohttp.ClientResponse) -> None:
        self.reply = reply
        self._unread = b""

    async def next(self) -> Any:
        """The next event, or None at a clean end."""
        while b"\n" not in self._unread:
            if not (chunk := await self.reply.content.readany()):
                assert not self._unread
                return None
            self._unread += chunk
        line, _, self._unread = self._unread.partition(b"\n")
        return json.loads(line)

    async def name(self) -> str:
        return (await self.next())["object"]["metadata"]["name"]

    @property
    def received(self) -> int:
        return self.reply.content.total_bytes
