"""`caulk helm`, as a process of its own."""

import json
import shutil
from pathlib import Path

import pytest

from caulk import Kind
from caulk.formats.manifests import read_manifests
from caulk.sandbox.processes import children_of
from caulk.testing import eventually
from tests.cli.commands import EXAMPLES, caulk, started, write
from tests.helm.support import KIT, Job, Kit, finish, grant, hook, job, program, reasons

GREETER = EXAMPLES / "helm" / "greeter"


async def test_the_example_runs_on_the_sandbox_with_one_command():
    line = (EXAMPLES / "helm" / "watches.yaml").read_text().splitlines()[0].split()[2:]
    ended = await caulk(*line, cwd=EXAMPLES / "helm")
    assert ended.status == 0, ended.err
    assert sorted(ended.out.replace("├─", "└─").splitlines()) == [
        "Greeter default/hello  reconciled",
        *(f"└─ {kind} default/hello" for kind in ("ConfigMap", "Deployment", "Service")),
    ]


@pytest.mark.parametrize(("during", "series"), [("install", "4"), ("upgrade", "3")])
async def test_sigkill_takes_helm_along_and_a_restart_heals(rig, kube, control_plane, during):
    run = ("helm", "run", "--once", "--helm", rig.program.path, "-n", kube.namespace)
    run += ("--watches-file", rig.write_watches(), "--kubeconfig", control_plane.kubeconfig)
    scratch = {"TMPDIR": str(rig.folder)}
    if during == "upgrade":
        await rig.helm("install", "k", KIT)
    spec = {"text": "new", "objects": [hook(job("slow"), f"post-{during}")]}
    await kube.create(Kit("k", spec=spec))
    async with started(*run, **scratch) as operator:
        first = await eventually(lambda: kube.get(Job, "slow"), timeout=80)
        [helm] = children_of(operator.pid)
    await eventually(lambda: not is_alive(helm))
    assert f"pending-{during}" in (await rig.revisions()).values()

    async def second_job():
        found = await kube.get(Job, "slow")
        return found if found and found["metadata"]["uid"] != first["metadata"]["uid"] else None

    async with started(*run, **scratch) as operator:
        await finish(kube, await eventually(second_job, timeout=80))
        await operator.communicate()
    assert list((await rig.revisions()).values()) == ["deployed"]
    assert await rig.data() == {"text": "new"}
    assert "ReleaseFailed" not in reasons(await kube.get(Kit, "k"))


def is_alive(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


async def test_a_new_project_runs_under_the_role_that_it_was_given(
    rig, kube, control_plane, tmp_path
):
    helm = ("--helm", rig.program.path)
    archive = shutil.make_archive(tmp_path / "greeter", "gztar", GREETER.parent, "greeter")
    ended = await caulk(
        "helm", "new", archive, "--kind=Tool", "--api=helm.tests.caulk.dev/v1", *helm, cwd=tmp_path
    )
    assert ended.status == 0, ended.err
    project = tmp_path / "greeter-operator"
    assert 'ENTRYPOINT ["caulk", "helm", "run"]' in (project / "Dockerfile").read_text()
    files = (project / "config" / name for name in ("crd.yaml", "rbac.yaml"))
    config = {each.object["kind"]: each.object for file in files for each in read_manifests(file)}
    [tool] = (each.object for each in read_manifests(project / "sample.yaml"))
    assert tool["spec"] == {}
    await kube.create(tool)
    await kube.apply(config["CustomResourceDefinition"], dry_run=True)
    (project / "config" / "crd.yaml").unlink()  # the other tests have their own for this kind
    assert "deployment.apps/tool-helm-operator created" in control_plane.kubectl(
        "apply", "--filename", project / "config"
    )

    account = await grant(kube, control_plane, config["ClusterRole"]["rules"])
    where = ("--kubeconfig", account, "-n", kube.namespace)
    ended = await caulk("helm", "run", "--once", *helm, *where, cwd=project)
    assert ended.status == 0, ended.err
    assert await rig.revisions("sample") == {1: "deployed"}


async def test_a_chart_in_a_repository_must_be_pulled_first(tmp_path):
    (await caulk("helm", "new", "bitnami/nginx", cwd=tmp_path)).refused(2, "helm pull")


async def test_operator_sdks_flags_and_environment_are_understood(rig, kube, control_plane):
    ended = await caulk(
        *("helm", "run", "--once", f"--helm={rig.program.path}", "--enable-leader-election"),
        *(f"--watches-file={rig.write_watches()}", f"--leader-election-namespace={kube.namespace}"),
        *("--metrics-addr=127.0.0.1:0", "--reconcile-period=0", "--max-concurrent-reconciles=1"),
        *("--metrics-secure=false", "--enable-http2=false", "--suppress-override-values=true"),
        *("--zap-devel", "--zap-time-encoding=iso8601", "--apply", sample(rig, kube)),
        KUBECONFIG=str(control_plane.kubeconfig),
        WATCH_NAMESPACE=f"{kube.namespace}, absent",
        OPERATOR_NAME="old-name",
    )
    assert ended.status == 0, ended.err
    assert await kube.get(Kind("coordination.k8s.io/v1", "Lease"), "old-name")
    assert await rig.revisions() == {1: "deployed"}


def sample(rig, kube):
    return write(rig.folder / "kit.json", json.dumps(Kit("k", namespace=kube.namespace, spec={})))


@pytest.mark.parametrize(
    ("flags", "phrase"),
    [
        (["--metrics-addr=:1", "--metrics-bind-address", ":2"], "not both"),
        (["--metrics-require-rbac"], "needs --metrics-secure"),
        (["--helm=/bin/true"], "is not Helm 3.13"),
        (["--watches-file=absent.yaml"], "absent.yaml: No such file"),
    ],
)
async def test_wrong_usage_stops_start_up(flags, phrase):
    (await caulk("helm", "run", "--helm", program("3").path, *flags)).refused(2, phrase)


async def test_the_help_shows_this_commands_own_defaults_for_metrics():
    said = " ".join((await caulk("helm", "run", "--help")).out.split())
    assert "For /metrics. [:8080]" in said
    assert "callers allowed. [false]" in said
