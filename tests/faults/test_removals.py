"""The ground is taken from under the operator's objects."""

import asyncio

import caulk
from caulk.runtime.manifests import definitions
from caulk.testing import eventually
from tests.faults.shop import ShopSpec, ShopStatus
from tests.kube.support import CRD, uninstalled
from tests.support import Namespace, gone


class Stall(caulk.Resource, api="passing.caulk.dev/v1", define=True):
    spec: ShopSpec
    status: ShopStatus


async def test_a_crd_is_deleted_and_installed_again(town, operate, kube, proxy, control_plane):
    town.kind = Stall
    await town.start(operate)
    await town.begin()

    [crd] = definitions(town.running.app)
    await kube.delete(CRD(crd["metadata"]["name"]))
    await uninstalled(kube, crd)  # which takes the operator to release every finalizer
    assert not town.opened
    await proxy.until(
        lambda: any(r.verb == "discovery" and r.status == 404 for r in proxy.requests)
    )

    await asyncio.to_thread(control_plane.install, [crd])
    town.expect_no_shops()
    await town.comes_right()
    await town.begin()
    await town.ends_empty()


async def test_a_namespace_is_deleted_and_takes_its_far_children_with_it(town, operate, kube):
    await town.start(operate, admin=True)  # its own account and roles would go too
    await town.begin()
    await kube.delete(Namespace(kube.namespace))
    await eventually(gone(kube, Namespace, kube.namespace), timeout=120)
    town.expect_no_shops()
    await town.ends_empty()
