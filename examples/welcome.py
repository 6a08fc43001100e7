"""A Welcome becomes a release of the greeter chart, with values that Python works out.

caulk run examples/welcome.py --sandbox --apply examples/welcome.yaml --once
"""

from pathlib import Path

import caulk
import caulk.helm

ConfigMap = caulk.Kind("v1", "ConfigMap")
Deployment = caulk.Kind("apps/v1", "Deployment")
Service = caulk.Kind("v1", "Service")


class WelcomeSpec(caulk.Model):
    guest_list: str
    """A ConfigMap with a key for each guest."""


class WelcomeStatus(caulk.Model):
    revision: int = 0
    notes: str = ""


class Welcome(caulk.Resource, api="example.com/v1", define=True):
    """A page that greets everybody on a list."""

    spec: WelcomeSpec
    status: WelcomeStatus


app = caulk.Operator("welcomes")
welcomes = app.controller(Welcome, reads=[ConfigMap], backoff=(1, 1000))
greeter = caulk.helm.Helm(app).chart(
    Path(__file__).parent / "helm" / "greeter", kinds=[ConfigMap, Deployment, Service]
)


@welcomes.reconcile
async def reconcile(welcome: Welcome, ctx: caulk.Context) -> None:
    guest_list = await ctx.get(ConfigMap, welcome.spec.guest_list)
    if guest_list is None:
        raise caulk.Wait(f"ConfigMap {welcome.spec.guest_list} does not exist")
    guests = sorted(guest_list.get("data", {}))

    async def announce(action: str) -> None:
        ctx.event("Releasing", f"About to {action}, for {len(guests)} guests")

    values = {"greeting": f"Welcome, {' and '.join(guests)}", "replicas": 1 + len(guests) // 100}
    release = await greeter.apply(ctx, values, before=announce)

    welcome.status.revision = release.revision
    welcome.status.notes = release.notes.strip()


@welcomes.finalize
async def finalize(welcome: Welcome, ctx: caulk.Context) -> None:
    await greeter.uninstall(ctx)
