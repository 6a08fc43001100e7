"""An operator of one function, for tests."""

import pytest

import caulk
from tests.support import Widget, condition


class Rig:
    """``await rig.start(reconcile, owns=[...])`` runs it. `passes` has the name of each pass."""

    def __init__(self, operate, kube):
        self.app = caulk.Operator("widgets")
        self.passes = []
        self._operate = operate
        self._kube = kube

    async def start(self, reconcile, *, kind=Widget, finalize=None, settings=None, **options):
        self.controller = self.app.controller(kind, **options)

        @self.controller.reconcile
        async def counted(obj, ctx):
            self.passes.append(
                obj["metadata"]["name"] if isinstance(obj, dict) else obj.metadata.name
            )
            return await reconcile(obj, ctx)

        if finalize:
            self.controller.finalize(finalize)
        self.running = await self._operate(self.app, **(settings or {}))
        return self.running

    async def create(self, obj):
        """Returns it as it is once the operator is quiet."""
        made = await self._kube.create(obj)
        await self.running.quiet()
        return await self.get(made.metadata.name) if isinstance(made, Widget) else made

    async def change(self, name="w", **spec):
        await self._kube.patch(await self.get(name), {"spec": spec})
        await self.running.quiet()
        return await self.get(name)

    async def wake(self, name="w"):
        self.controller.wake(name, namespace=self._kube.namespace)
        await self.running.quiet()

    async def get(self, name="w"):
        return await self._kube.get(Widget, name)

    async def ready(self, name="w"):
        return condition(await self.get(name))


@pytest.fixture
def rig(operate, kube):
    return Rig(operate, kube)


@pytest.fixture
async def elsewhere(kube):
    """A second namespace."""
    made = await kube.create(caulk.Kind("v1", "Namespace")(f"{kube.namespace}-b"))
    yield made["metadata"]["name"]
    await kube.delete(made)


NO_RETRY = (1000, 1000)
"""A back-off under which a failing operator is quiet at once."""

Flat = caulk.Kind("tests.caulk.dev/v1", "Flat")
"""A kind that keeps any field, and has no status subresource."""
FLAT = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "flats.tests.caulk.dev"},
    "spec": {
        "group": "tests.caulk.dev",
        "scope": "Namespaced",
        "names": {"kind": "Flat", "plural": "flats"},
        "versions": [
            {
                "name": "v1",
                "served": True,
                "storage": True,
                "schema": {
                    "openAPIV3Schema": {
                        "type": "object",
                        "x-kubernetes-preserve-unknown-fields": True,
                    }
                },
            }
        ],
    },
}
