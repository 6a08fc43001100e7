"""Each Widget lists all Widgets. Those named "walker" also decode them, which is a mistake."""

from widget import Widget

import caulk

app = caulk.Operator("widgets")
by_message = caulk.Watch(Widget, indexes={"message": lambda widget: widget.spec.message})
widgets = app.controller(Widget, watches=[by_message])


@widgets.reconcile
async def reconcile(widget: Widget, ctx: caulk.Context) -> None:
    everyone = await ctx.list(Widget)
    alike = await ctx.list(Widget, index=("message", widget.spec.message))
    walks = widget.metadata.name.startswith("walker")
    names = [each.metadata.name for each in everyone] if walks else everyone.names
    widget.status.found = f"{names.index(widget.metadata.name)} of {len(everyone)}, {len(alike)}"
    widget.status.message = widget.spec.message
