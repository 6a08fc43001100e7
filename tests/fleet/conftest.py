from contextlib import AsyncExitStack

import pytest

import caulk
from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.proxy import Proxy
from tests.fleet.fake import FakeCluster
from tests.fleet.support import FleetRig
from tests.runtime.support import elsewhere
from tests.support import Namespace

__all__ = ["elsewhere"]


@pytest.fixture
def rig(operate, kube):
    return FleetRig(operate, kube)


@pytest.fixture
async def fakes():
    """``await fakes("a")`` serves one until the test ends."""
    async with AsyncExitStack() as stack:
        yield lambda name: stack.enter_async_context(FakeCluster(name))


@pytest.fixture
async def fake(fakes):
    return await fakes("a")


@pytest.fixture(scope="package")
def far_plane():
    """A second real control plane."""
    with ControlPlane() as plane:
        yield plane


@pytest.fixture
async def far(far_plane, kube):
    """Its admin, in a namespace of the same name as the test's own."""
    async with caulk.Client(far_plane.kubeconfig, namespace=kube.namespace) as client:
        await client.create(Namespace(kube.namespace))
        yield client


@pytest.fixture
async def far_proxy(far_plane):
    async with Proxy(far_plane) as proxy:
        yield proxy
