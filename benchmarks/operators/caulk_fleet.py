"""Each Widget counts the Nodes of the cluster that it is named after."""

import asyncio
import gc
import weakref
from dataclasses import asdict

import reporting
from widget import Widget

import caulk
import caulk.fleet

Node = caulk.Kind("v1", "Node")

app = caulk.Operator("widgets")
widgets = app.controller(Widget)
fleet = caulk.fleet.Fleet(app, caulk.fleet.Secrets(labels={"role": "cluster"}))
remote = fleet.attach(widgets, watches=[caulk.Watch(Node)])


@widgets.reconcile
async def reconcile(widget: Widget, ctx: caulk.Context) -> None:
    there = await remote(ctx, widget.metadata.name)
    if widget.spec.message.startswith("ask"):
        await there.get(Node, "node-0", live=True)
    widget.status.found = str(len(await there.list(Node)))
    widget.status.message = widget.spec.message
    reporting.counts["passes"] += 1


@app.service
async def reporter() -> None:
    seen: weakref.WeakSet[object] = weakref.WeakSet()

    def details() -> dict[str, object]:
        """Collects garbage only when the fleet is empty, so a full one shows its real size."""
        members = fleet._members
        for cache in members.caches:
            seen.update([cache, cache.api.transport, cache.api.discovery, *cache])
        if not members.clusters:
            gc.collect()
        series = sum(len(family.series) for family in members.families())
        return {"statistics": asdict(app.statistics()), "alive": len(seen), "series": series}

    reporting.listen(details)
    await asyncio.Future()
