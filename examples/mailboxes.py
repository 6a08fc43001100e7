"""A provider for a mail service with a REST API. The service chooses each mailbox's ID.

POST /mailboxes makes one; GET, PUT and DELETE /mailboxes/ID do what they say. A password can be
set but never read.
"""

from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import quote

import aiohttp

import caulk
from caulk import managed

API = "mail.example.com/v1"


class ProviderConfigSpec(managed.ConfigSpec):
    url: str


class ProviderConfig(managed.Config, api=API, scope="Cluster", define=True):
    spec: ProviderConfigSpec


class MailboxParameters(caulk.Model):
    address: str
    password_ref: managed.SecretKey
    quota: int | None = None
    """In megabytes. By default the service decides."""


class MailboxSpec(managed.Spec):
    for_provider: MailboxParameters


class Mailbox(managed.Resource, api=API, plural="mailboxes", scope="Cluster", define=True):
    spec: MailboxSpec


async def connect(spec: ProviderConfigSpec, token: str) -> AsyncIterator[aiohttp.ClientSession]:
    headers = {"Authorization": f"Bearer {token}"}
    async with aiohttp.ClientSession(spec.url, headers=headers) as session:
        yield session


class Mailboxes(managed.External[Mailbox, aiohttp.ClientSession]):
    hidden = ("password",)
    late = ("quota",)

    def default_name(self) -> str:
        return ""

    async def desired(self) -> dict[str, Any]:
        given = self.resource.spec.for_provider
        password = (await self.secret(given.password_ref)).decode()
        return {"address": given.address, "quota": given.quota, "password": password}

    async def observe(self) -> managed.Observation | None:
        found = await self.call("GET") if self.name else None
        return managed.Observation(found, details={"host": found["host"]}) if found else None

    async def create(self, wanted: dict[str, Any]) -> None:
        self.name = (await self.call("POST", wanted))["id"]

    async def update(self, wanted: dict[str, Any]) -> None:
        await self.call("PUT", wanted)

    async def delete(self) -> None:
        await self.call("DELETE")

    async def call(self, method: str, body: dict[str, Any] | None = None) -> Any:
        path = "/mailboxes" if method == "POST" else f"/mailboxes/{quote(self.name, safe='')}"
        async with self.client.request(method, path, json=body) as reply:
            answer = await reply.json()  # an error page raises here, and proves nothing
        if method == "GET" and answer == {"error": "no such mailbox"}:
            return None
        if 400 <= reply.status < 500:
            raise managed.Refused(answer["error"])
        reply.raise_for_status()
        return answer


app = caulk.Operator("mailboxes")
managed.Provider(app, ProviderConfig, connect).manage(Mailbox, Mailboxes)
