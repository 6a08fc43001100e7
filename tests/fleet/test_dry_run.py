"""A dry run stores nothing in remote clusters either."""

import asyncio

from caulk.kube.schemas.crd import crds
from tests.fleet.fake import secret
from tests.support import ConfigMap, Widget, widget
from tests.takeover.support import below, dry_run, operator

SOURCE = """
import caulk.fleet

fleet = caulk.fleet.Fleet(app, caulk.fleet.Secrets(labels={"role": "cluster"}))
widgets = app.controller(Widget)
remote = fleet.attach(widgets, owns=[ConfigMap])

@widgets.reconcile
async def reconcile(w, ctx):
    there = await remote(ctx, "far")
    await there.apply(ConfigMap("c", data={"a": "1"}))
"""


async def test_a_remote_child_is_shown(control_plane, kube, proxy, far, far_proxy, tmp_path):
    await asyncio.to_thread(control_plane.install, crds([Widget]))
    await kube.create(secret("far", far_proxy.kubeconfig.read_bytes()))
    await kube.create(widget())
    ended = await dry_run(kube, proxy, "run", operator(tmp_path, SOURCE), "-n", kube.namespace)
    assert '+ data.a: "1"' in below(ended, "create ConfigMap c in https://")
    assert (far_proxy.writes, await far.get(ConfigMap, "c")) == ([], None)
