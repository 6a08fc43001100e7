"""Injects faults. All but the kills are ways in which upstream is known to make duplicates."""

import asyncio
import random
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from functools import partial

import caulk
from caulk.clusters.api.base import Json
from caulk.clusters.api.cluster import Cluster
from caulk.clusters.scale.admission import is_denied, past_webhooks
from caulk.clusters.scale.process import MeasuredProcess
from caulk.sandbox.proxy import Proxy

LOST = 0.03
"""The share of all writes whose reply is lost."""
REJECTED = 0.1
"""The share of writes to Clusters that are rejected."""
DROPPED = 0.25
"""The share of Clusters that lose their references in each phase."""


class FaultInjector:
    """Times faults by the operators' writes, so that they fall amid the work on any machine."""

    def __init__(self, proxy: Proxy, client: caulk.Client, seed: int) -> None:
        self._proxy, self._client, self._random = proxy, client, random.Random(seed)
        self._injected = Counter({"references dropped": 0, "controllers killed": 0})
        self._writes = 0
        self._rejected = proxy.reject(
            verb="write", resource="clusters", times=None, where=self._rejects
        )
        self._lost = proxy.lose_reply(verb="write", times=None, where=self._loses)

    @property
    def counts(self) -> dict[str, int]:
        return {
            "replies lost": self._lost.hits,
            "writes rejected": self._rejected.hits,
            **self._injected,
        }

    def _rejects(self, request: object) -> bool:
        return self._random.random() < REJECTED

    def _loses(self, request: object) -> bool:
        self._writes += 1
        return self._random.random() < LOST

    async def drop_references(
        self, manifests: Mapping[str, Json], stuck: Container[str] = ()
    ) -> None:
        """Replaces some Clusters with their manifests, as upstream's test did.

        Each must have references first, which one that is or becomes `stuck` may never get.
        """
        for name in self._random.sample(sorted(manifests), max(round(len(manifests) * DROPPED), 1)):
            await self._after(self._random.randrange(1, 40))
            try:
                while name not in stuck:
                    if await past_webhooks(partial(self._replace, name, manifests[name])):
                        self._injected["references dropped"] += 1
                        break
                    await asyncio.sleep(0.1)
            except caulk.ApiError as error:
                if not is_denied(error):
                    raise
                self._injected["drops denied by a webhook"] += 1

    async def _replace(self, name: str, manifest: Json) -> bool:
        with suppress(caulk.Conflict):
            cluster = await self._client.get(Cluster, name)
            if cluster and cluster.spec.infrastructure_ref:
                version = {"resourceVersion": cluster.metadata.resource_version}
                await self._client.replace(manifest | {"metadata": manifest["metadata"] | version})
                return True
        return False

    async def kill(self, operators: Sequence[MeasuredProcess], clusters: int) -> None:
        for operator in operators:
            await self._after(self._random.randrange(clusters, 5 * clusters))
            await operator.restart()
            self._injected["controllers killed"] += 1

    async def _after(self, writes: int) -> None:
        """Waits for so many more writes, or until the operators have stopped writing."""
        wanted, last, idle = self._writes + writes, -1, 0
        while self._writes < wanted and idle < 20:
            last, idle = self._writes, idle + 1 if last == self._writes else 0
            await asyncio.sleep(0.05)
            self._proxy.clear()  # Nothing reads the proxy's log of requests, which would only grow.
