import asyncio
import base64
import copy
import re
import signal
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

import caulk
from caulk.cli.main import main
from caulk.formats.yaml import dump_all
from caulk.kube.certificates import Authority
from caulk.runtime.manifests.installation import installation
from caulk.runtime.manifests.workload import deployed
from caulk.runtime.process import launch
from caulk.runtime.state import logs
from caulk.testing import SandboxError, eventually
from tests.cli.commands import write
from tests.support import Namespace, Pod, Widget

SCHEDULE, WEBSITE = "examples/schedule.py", "examples/website.py"
ROOT = Path(__file__).parents[3]
TEMPLATES = ROOT / "src/caulk/cli/scaffold/templates"


def printed(*arguments):
    result = CliRunner().invoke(main, ["manifests", *map(str, arguments)])
    assert result.exit_code == 0, result.output
    return list(yaml.safe_load_all(result.stdout))


def of_kind(objects, kind):
    return [each for each in objects if each["kind"] == kind]


def client_configs(objects):
    [crd] = of_kind(objects, "CustomResourceDefinition")
    hooks = [hook for each in objects for hook in each.get("webhooks", ())]
    return [each["clientConfig"] for each in (crd["spec"]["conversion"]["webhook"], *hooks)]


async def may(kube, account, verb, resource, *, group, namespace):
    attributes = {"verb": verb, "group": group, "resource": resource, "namespace": namespace}
    review = {
        "spec": {"user": f"system:serviceaccount:{account}", "resourceAttributes": attributes}
    }
    reply = await kube.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
    return reply["status"]["allowed"]


def test_an_operator_without_webhooks_or_an_image_gets_crds_and_rbac():
    assert [each["kind"] for each in printed(WEBSITE)] == [
        "CustomResourceDefinition",
        "Namespace",
        "ServiceAccount",
        "ClusterRole",
        "ClusterRoleBinding",
    ]


def test_the_pod_the_service_the_certificate_and_the_webhooks_name_each_other():
    objects = printed(SCHEDULE, "--image", "example.com/s:1")
    [crd], [deployment] = (
        of_kind(objects, "CustomResourceDefinition"),
        of_kind(objects, "Deployment"),
    )
    service, certificate = of_kind(objects, "Service")[-1], of_kind(objects, "Certificate")[-1]
    template, home = deployment["spec"]["template"], "schedules-system"

    assert {each["name"] for each in crd["spec"]["versions"]} == {"v1alpha1", "v1"}
    assert client_configs(objects) == [
        {"service": {"namespace": home, "name": service["metadata"]["name"], "path": path}}
        for path in ("/convert", *(f"/{x}-example-com-v1-schedule" for x in ("mutate", "validate")))
    ]
    assert service["spec"] == {
        "selector": template["metadata"]["labels"],
        "ports": [{"name": "https", "port": 443, "targetPort": 9443}],
        "publishNotReadyAddresses": True,
    }
    assert certificate["spec"]["dnsNames"] == [f"{service['metadata']['name']}.{home}.svc"]
    assert template["spec"]["volumes"][-1]["secret"] == {
        "secretName": certificate["spec"]["secretName"]
    }
    injected = {"cert-manager.io/inject-ca-from": f"{home}/{certificate['metadata']['name']}"}
    assert [each["metadata"]["annotations"] for each in (crd, *objects[-2:])] == [injected] * 3


def test_without_cert_manager_only_the_certificates_of_a_bundle_are_printed(tmp_path):
    assert "cert-manager" not in str(printed(SCHEDULE, "--no-cert-manager"))
    authority = Authority()
    saved = b"\xef\xbb\xbf" + authority.server("a").key + authority.certificate
    (tmp_path / "ca.pem").write_bytes(saved.replace(b"\n", b"\r\n"))
    objects = printed(SCHEDULE, "--ca-bundle", tmp_path / "ca.pem")
    assert "cert-manager" not in str(objects)
    bundles = [base64.b64decode(each["caBundle"]) for each in client_configs(objects)]
    assert bundles == [authority.certificate] * 3


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--image", ""], "is not an image"),
        (["--only", "deployment"], "need an --image"),
        (["--image", "i", "--selector", "a in b"], "is not a label selector"),
        (["--ca-bundle", SCHEDULE], "does not hold certificates"),
    ],
)
def test_wrong_input_is_refused(arguments, complaint):
    result = CliRunner().invoke(main, ["manifests", SCHEDULE, *arguments])
    assert (result.exit_code, result.stdout) == (2, "")
    assert complaint in result.stderr


def test_caulk_run_reads_the_deployments_arguments_as_the_roles_assume(monkeypatch):
    started = []
    monkeypatch.setattr(launch, "main", lambda app, settings, **_: started.append(settings))
    monkeypatch.setattr(logs, "configure", lambda *_: None)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    objects = printed(SCHEDULE, "--image", "i", "-n", "a,b", "-l", "!old,tier in (x,y)")
    [container] = of_kind(objects, "Deployment")[0]["spec"]["template"]["spec"]["containers"]

    result = CliRunner().invoke(main, ["run", SCHEDULE, *container["args"]])
    assert (result.exit_code, "command" in container) == (0, False), result.output
    certificates = container["volumeMounts"][-1]["mountPath"]
    given = caulk.Settings(
        namespaces=["a", "b"], selector="!old,tier in (x,y)", webhook_cert_path=certificates
    )
    assert started == [deployed(given)]


async def test_its_pod_is_admitted_where_the_restricted_level_is_enforced(kube):
    [deployment] = of_kind(printed(SCHEDULE, "--image", "i"), "Deployment")
    spec = deployment["spec"]["template"]["spec"]
    lax = copy.deepcopy(spec)
    del lax["containers"][0]["securityContext"]["capabilities"]
    enforce = {"pod-security.kubernetes.io/enforce": "restricted"}
    await kube.patch(Namespace(kube.namespace), {"metadata": {"labels": enforce}})

    async def refused():
        try:
            await kube.apply(Pod("lax", spec=lax), dry_run=True)
        except caulk.Forbidden as error:
            return 'violates PodSecurity "restricted' in error.message

    await eventually(refused)
    [container] = (await kube.create(Pod("operator", spec=spec)))["spec"]["containers"]
    assert container["securityContext"]["readOnlyRootFilesystem"]


async def test_kubectl_applies_all_of_it_cleanly_and_the_roles_hold(kube, control_plane):
    home, name = kube.namespace, "9" + "x" * 62
    app = caulk.Operator(name)
    app.controller(Widget, reads=[caulk.Kind("*", "*")])
    app.validate(Pod, labels="a,!b,c=d,e!=f")(lambda pod, request: None)
    parts = installation(app, caulk.Settings(namespaces=[home]), home, image="i", authority=b"")
    await asyncio.to_thread(control_plane.install, parts["crds"])
    example = printed(SCHEDULE, "--image", "i", "--install-namespace", home)
    others = [each for each in example if not each["apiVersion"].startswith("cert-manager.io")]

    def apply(objects, *flags):
        fresh = [each for each in objects if each["kind"] != "Namespace"]
        command = ("apply", "--warnings-as-errors", "-oname", "-f-", *flags)
        assert len(control_plane.kubectl(*command, input=dump_all(fresh)).split()) == len(fresh)

    # Nothing would answer the webhooks, and so they are not stored.
    hooked = [*others, *parts["deployment"], *parts["webhooks"]]
    await asyncio.to_thread(apply, hooked, "--dry-run=server")
    await asyncio.to_thread(apply, parts["rbac"])

    account, leases = f"{home}:{name}", {"group": "coordination.k8s.io"}
    await eventually(lambda: may(kube, account, "watch", "things", group="a.dev", namespace=home))
    assert await may(kube, account, "update", "leases", **leases, namespace=home)
    assert not await may(kube, account, "update", "leases", **leases, namespace="default")
    assert not await may(kube, account, "delete", "things", group="a.dev", namespace=home)
    assert not await may(kube, account, "get", "things", group="a.dev", namespace="default")

    [hook] = parts["webhooks"][-1]["webhooks"]
    assert [
        (e["operator"], e["values"]) for e in hook["namespaceSelector"]["matchExpressions"]
    ] == [
        ("NotIn", ["kube-system", home]),
        ("In", [home]),
    ]


def test_the_pod_leaves_its_user_to_openshift_or_to_an_image_that_names_one_by_number():
    [deployment] = of_kind(printed(SCHEDULE, "--image", "i"), "Deployment")
    pod = deployment["spec"]["template"]["spec"]
    assert pod["securityContext"]["runAsNonRoot"]
    assert not re.search("runAsUser|runAsGroup|fsGroup", str(pod))
    dockerfiles = [each.read_text() for each in TEMPLATES.glob("Dockerfile*")]
    assert [re.findall(r"^USER (.*)", each, re.M) for each in dockerfiles] == [["65532:65532"]] * 3


LARGE = """\
from typing import Annotated

import msgspec

import caulk

Text = Annotated[str, msgspec.Meta(description="words " * 50_000)]

class Spec(caulk.Model):
    text: Text = ""

class Tome(caulk.Resource, api="large.caulk.dev/v1", define=True):
    spec: Spec

app = caulk.Operator("tomes")

@app.controller(Tome).reconcile
async def reconcile(tome, ctx): ...
"""


def test_every_command_that_is_shown_for_installing_can_take_a_crd_over_256_kib(
    control_plane, tmp_path
):
    places = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *TEMPLATES.glob("*.tmpl")]
    text = "".join(each.read_text() for each in [*places, *ROOT.glob("src/**/*.py")])
    shown = set(re.findall(r"\| kubectl (.*? -f -)", text))
    assert shown
    crds = dump_all(printed(write(tmp_path / "tomes.py", LARGE), "--only", "crds"))
    with pytest.raises(SandboxError, match=r"metadata\.annotations: Too long"):
        control_plane.kubectl("apply", "-f", "-", "--dry-run=server", input=crds)
    for command in shown:
        applied = control_plane.kubectl(*command.split(), "--dry-run=server", "-oname", input=crds)
        assert applied.endswith("/tomes.large.caulk.dev\n")
