"""Holds every pod in the cluster. Counts them or, when told to, reads them all."""

import asyncio

from checksum import checksum
from widget import Widget

import caulk

Pod = caulk.Kind("v1", "Pod")

app = caulk.Operator("widgets")
widgets = app.controller(Widget, watches=[Pod])


@widgets.reconcile
async def reconcile(widget: Widget, ctx: caulk.Context) -> None:
    pods = await ctx.list(Pod, namespace="*")
    if widget.spec.message == "count":
        widget.status.found = str(len(pods))
    else:
        total = 0
        for pod in pods:
            total += checksum(pod)
            await asyncio.sleep(0)
        widget.status.found = str(total)
    widget.status.message = widget.spec.message
