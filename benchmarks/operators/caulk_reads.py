"""Each Widget follows the Secret that it names."""

from widget import Widget

import caulk

Secret = caulk.Kind("v1", "Secret")

app = caulk.Operator("widgets")
widgets = app.controller(Widget, reads=[Secret])


@widgets.reconcile
async def reconcile(widget: Widget, ctx: caulk.Context) -> None:
    secret = await ctx.get(Secret, widget.spec.message)
    if secret is None:
        raise caulk.Wait(f"Secret {widget.spec.message} does not exist")
    widget.status.found = secret["metadata"]["resourceVersion"]
    widget.status.message = widget.spec.message
