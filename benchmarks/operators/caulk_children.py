"""Each Widget makes a ConfigMap and a status."""

import reporting
from widget import Widget

import caulk

ConfigMap = caulk.Kind("v1", "ConfigMap")

app = caulk.Operator("widgets")
widgets = app.controller(Widget, owns=[ConfigMap])
reporting.report_statistics(app)


@widgets.reconcile
async def reconcile(widget: Widget, ctx: caulk.Context) -> None:
    if widget.spec.child:
        await ctx.apply(ConfigMap(widget.metadata.name, data={"message": widget.spec.message}))
    widget.status.message = widget.spec.message
    reporting.counts["passes"] += 1
