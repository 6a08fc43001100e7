import pytest

import caulk
from caulk.cli.applying import apply_all
from caulk.formats.manifests import Manifest
from caulk.kube.kinds import resource_of
from caulk.testing import eventually
from tests.support import ConfigMap, Namespace, gone, names

Definition = caulk.Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")


def numbered(*objects):
    return [Manifest(obj, f"all.yaml:{line}") for line, obj in enumerate(objects, 1)]


@pytest.fixture
def Gizmo(namespace):
    return caulk.Kind(f"{namespace}.caulk.dev/v1", "Gizmo")


def definition(kind):
    schema = {"type": "object", "properties": {"size": {"type": "integer"}}}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    spec = {
        "group": kind.group,
        "scope": "Namespaced",
        "names": {"kind": kind.kind, "plural": resource_of(kind)},
        "versions": [version],
    }
    return Definition(f"{resource_of(kind)}.{kind.group}", spec=spec)


async def test_objects_may_come_before_their_namespace_and_crd(kube, Gizmo):
    new = f"{kube.namespace}-new"
    gizmo = Gizmo("a", namespace=new, size=3)
    await apply_all(kube, numbered(gizmo, definition(Gizmo), Namespace(new)))
    assert (await kube.get(Gizmo, "a", namespace=new))["size"] == 3
    await kube.delete(definition(Gizmo))
    await kube.delete(Namespace(new))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"dta": {}}, r"\.dta: field not declared in schema"),
        ({"data": {"port": 80}}, r"\.data\.port: expected string, got .*80}?"),
    ],
)
async def test_a_wrong_field_is_blamed_on_the_file_and_not_the_server(kube, fields, cause):
    message = rf"^all\.yaml:1: this does not fit the schema of ConfigMap: {cause}$"
    with pytest.raises(caulk.UsageError, match=message):
        await apply_all(kube, numbered(ConfigMap("typo", **fields)))


async def test_a_wrong_object_takes_back_the_namespace_and_crd_made_to_judge_it(kube, Gizmo):
    new, crd = f"{kube.namespace}-new", definition(Gizmo)
    old = Namespace(kube.namespace, labels={"changed": "yes"})
    wrong = Gizmo("a", namespace=new, size="large")
    with pytest.raises(caulk.UsageError, match=r"all\.yaml:5: .*size"):
        await apply_all(kube, numbered(old, Namespace(new), crd, ConfigMap("good"), wrong))

    assert names(await kube.list(ConfigMap)) == []
    untouched = (await kube.get(Namespace, kube.namespace))["metadata"]
    assert "changed" not in untouched["labels"]
    assert "deletionTimestamp" not in untouched
    leaving = await kube.get(Namespace, new)
    assert leaving is None or leaving["status"]["phase"] == "Terminating"
    await eventually(gone(kube, Definition, crd["metadata"]["name"]))


async def test_a_misspelt_field_of_a_secret_is_named_and_its_values_are_not(kube):
    secret = caulk.Kind("v1", "Secret")("s", stringdata={"password": "hunter2"})
    with pytest.raises(caulk.UsageError, match=r"all\.yaml:1: .*stringdata") as caught:
        await apply_all(kube, numbered(secret))
    assert "hunter2" not in str(caught.value)


async def test_missing_permission_is_not_blamed_on_the_file(control_plane, namespace):
    async with caulk.Client(control_plane.kubeconfig_for("nobody", namespace)) as nobody:
        with pytest.raises(caulk.Error, match=r"all\.yaml:1: .*configmaps") as caught:
            await apply_all(nobody, numbered(ConfigMap("a")))
    assert not isinstance(caught.value, caulk.UsageError)
