import pytest

from caulk.kube.schemas.crd import crds
from tests.runtime.support import elsewhere, rig
from tests.support import Widget

__all__ = ["elsewhere", "rig"]


@pytest.fixture(scope="package")
def widgets(control_plane):
    control_plane.install(crds([Widget]))
