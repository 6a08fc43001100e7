"""One run of the model test: rounds of random actions among faults, each checked at its end.

A seed fixes the choices of users and faults, but not the timing, so a race may need a few runs.
"""

import asyncio
import itertools
import random
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import datetime

from caulk.testing import ControlPlane, Proxy
from tests.model import checks
from tests.model.clusters import Clusters, fresh_namespaces
from tests.model.faults import FAULTS, Faults
from tests.model.history import History
from tests.model.roles import REMOTE_CLUSTERS
from tests.model.shards import Shard
from tests.model.turns import ACTIONS, take_turn
from tests.model.users import User

TENANTS = 16
PATIENCE = 90
"""Seconds for a round's actions, and again for the operator to catch up with them."""
OUTAGE_EVERY = 4
"""One round in this many is played while no shard runs."""
HISTORIES = 3


class Mismatch(AssertionError):
    """The operator did what the model does not allow."""


async def simulate(
    home: ControlPlane, remote: ControlPlane, *, seed: int, actions: int
) -> Counter[str]:
    """Takes at least so many actions, and returns how often each action and fault occurred.

    `home` must have the Tenant's CRD.
    """
    async with AsyncExitStack() as stack:
        clusters = await stack.enter_async_context(fresh_namespaces(home, remote))
        remote_proxy = await stack.enter_async_context(Proxy(remote))
        for name in REMOTE_CLUSTERS:
            await clusters.enrol(name, remote_proxy.kubeconfig)
        shards = {}
        for name in "ab":
            shards[name] = Shard(name, clusters.run, await stack.enter_async_context(Proxy(home)))
            stack.push_async_callback(shards[name].kill)
        return await Simulation(seed, clusters, shards, remote_proxy).run(actions)


def count_actions(tally: Counter[str]) -> int:
    return sum(tally[action.name] for action in ACTIONS)


def never_occurred(tally: Counter[str]) -> list[str]:
    return [name for name in (*(action.name for action in ACTIONS), *FAULTS) if not tally[name]]


class Simulation:
    def __init__(
        self, seed: int, clusters: Clusters, shards: Mapping[str, Shard], remote: Proxy
    ) -> None:
        self._seed = seed
        self._clusters = clusters
        self._shards = list(shards.values())
        self._remote = remote
        self._history = History()
        self._users = [User(f"t{n}", clusters, shards, self._history) for n in range(TENANTS)]
        self._problems: dict[User, list[str]] = {}

    async def run(self, actions: int) -> Counter[str]:
        for shard in self._shards:
            await shard.start()
        for number in itertools.count(1):
            outage = number % OUTAGE_EVERY == OUTAGE_EVERY - 1
            self._history.note(f"Round {number}" + ", while no shard runs" * outage)
            async with self._in_time():
                await (self._play_an_outage(number) if outage else self._play(number))
            async with self._in_time():
                await self._settle()
            if count_actions(self._history.tally) >= actions:
                break
        return self._history.tally

    async def _play(self, number: int) -> None:
        faults = Faults(self._clusters, self._shards, self._remote, self._history)
        async with asyncio.TaskGroup() as group:
            group.create_task(faults.strike(self._chance(number, "faults")))
            await self._take_turns(number, outage=False)
            faults.end()

    async def _play_an_outage(self, number: int) -> None:
        self._history.tally["outages"] += 1
        for shard in self._shards:
            await shard.kill()
        await self._take_turns(number, outage=True)
        for shard in self._shards:
            await shard.start()

    async def _take_turns(self, number: int, *, outage: bool) -> None:
        async with asyncio.TaskGroup() as group:
            for user in self._users:
                chance = self._chance(number, user.name)
                group.create_task(take_turn(user, chance, self._history.tally, outage=outage))

    async def _settle(self) -> None:
        """Once the shards are quiet, none acts on an old spec, so what is right stays right."""
        await asyncio.gather(*(user.release() for user in self._users))
        await asyncio.gather(*(shard.quiet() for shard in self._shards))
        while True:
            snapshot = await self._clusters.snapshot()
            self._read_logs()
            self._problems = {
                user: problems
                for user in self._users
                if (problems := list(checks.differences(user, snapshot)))
            }
            if not self._problems:
                break
            await asyncio.sleep(0.2)
        for user in self._users:
            checks.begin_round(user, snapshot)

    def _read_logs(self) -> None:
        problems, run = defaultdict(list), self._clusters.run
        for shard in self._shards:
            for line in shard.take_log():
                for user in self._users:
                    for problem in checks.hear(user, line):
                        problems[user].append(problem)
                    if line.get("name") == user.name or f"/{user.name}," in line["msg"]:
                        at = datetime.fromisoformat(line["ts"]).timestamp()
                        text = f"    shard {shard.name} logs: {line['msg']}".replace(f"{run}-", "")
                        self._history.note(text, user.name, at=at)
        if problems:
            raise self._mismatch(problems)

    def _chance(self, number: int, whose: str) -> random.Random:
        return random.Random(f"{self._seed}/{number}/{whose}")

    @asynccontextmanager
    async def _in_time(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(PATIENCE):
                yield
        except TimeoutError:
            self._read_logs()
            stuck = {
                user: [f"waited {PATIENCE} s for {user.waiting_for}"]
                for user in self._users
                if user.waiting_for
            }
            if not (problems := self._problems or stuck):
                raise Mismatch(f"seed {self._seed}: the shards never became quiet") from None
            raise self._mismatch(problems) from None

    def _mismatch(self, problems: Mapping[User, Iterable[str]]) -> Mismatch:
        """Lists every problem, and then the histories of the first Tenants that have one."""
        lines = [
            f"seed {self._seed}, Tenant {user.name}: {problem}"
            for user in problems
            for problem in problems[user]
        ]
        for user in list(problems)[:HISTORIES]:
            lines += ["", f"The history of {user.name}, in which * marks what is to be retained:"]
            lines += self._history.of(user.name)
        return Mismatch("\n".join(lines))
