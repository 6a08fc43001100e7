import pytest

from caulk.clusters.api import definitions
from caulk.formats.manifests import read_manifests
from caulk.testing import ControlPlane
from tests.clusters.support import UPSTREAM, World


@pytest.fixture(scope="package")
def control_plane():
    """With upstream's CRDs, which are the stricter. The command's tests use caulk's own."""
    if UPSTREAM.exists():
        crds = [definitions.prepared(each.object) for each in read_manifests(UPSTREAM / "crds")]
        crds.append(definitions.pools())
    else:
        crds = definitions.own()
    with ControlPlane(crds=crds) as plane:
        yield plane


@pytest.fixture
def world(operate, kube):
    return World(operate, kube)
