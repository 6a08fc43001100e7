"""An operator that has caulk store all that the runtime and a fleet can.

Saved objects were made by it, so what it asks for may change only for a new field of the spec.
"""

import caulk
import caulk.fleet
from tests.support import ConfigMap, Secret


class ShopSpec(caulk.Model):
    shelves: list[str]
    motto: str | None = None


class Shop(caulk.Resource, api="upgrade.caulk.dev/v1", define=True):
    spec: ShopSpec


def build(finalized):
    app = caulk.Operator("shops")
    shops = app.controller(Shop, owns=[ConfigMap, caulk.Kind("*", "Secret")])
    fleet = caulk.fleet.Fleet(app, caulk.fleet.Secrets(labels={"role": "cluster"}))
    remote = fleet.attach(shops, owns=[ConfigMap])

    @shops.reconcile
    async def reconcile(shop, ctx):
        annex = f"{shop.metadata.namespace}-annex"
        await ctx.create(Secret(ctx.name("key"), stringData={"made-for": shop.spec.shelves[0]}))
        await ctx.apply(Secret(ctx.name("spare key"), namespace=annex))
        await ctx.apply(ConfigMap(ctx.name("ledger")), retain=True)
        await ctx.apply(ConfigMap(ctx.name("shared")), controlling=False)
        if motto := shop.spec.motto:
            plaque = ConfigMap(ctx.name("plaque"), immutable=True, data={"says": motto})
            await ctx.apply(plaque, recreate=True)
        there = await remote(ctx, "branch")
        for shelf in shop.spec.shelves:
            data = {"holds": shelf}
            await ctx.apply(ConfigMap(ctx.name(shelf), data=data))
            await ctx.apply(ConfigMap(ctx.name(shelf, "stock"), namespace=annex, data=data))
            await there.apply(ConfigMap(ctx.name(shelf, "branch"), data=data))
        await ctx.prune(ConfigMap)
        await there.prune(ConfigMap)

    @shops.finalize
    async def finalize(shop, ctx):
        finalized.append(shop.metadata.name)

    return app
