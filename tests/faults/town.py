"""A user of the shops operator, who knows what the cluster should come to hold."""

import asyncio

import caulk
from tests.faults.shop import Shop, ShopSpec, build
from tests.support import ConfigMap, Secret, condition

PATIENCE = 60


class Town:
    """Shops are in the test's namespace, and their signs in `street`."""

    def __init__(self, kube, street):
        self.kube, self.street = kube, street
        self.kind = Shop
        self.opened = set()
        self.running = None
        self._shops = {}
        self._motto = None
        self._identities = {}

    async def start(self, operate, **settings):
        app = build(self.kind, opened=self.opened)
        self.running = await operate(app, namespaces=[self.kube.namespace, self.street], **settings)
        self._at_first = app.statistics()
        await self.set_motto("first")

    async def set_motto(self, text):
        await self.kube.apply(Secret("motto", stringData={"text": text}))
        self._motto = text

    async def stock(self, name, shelves):
        """Opens a shop, or changes its shelves, which have a letter each."""
        self._shops[name] = list(shelves)
        await self.kube.apply(self._shop(name))

    async def close(self, name):
        await self.kube.delete(self._shop(name))
        del self._shops[name]

    def expect_no_shops(self):
        self._shops.clear()

    async def begin(self):
        for name in ("kept", "changed", "closed"):
            await self.stock(name, "ab")
        await self.comes_right()

    async def change_everything(self):
        """One of each change that the operator must hear of, through each of its watches."""
        await self.stock("changed", "bc")
        await self.stock("new", "a")
        await self.close("closed")
        await self.set_motto("second")
        await self.kube.delete(ConfigMap("kept-a"))
        del self._identities["kept-a"]

    async def comes_right(self):
        """Waits for the right objects, with none left over, and none made a second time."""
        wanted = self._wanted()
        try:
            async with asyncio.timeout(PATIENCE):
                while (await self._found())[0] != wanted:
                    await asyncio.sleep(0.05)
        except TimeoutError:
            pass
        if self.running:
            await self.running.quiet(timeout=PATIENCE)
            assert self.opened == self._shops.keys()
        found, identities = await self._found()
        assert found == wanted
        for name in identities.keys() & self._identities.keys():
            assert identities[name] == self._identities[name], f"{name} was made twice"
        self._identities = identities

    async def ends_empty(self):
        """Closes every shop, after which the operator must hold no more than it began with."""
        for name in list(self._shops):
            await self.close(name)
        await self.comes_right()
        if self.running:
            now, at_first = self.running.app.statistics(), self._at_first
            for count in ("watches", "subscriptions", "cached", "controllers"):
                assert getattr(now, count) == getattr(at_first, count)

    async def watched(self, proxy):
        """Waits until each of the operator's watches is open."""
        count = self.running.app.statistics().watches
        await proxy.until(lambda: len(proxy.watches) >= count)

    def _shop(self, name):
        spec = ShopSpec(street=self.street, shelves=self._shops[name])
        return self.kind(metadata=caulk.ObjectMeta(name=name), spec=spec)

    def _wanted(self):
        wanted = {}
        for name, shelves in self._shops.items():
            wanted[name] = ("True", shelves)
            wanted[f"{name}-till"] = ["code"]
            wanted |= {f"{name}-{part}": {"motto": self._motto} for part in ("sign", *shelves)}
        return wanted

    async def _found(self):
        found, identities = {}, {}
        try:
            shops = await self.kube.list(self.kind)
        except (caulk.NotFound, caulk.UnknownKind):
            shops = []
        for shop in shops:
            ready = shop.status and condition(shop)
            current = ready and shop.status.observed_generation == shop.metadata.generation
            found[shop.metadata.name] = current and (ready.status, shop.status.shelves)
        for child in (
            *await self.kube.list(ConfigMap),
            *await self.kube.list(ConfigMap, namespace=self.street),
            *await self.kube.list(Secret, fields="metadata.name!=motto"),
        ):
            name, data = child["metadata"]["name"], child["data"]
            secret = child["kind"] == "Secret"
            found[name] = list(data) if secret else data
            identities[name] = (child["metadata"]["uid"], secret and data)
        return found, identities
