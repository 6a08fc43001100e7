"""Each Widget makes a pod."""

from widget import Widget

import caulk

Pod = caulk.Kind("v1", "Pod")

app = caulk.Operator("widgets")
widgets = app.controller(Widget, owns=[Pod])


@widgets.reconcile
async def reconcile(widget: Widget, ctx: caulk.Context) -> None:
    spec = {"containers": [{"name": "main", "image": widget.spec.message}]}
    pod = await ctx.apply(Pod(widget.metadata.name, spec=spec))
    widget.status.found = pod["status"]["phase"]
    widget.status.message = widget.spec.message
