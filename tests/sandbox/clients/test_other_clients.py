"""Under `--sandbox` and the fixtures, no client reaches the user's own cluster.

That cluster is played by the shared control plane, behind a proxy that records every request.
"""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import lightkube
import pytest
from yarl import URL

import caulk as library
from caulk.kube.login import kubeconfig
from caulk.sandbox import programs
from caulk.sandbox.redirect import Redirect
from tests.cli.commands import Ended, caulk, write
from tests.support import ConfigMap, names

MORE_CLIENTS = Path(__file__).parents[3] / ".venv/clients"
EVERY_CLIENT = ["caulk", "helm", "home", "kubectl", "lightkube", "made-at-import"]
EVERY_CLIENT = sorted(EVERY_CLIENT + ["kr8s", "kubernetes"] * MORE_CLIENTS.exists())
TRIGGER = "apiVersion: v1\nkind: LimitRange\nmetadata: {name: go}\n"


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    (folder / "chart/templates").mkdir(parents=True)
    write(folder / "chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}")
    write(folder / "chart/templates/map.yaml", json.dumps(ConfigMap("helm")))
    write(folder / "trigger.yaml", TRIGGER)
    shutil.copy(Path(__file__).with_name("meddler.py"), folder)
    return folder


@pytest.fixture
def user(tmp_path, proxy):
    """The environment of somebody for whom every way of finding a cluster leads to their own."""
    home = tmp_path / "home"
    (home / ".kube").mkdir(parents=True)
    shutil.copy(proxy.kubeconfig, home / ".kube/config")
    tools = [str(path.parent) for path in programs.find_all("kubectl", "helm").values()]
    return {
        "HOME": str(home),
        "XDG_CACHE_HOME": str(programs.cache_folder().parents[1]),
        "PATH": os.pathsep.join([*tools, os.environ["PATH"]]),
        "KUBECONFIG": str(proxy.kubeconfig),
        "KUBERNETES_MASTER": proxy.url,
        "KUBERNETES_SERVICE_HOST": URL(proxy.url).host,
        "KUBERNETES_SERVICE_PORT": str(URL(proxy.url).port),
        "HELM_KUBEAPISERVER": proxy.url,
        "HELM_KUBETOKEN": proxy.control_plane.token,
        "MEDDLER_NAMESPACE": "default",
        "MEDDLER_CLIENTS": str(MORE_CLIENTS) if MORE_CLIENTS.exists() else "",
    }


async def run_pytest(project, environment, *arguments) -> Ended:
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "pytest", "-q", "-o", "asyncio_mode=auto", *arguments),
        cwd=project,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    out, _ = await process.communicate()
    return Ended(process.returncode, out.decode(), "")


async def test_without_a_sandbox_every_client_reaches_the_users_cluster(project, user, kube):
    """Otherwise the tests below could not fail."""
    user["MEDDLER_NAMESPACE"] = kube.namespace
    await kube.create(library.Kind("v1", "LimitRange")("go"))
    result = await caulk("run", "meddler.py", "--once", "-n", kube.namespace, cwd=project, **user)
    assert result.status == 0, result.err
    assert names(await kube.list(ConfigMap)) == EVERY_CLIENT


@pytest.mark.long
async def test_under_the_flag_every_client_reaches_the_sandbox(project, user, proxy):
    line = "run meddler.py --sandbox --once --apply trigger.yaml"
    result = await caulk(*line.split(), cwd=project, **user)
    assert result.status == 0, result.err
    assert (project / "made").read_text().split() == EVERY_CLIENT
    assert proxy.requests == []


USERS_TESTS = """
import json, os, subprocess
import caulk
import meddler

def on_the_users_cluster():
    assert os.environ["KUBECONFIG"] == os.environ["USERS_KUBECONFIG"]
    assert "HELM_KUBETOKEN" in os.environ
    if meddler.more:
        assert meddler.kubernetes.config.KUBE_CONFIG_DEFAULT_LOCATION == os.environ["KUBECONFIG"]

def test_before():
    on_the_users_cluster()

async def test_operator(operate, kube):
    running = await operate(meddler.app, admin=True, guards=False)
    await kube.create(caulk.Kind("v1", "LimitRange")("go"))
    await running.quiet(timeout=300)
    shown = subprocess.check_output(["kubectl", "get", "limitrange", "go", "-ojson"])
    assert json.loads(shown)["metadata"]["namespace"] == kube.namespace

def test_after():
    on_the_users_cluster()
"""


async def test_under_the_fixtures_every_client_reaches_the_sandbox(project, user, proxy):
    write(project / "conftest.py", "import meddler")
    write(project / "test_meddler.py", USERS_TESTS)
    result = await run_pytest(project, user | {"USERS_KUBECONFIG": user["KUBECONFIG"]})
    assert "3 passed" in result.out, result.out
    assert (project / "made").read_text().split() == EVERY_CLIENT
    assert proxy.requests == []


async def test_a_pytest_run_without_the_fixtures_keeps_the_users_cluster(project, user, proxy):
    write(project / "test_live.py", "import meddler\ndef test_nothing(): ...")
    result = await run_pytest(project, user)
    assert "1 passed" in result.out, result.out
    assert [each.resource for each in proxy.requests] == ["namespaces"]


@pytest.mark.parametrize(("helper", "noticed"), [("helper", True), ("elsewhere/helper", False)])
async def test_a_helpers_use_of_the_fixtures_is_noticed_in_time_or_warned_of(
    project, user, helper, noticed
):
    (project / "elsewhere").mkdir()
    write(project / f"{helper}.py", "import pytest\n@pytest.fixture\ndef running(operate): ...")
    write(project / "conftest.py", f"pytest_plugins = [{helper.replace('/', '.')!r}]")
    shows = "import os, lightkube\nprint(os.environ['KUBECONFIG'])\ndef test_it(running): ..."
    write(project / "test_it.py", shows)
    result = await run_pytest(project, user, "--collect-only", "-s", "test_it.py")
    assert result.status == 0, result.out
    assert (user["KUBECONFIG"] not in result.out) == noticed
    assert ("still leads to your own cluster" not in result.out) == noticed


def test_the_official_client_and_kr8s_are_among_those_tried():
    if not MORE_CLIENTS.exists():
        pytest.skip("`make clients` installs the official client and kr8s")
    assert {"kr8s", "kubernetes"} <= {each.name for each in MORE_CLIENTS.iterdir()}


async def test_an_operator_that_names_the_users_kubeconfig_is_refused(tmp_path, user, proxy):
    own = Path(user["HOME"], ".kube/config")
    source = f"import lightkube\nlightkube.KubeConfig.from_file({str(own)!r})"
    result = await caulk("run", write(tmp_path / "named.py", source), "--sandbox", **user)
    result.refused(2, "named.py:2", f"{own} is your own kubeconfig")


def test_a_client_that_prefers_the_pods_token_does_not_find_it(
    tmp_path, monkeypatch, control_plane
):
    for name in ("token", "namespace", "ca.crt"):
        write(tmp_path / name, "the-pods")
    monkeypatch.setattr(kubeconfig, "SERVICE_ACCOUNT", tmp_path)
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", "1")

    def server():
        return lightkube.KubeConfig.from_env(service_account=tmp_path).get().cluster.server

    redirect = Redirect(lambda: control_plane)
    with closing(redirect), redirect.applied(start_on_use=True):
        assert server() == control_plane.url
    assert server() == "https://127.0.0.1:1"


def test_the_users_home_is_all_there_and_keeps_what_is_written_to_it(
    tmp_path, monkeypatch, control_plane
):
    monkeypatch.setenv("HOME", str(tmp_path))
    write(tmp_path / "old", "before")
    before = dict(os.environ)
    redirect = Redirect(lambda: control_plane)
    with closing(redirect), redirect.applied(start_on_use=False):
        assert Path.home() != tmp_path
        assert (Path.home() / "old").read_text() == "before"
        write(Path.home() / "new", "during")
    assert dict(os.environ) == before
    assert sorted(each.name for each in tmp_path.iterdir()) == [".cache", "new", "old"]
    assert [(tmp_path / name).read_text() for name in ("old", "new")] == ["before", "during"]
