"""A Database becomes a database, which is dropped only if its deletionPolicy says so."""

import asyncio

import caulk

from . import catalog, connections
from .kinds import Database, LoginRole, Pod, Secret, Server
from .program import app

controller = app.controller(
    Database, reads=[LoginRole, Pod, Secret, Server], pods=["port_forward"], every=600
)


@controller.reconcile
async def reconcile(database: Database, ctx: caulk.Context) -> None:
    spec = database.spec
    owner = await ctx.get(LoginRole, spec.owner)
    if owner is None or owner.spec.server != spec.server:
        raise caulk.Wait(f"there is no LoginRole {spec.owner} on Server {spec.server}")
    ctx.require_ready(owner)

    db = await connections.connect(ctx, await connections.ready_server(ctx, spec.server))
    entries = catalog.Entry.of(database), catalog.Entry.of(owner)
    await asyncio.to_thread(catalog.ensure_database, db, *entries)


@controller.finalize
async def finalize(database: Database, ctx: caulk.Context) -> None:
    if database.spec.deletion_policy == "Retain":
        ctx.event("DatabaseKept", "The database stays, since the deletionPolicy is Retain")
    elif db := await connections.connect_to_clean_up(ctx, database.spec.server):
        # A drop cannot be undone, and the cache may be behind a user who has had second thoughts.
        live = await ctx.get(Database, database.metadata.name, live=True)
        if not live or live.metadata.uid != database.metadata.uid or live.spec != database.spec:
            raise caulk.Wait("it has just been changed")
        await asyncio.to_thread(catalog.drop_database, db, catalog.Entry.of(database))
