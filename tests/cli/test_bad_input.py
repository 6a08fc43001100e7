"""Each mistake gets its exit status, a message with the place and the fix, and no write."""

import json
import socket

import pytest

from tests.cli.commands import WEBSITE, caulk, once, write
from tests.support import ConfigMap, Namespace

IDLE = """\
import caulk

app = caulk.Operator("idle")

@app.controller(caulk.Kind("v1", "LimitRange")).reconcile
async def reconcile(obj, ctx): ...
"""

DEFINING = """\
import caulk

class Spec(caulk.Model):
    size: {type}

class Uninstalled(caulk.Resource, api="bad-input.caulk.dev/v1", define=True):
    spec: Spec

app = caulk.Operator("defining")

@app.controller(Uninstalled).reconcile
async def reconcile(obj, ctx): ...
"""

GOOD = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: good\n---\n"


@pytest.fixture
def idle(tmp_path):
    return write(tmp_path / "idle.py", IDLE)


async def test_a_broken_kubeconfig(idle, tmp_path):
    broken = write(tmp_path / "config", "kind: Config\nusers:\n- token: hunter2: x\n")
    result = await once(idle, broken)
    result.refused(2, f"{broken}:3", "not valid YAML")
    assert "hunter2" not in result.err


async def test_an_unreachable_server(idle, tmp_path, control_plane):
    config = json.loads(control_plane.kubeconfig.read_text())
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        server = f"https://127.0.0.1:{deaf.getsockname()[1]}"
        config["clusters"][0]["cluster"]["server"] = server
        result = await once(idle, write(tmp_path / "config", json.dumps(config)))
    result.refused(1, server, "refused")
    assert control_plane.token not in result.err


async def test_a_missing_crd(tmp_path, proxy):
    file = write(tmp_path / "defining.py", DEFINING.format(type="int"))
    result = await once(file, proxy.kubeconfig, "--apply", write(tmp_path / "good.yaml", GOOD))
    fix = f"caulk manifests {file} --only crds | kubectl apply --server-side -f -"
    result.refused(1, "Uninstalled", fix)
    assert proxy.requests
    assert not proxy.writes


async def test_missing_permission(idle, proxy, namespace):
    result = await once(idle, proxy.kubeconfig_for("nobody", namespace), "-n", namespace)
    rule = '{apiGroups: [""], resources: [limitranges], verbs: [get, list, watch]}'
    result.refused(1, f"{rule} in namespace {namespace}", "caulk manifests")
    assert proxy.requests
    assert not proxy.writes


async def test_an_operator_file_that_fails_to_import(tmp_path, proxy):
    file = write(tmp_path / "broken.py", "import caulk\nimport no_such_library\n")
    (await once(file, proxy.kubeconfig)).refused(2, f"{file}:2", "no_such_library", "install it")
    assert not proxy.requests


async def test_an_operator_file_without_app(tmp_path, proxy):
    file = write(tmp_path / "empty.py", "import caulk\n")
    (await once(file, proxy.kubeconfig)).refused(2, "empty.py", "app = caulk.Operator(")
    assert not proxy.requests


async def test_a_file_called_operator_py_hides_nothing(tmp_path, proxy, namespace):
    write(tmp_path / "operator.py", f"import operator\nassert operator.add(1, 2) == 3\n{IDLE}")
    result = await once("operator.py", proxy.kubeconfig, "-n", namespace, cwd=tmp_path)
    assert result.status == 0, result.err
    assert "There was nothing to reconcile." in result.err


@pytest.mark.parametrize("command", [["manifests"], ["run", "--sandbox", "--once"]], ids=str)
async def test_a_type_that_no_crd_can_express(tmp_path, command):
    file = write(tmp_path / "defining.py", DEFINING.format(type="dict[int, str]"))
    result = await caulk(*command, file)
    result.refused(2, "Uninstalled.spec.size", "str")
    assert "Starting" not in result.err


async def test_a_malformed_manifest(tmp_path, proxy):
    file = write(tmp_path / "bad.yaml", f"{GOOD}apiVersion: v1\nmetadata:\n  name: bad\n")
    result = await once(WEBSITE, proxy.kubeconfig, "--apply", file)
    result.refused(2, f"{file}:6", "kind is missing; add it")
    assert not proxy.requests


async def test_a_manifest_that_the_server_rejects_among_good_ones(idle, tmp_path, proxy, kube):
    objects = [
        Namespace(f"{kube.namespace}-new"),
        ConfigMap("good", namespace=kube.namespace),
        ConfigMap("bad", namespace=kube.namespace, data={"no spaces": "x"}),
    ]
    file = write(tmp_path / "some.yaml", "\n---\n".join(map(json.dumps, objects)))
    result = await once(idle, proxy.kubeconfig, "--apply", file)
    result.refused(2, f"{file}:5", "data[no spaces]", "must consist of")
    assert not proxy.writes


async def test_a_wrong_flag(proxy):
    result = await once(WEBSITE, proxy.kubeconfig, "--metrics-bind-address=8080")
    result.refused(2, "'8080' is not an address such as :8080")
    assert not proxy.requests
