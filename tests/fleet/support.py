"""An operator with a fleet, for tests. A Widget's `text` names its cluster."""

import caulk
import caulk.fleet
from caulk.testing import eventually
from tests.fleet.fake import secret
from tests.runtime.support import Rig
from tests.support import Widget

Node = caulk.Kind("v1", "Node")

BRISK = caulk.fleet.Probes(interval=0.1, failures=2, retry=1)


class FleetRig(Rig):
    async def start(
        self, reconcile=None, *, source=None, home=None, settings=None, fleet=None, **there
    ):
        """By default a pass counts its cluster's Nodes. `there` goes to `attach`."""
        source = source or caulk.fleet.Secrets(labels={"role": "cluster"})
        self.fleet = caulk.fleet.Fleet(self.app, source, **{"probes": BRISK, **(fleet or {})})
        self.controller = self.app.controller(Widget, **(home or {}))
        self.remote = self.fleet.attach(self.controller, **(there or {"watches": [Node]}))

        @self.controller.reconcile
        async def counted(obj, ctx):
            self.passes.append(obj.metadata.name)
            await (reconcile or self.count_nodes)(obj, ctx)

        self.running = await self._operate(self.app, **(settings or {}))

    async def count_nodes(self, widget, ctx):
        there = await self.remote(ctx, widget.spec.text)
        widget.status.count = len(await there.list(Node))

    async def enrol(self, name, kubeconfig, **options):
        return await self._kube.apply(secret(name, kubeconfig, **options))

    def health(self, name):
        found = self.fleet.health()
        return found.get(f"{self._kube.namespace}/{name}") or found.get(name)

    async def until_reason(self, name, reason):
        return await eventually(lambda: (h := self.health(name)) and h.reason == reason and h)

    async def until_up(self, name):
        return await self.until_reason(name, "ProbeSucceeded")

    async def until_count(self, count, name="w"):
        async def counted():
            return (await self.get(name)).status.count == count

        await eventually(counted)

    async def until_ready(self, reason, name="w"):
        async def judged():
            conditions = (await self.get(name)).status.conditions
            return next((c for c in conditions if c.reason == reason), None)

        return await eventually(judged)
