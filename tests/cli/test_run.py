import re
import signal

import pytest

from caulk.runtime.manifests import definitions
from caulk.testing import eventually
from examples import website
from tests.cli.commands import EXAMPLES, WEBSITE, caulk, ended, once, started, write
from tests.sandbox.support import processes_naming
from tests.support import ConfigMap, Secret, names

SAMPLE = EXAMPLES / "website.yaml"

MOODY = """\
import caulk

Secret = caulk.Kind("v1", "Secret")
app = caulk.Operator("moody")

@app.controller(caulk.Kind("v1", "ConfigMap"), owns=[Secret], backoff=(0.1, 0.1)).reconcile
async def reconcile(obj, ctx):
    match obj["metadata"]["name"]:
        case "waits":
            raise caulk.Wait("for rain")
        case "fails":
            raise caulk.Fail("for good")
        case "crashes":
            raise RuntimeError("again")
    await ctx.apply(Secret("first"))
    await ctx.apply(Secret("second"))
"""


@pytest.fixture
def moody(tmp_path):
    return write(tmp_path / "moody.py", MOODY)


def made_for_hello(namespace, state, servers=""):
    return re.compile(
        rf"Website {namespace}/hello  {state}\n"
        rf"├─ ConfigMap ({namespace}/hello-\w+)\n├─ Deployment \1{servers}\n└─ Service \1\n"
    )


async def test_the_demo_prints_what_it_made_and_leaves_nothing(tmp_path):
    result = await caulk(
        "run", WEBSITE, "--sandbox", "--nodes=1", "--apply", SAMPLE, "--once", TMPDIR=str(tmp_path)
    )
    assert result.status == 0, result.err
    assert made_for_hello("default", "reconciled", "  2/2 ready").fullmatch(result.out)
    assert [*tmp_path.iterdir(), *processes_naming(tmp_path)] == []


async def test_the_example_needs_no_more_than_caulk_manifests_prints(control_plane, namespace):
    control_plane.install(definitions(website.app))  # so as to wait until it is served
    printed = await caulk("manifests", WEBSITE, "--install-namespace", namespace, "-n", namespace)
    control_plane.kubectl("apply", "--server-side", "-f", "-", input=printed.out)
    control_plane.kubectl("apply", "-n", namespace, "-f", SAMPLE)

    account = control_plane.kubeconfig_for("websites", namespace)
    result = await once(WEBSITE, account, "-n", namespace)
    assert result.status == 0, result.err
    assert made_for_hello(namespace, "waiting: Deployment .*").fullmatch(result.out)


@pytest.mark.parametrize(
    ("name", "status", "state"),
    [("waits", 0, "waiting: for rain"), ("fails", 1, "failed: for good")],
)
async def test_once_says_how_each_object_ended(moody, control_plane, kube, name, status, state):
    await kube.create(ConfigMap(name))
    result = await once(moody, control_plane.kubeconfig, "-n", kube.namespace)
    assert (result.status, result.out) == (status, f"ConfigMap {kube.namespace}/{name}  {state}\n")


async def test_once_gives_up_on_an_operator_that_is_never_quiet(moody, control_plane, kube):
    await kube.create(ConfigMap("crashes"))
    result = await once(moody, control_plane.kubeconfig, "-n", kube.namespace, "--timeout=500ms")
    assert (result.status, result.out) == (1, "")
    assert f"not quiet after 0.5 s: ConfigMap {kube.namespace}/crashes" in result.err


async def test_a_deployment_keeps_the_arguments_of_its_go_or_kopf_operator(moody, proxy, kube):
    await kube.create(ConfigMap("works", labels={"shard": "a"}))
    await kube.create(ConfigMap("fails"))
    go = "-leader-elect=false -metrics-bind-address 0 --zap-log-level=error -l=shard=a"
    kopf = f"--standalone --namespace={kube.namespace} --liveness=http://127.0.0.1:0/healthz"
    result = await caulk(
        "run", *go.split(), *kopf.split(), moody, "--once", KUBECONFIG=str(proxy.kubeconfig)
    )
    assert (result.status, result.err) == (0, "")
    assert result.out.startswith(f"ConfigMap {kube.namespace}/works  reconciled\n")
    assert {each.resource for each in proxy.writes} == {"secrets"}


async def test_sigterm_lets_a_pass_finish_and_starts_no_other(tmp_path, proxy, kube):
    stopping = tmp_path / "stopping"
    tells_when_stopping = f"""
import pathlib

@app.service
async def tell():
    await app._running.run.stopping.wait()
    pathlib.Path({str(stopping)!r}).touch()
"""
    file = write(tmp_path / "moody.py", MOODY + tells_when_stopping)
    await kube.create(ConfigMap("works"))
    held = proxy.hold(verb="write", resource="secrets", name="first")
    flags = ["--kubeconfig", proxy.kubeconfig, "-n", kube.namespace]
    async with started("run", file, *flags, "--health-probe-bind-address=0") as process:
        await held.hit()
        process.send_signal(signal.SIGTERM)
        await eventually(stopping.exists)
        await kube.create(ConfigMap("fails"))
        held.remove()
        result = await ended(process)

    assert (result.status, result.out) == (0, "")
    assert names(await kube.list(Secret)) == ["first", "second"]
    assert "for good" not in result.err
