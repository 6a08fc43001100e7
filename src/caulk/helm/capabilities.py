"""Noticing that what charts read as ``.Capabilities`` has changed."""

import asyncio
import hashlib
import math
import time

import msgspec

from caulk.kube.api import Api

MAX_AGE = 60.0
"""The seconds for which one reading of the capabilities is reused for every release."""


class Capabilities:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._looking = asyncio.Lock()
        self._looked = -math.inf
        self._digest = ""

    async def digest(self) -> str:
        """A digest of the server's version and of the API versions that it serves."""
        async with self._looking:
            if time.monotonic() - self._looked >= MAX_AGE:
                get = self._api.transport.request
                version = msgspec.json.decode((await get("GET", "/version")).body)["gitVersion"]
                groups = msgspec.json.decode((await get("GET", "/apis")).body)["groups"]
                served = sorted(v["groupVersion"] for group in groups for v in group["versions"])
                self._digest = hashlib.sha256(" ".join([version, *served]).encode()).hexdigest()
                self._looked = time.monotonic()
        return self._digest[:16]
