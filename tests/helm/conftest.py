import pytest

from caulk.cli.scaffold.chart_project import definition
from caulk.formats.manifests import read_manifests
from tests.helm.support import MEMCACHED, Kit, Rig, Shed, Tool
from tests.runtime.support import elsewhere

__all__ = ["elsewhere"]


@pytest.fixture(scope="session")
def helm_kinds(control_plane):
    upstream = read_manifests(MEMCACHED / "crd.yaml") if MEMCACHED.exists() else []
    kit, tool, shed = map(definition, (Kit, Tool, Shed))
    shed["spec"]["scope"] = "Cluster"
    control_plane.install([kit, tool, shed, *(each.object for each in upstream)])


@pytest.fixture
def series():
    """Of Helm, unless a test is marked `both_helms`."""
    return "3"


@pytest.fixture
def rig(helm_kinds, operate, kube, proxy, control_plane, series, tmp_path):
    return Rig(operate, kube, proxy, control_plane, series, tmp_path)
