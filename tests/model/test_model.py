"""The quick run of the model test. `make bench ARGS=model` is the long one."""

import asyncio

import pytest

from caulk.runtime.manifests import definitions
from caulk.testing import ControlPlane
from tests.model import tenants
from tests.model.simulation import never_occurred, simulate


@pytest.fixture
def remote_plane():
    with ControlPlane() as plane:
        yield plane


async def test_random_users_among_faults_leave_what_the_model_allows(control_plane, remote_plane):
    await asyncio.to_thread(control_plane.install, definitions(tenants.app))
    tally = await simulate(control_plane, remote_plane, seed=2, actions=170)
    assert never_occurred(tally) == []
