"""What goes wrong between the shards and the control planes during one round."""

import asyncio
import random
from collections.abc import Sequence

from caulk.testing import Proxy
from tests.model.clusters import Clusters
from tests.model.history import History
from tests.model.roles import REMOTE_CLUSTERS
from tests.model.shards import Shard

LOST = 0.08
"""The share of writes whose reply is lost, in a round that loses replies."""
LAG = (0.3, 1.5)
"""The least and the most seconds for which a watch stands still, or a kubeconfig is absent."""
LAGGING = ("tenants", "tenants", "configmaps", "secrets", "clusterroles", None)
"""The watches that can lag, where `None` is all of a shard's."""
FAULTS = ("lost replies", "delayed events", "kills", "outages", "absent kubeconfigs")


class Faults:
    """Those of one round."""

    def __init__(
        self, clusters: Clusters, shards: Sequence[Shard], remote: Proxy, history: History
    ) -> None:
        self._clusters = clusters
        self._shards = shards
        self._remote = remote
        self._tally = history.tally
        self._note = history.note
        self._users_done = asyncio.Event()

    def end(self) -> None:
        self._users_done.set()

    async def strike(self, chance: random.Random) -> None:
        """Returns after `end`, once every fault is over and every shard is starting again."""

        def fork() -> random.Random:
            """Each fault has a generator of its own, so that timing changes no choice."""
            return random.Random(chance.random())

        proxies = {f"shard {each.name}": each.proxy for each in self._shards}
        async with asyncio.TaskGroup() as group:
            for whose, proxy in {**proxies, "the remote cluster": self._remote}.items():
                if chance.random() < 0.6:
                    group.create_task(self._lose_replies(whose, proxy, fork()))
                if chance.random() < 0.6:
                    resource = None if proxy is self._remote else chance.choice(LAGGING)
                    group.create_task(self._lag(whose, proxy, resource, fork()))
            if chance.random() < 0.25:
                cluster = chance.choice(REMOTE_CLUSTERS)
                group.create_task(self._withdraw(cluster, chance.uniform(*LAG)))
            for shard in self._shards:
                if (throw := chance.random()) < 0.25:
                    writes, landed = chance.randrange(30), chance.random() < 0.5
                    group.create_task(self._kill_at_a_write(shard, writes, landed=landed))
                elif throw < 0.5:
                    group.create_task(self._kill_at_the_end(shard))

    async def _lose_replies(self, whose: str, proxy: Proxy, chance: random.Random) -> None:
        self._note(f"replies are being lost for {whose}")
        unlucky = lambda _: chance.random() < LOST  # noqa: E731
        with proxy.lose_reply(verb="write", times=None, where=unlucky) as fault:
            await self._users_done.wait()
        self._tally["lost replies"] += fault.hits

    async def _lag(
        self, whose: str, proxy: Proxy, resource: str | None, chance: random.Random
    ) -> None:
        self._note(f"the watch of {resource or 'everything'} lags for {whose}")
        while not self._users_done.is_set():
            with proxy.delay_watches(resource=resource) as fault:
                await asyncio.sleep(chance.uniform(*LAG))
            self._tally["delayed events"] += fault.hits

    async def _withdraw(self, cluster: str, seconds: float) -> None:
        self._note(f"the kubeconfig of {cluster} is absent for {seconds:.1f} s")
        self._tally["absent kubeconfigs"] += 1
        await self._clusters.withdraw(cluster)
        await asyncio.sleep(seconds)
        await self._clusters.enrol(cluster, self._remote.kubeconfig)

    async def _kill_at_a_write(self, shard: Shard, after: int, *, landed: bool) -> None:
        """It dies as a write leaves it, or as the reply returns; or at the end, if none does."""
        writes = iter(range(after))
        its_turn = lambda _: next(writes, None) is None  # noqa: E731
        with shard.proxy.hold(reply=landed, verb="write", where=its_turn) as held:
            await shard.proxy.until(lambda: held.hits or self._users_done.is_set(), timeout=600)
            await self._kill(shard)
        await shard.start()

    async def _kill_at_the_end(self, shard: Shard) -> None:
        await self._users_done.wait()
        await self._kill(shard)
        await shard.start()

    async def _kill(self, shard: Shard) -> None:
        self._note(f"shard {shard.name} is killed")
        self._tally["kills"] += 1
        await shard.kill()
