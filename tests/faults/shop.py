"""The operator that the faults are aimed at. ``caulk run`` can run this file.

A Shop has a ConfigMap for each of its shelves, a Secret that is made once, and a sign in another
namespace, which garbage collection cannot reach. All show a motto that is read from a Secret.
"""

import base64
import secrets

import caulk

ConfigMap = caulk.Kind("v1", "ConfigMap")
Secret = caulk.Kind("v1", "Secret")


class ShopSpec(caulk.Model):
    street: str
    shelves: list[str] = []


class ShopStatus(caulk.Model):
    shelves: list[str] = []
    conditions: list[caulk.Condition] = []
    observed_generation: int = 0


class Shop(caulk.Resource, api="faults.caulk.dev/v1", define=True):
    spec: ShopSpec
    status: ShopStatus


def build(kind=Shop, *, opened=None):
    """`opened` stands for a system outside the cluster: it has the name of each open shop."""
    opened = set() if opened is None else opened
    app = caulk.Operator("shops")
    shops = app.controller(kind, owns=[ConfigMap, Secret], reads=[Secret], backoff=(0.005, 0.2))

    @shops.reconcile
    async def reconcile(shop, ctx):
        opened.add(shop.metadata.name)
        secret = await ctx.get(Secret, "motto")
        if secret is None:
            raise caulk.Wait("there is no motto")
        data = {"motto": base64.b64decode(secret["data"]["text"]).decode()}
        name = shop.metadata.name
        await ctx.create(Secret(f"{name}-till", stringData={"code": secrets.token_hex()}))
        await ctx.apply(ConfigMap(f"{name}-sign", namespace=shop.spec.street, data=data))
        for shelf in shop.spec.shelves:
            await ctx.apply(ConfigMap(f"{name}-{shelf}", data=data))
        await ctx.prune(ConfigMap)
        shop.status.shelves = shop.spec.shelves

    @shops.finalize
    async def finalize(shop, ctx):
        opened.discard(shop.metadata.name)

    return app


app = build()
