"""Charts of awkward sizes and shapes."""

import shutil

import pytest

from tests.helm.support import KIT, Kit, both_helms, conditions, entry, reasons
from tests.support import ConfigMap

LARGE = """
{{- range until 3 }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: large-{{ . }}}
data:
  {{- range until 6000 }}
  key-{{ . }}: {{ repeat 70 "x" }}
  {{- end }}
{{- end }}
"""
DEPENDENCIES = """
dependencies:
  - {name: part, version: "*"}
  - {name: database, alias: db, version: ">2.0.0", condition: db.enabled}
"""


@both_helms
@pytest.mark.long
async def test_a_manifest_too_large_for_the_status_is_left_out(rig, kube, proxy, tmp_path):
    chart = shutil.copytree(KIT, tmp_path / "chart")
    (chart / "templates" / "large.yaml").write_text(LARGE)
    await rig.start(entry(chart=chart))
    kit = await rig.create()
    assert reasons(kit) == {"Initialized": None, "Deployed": "InstallSuccessful"}
    assert "too large for the status" in kit["status"]["deployedRelease"]["manifest"]
    assert len(await rig.data("large-2")) == 6000

    proxy.clear()
    await rig.wake()
    assert (list(proxy.requests), await rig.running.leaks()) == ([], [])


@both_helms
async def test_a_dependency_that_is_not_vendored_matters_only_once_enabled(rig, kube, tmp_path):
    chart = shutil.copytree(KIT, tmp_path / "chart")
    (chart / "Chart.yaml").write_text((KIT / "Chart.yaml").read_text() + DEPENDENCIES)
    await rig.start(entry(chart=chart))
    kit = await rig.create(db={"enabled": False}, part={"text": "vendored"})
    assert reasons(kit)["Deployed"] == "InstallSuccessful"
    assert await rig.data("part") == {"text": "vendored"}

    await rig.change(db={"enabled": True})
    said = conditions(await kube.get(Kit, "k"))["ReleaseFailed"]["message"]
    assert "the dependency db is enabled, but is not in the charts/ folder" in said
    assert await kube.get(ConfigMap, "part")
