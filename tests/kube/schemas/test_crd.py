"""How classes are gathered into CRDs. What the server makes of them is in test_served.py."""

from typing import Annotated, Any

import pytest

from caulk.kube.errors import UsageError
from caulk.kube.markers import Column, Rule
from caulk.kube.models import Condition, Model, Resource
from caulk.kube.schemas.crd import crds


def define(name="Thing", /, *, fields=(), api="example.com/v1", **keywords):
    namespace = {"__annotations__": dict(fields), "__module__": __name__}
    return type(Resource)(name, (Resource,), namespace, api=api, define=True, **keywords)


def root(**fields):
    (crd,) = crds([define(fields=fields)])
    return crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]


class Free(Model):
    size: int = 1


class Needy(Model):
    size: int


class Ruled(Model, rules=[Rule("has(self.a)")]):
    a: int | None = None


class Declaring(Model):
    observed_generation: int = 0
    conditions: list[Condition] = []


class Clashing(Model):
    conditions: list[str] = []


def test_views_and_repeats_give_no_crd():
    class View(Resource, api="apps/v1", kind="Deployment"): ...

    policy = define("Policy")
    assert [crd["metadata"]["name"] for crd in crds([View, policy, policy])] == [
        "policies.example.com"
    ]


def test_classes_of_one_kind_are_its_versions():
    old = define("Old", kind="Thing", api="example.com/v1beta1", short_names=["th"])
    (crd,) = crds([old, define(storage=True, short_names=["th", "t"])])
    versions = [(each["name"], each["storage"]) for each in crd["spec"]["versions"]]
    assert versions == [("v1beta1", False), ("v1", True)]
    assert crd["spec"]["names"]["shortNames"] == ["th", "t"]


def test_a_base_class_can_add_columns():
    column = {"name": "Owner", "type": "string", "jsonPath": ".metadata.labels.owner"}

    class Base(Resource):
        __columns__ = (column,)

    class Thing(Base, api="example.com/v1", define=True):
        size: Annotated[int, Column("Size")]

    columns = crds([Thing])[0]["spec"]["versions"][0]["additionalPrinterColumns"]
    assert [each["name"] for each in columns] == ["Ready", "Owner", "Size", "Age"]
    assert columns[1] == column


def test_a_spec_may_be_left_out_only_if_an_empty_one_surely_passes():
    assert root(spec=Free)["properties"]["spec"]["default"] == {}
    assert "required" not in root(spec=Free)
    assert root(spec=Needy)["required"] == root(spec=Ruled)["required"] == ["spec"]


@pytest.mark.parametrize("status", [None, Free, Free | None, Declaring, dict[str, Any], Any])
def test_every_status_is_optional_and_holds_what_the_runtime_writes(status):
    schema = root(status=status) if status else root()
    status = schema["properties"]["status"]
    assert "required" not in schema
    assert not {"default", "nullable"} & status.keys()
    for field, standard in root()["properties"]["status"]["properties"].items():
        assert status["properties"][field] == standard
    assert status["properties"]["conditions"]["x-kubernetes-list-map-keys"] == ["type"]


V2 = {"kind": "Thing", "api": "example.com/v2"}


@pytest.mark.parametrize(
    ("classes", "message"),
    [
        (
            [define(), define("New", **V2)],
            "Thing and New are versions of one kind, so exactly one needs storage=True",
        ),
        (
            [define(storage=True), define("New", **V2, storage=True)],
            "Thing and New are versions of one kind, so exactly one needs storage=True",
        ),
        (
            [define(storage=True), define("New", **V2, scope="Cluster")],
            "Thing and New are versions of one kind, so they need one plural and scope",
        ),
        (
            [define(), define("Twin", kind="Thing")],
            "Thing and Twin define Thing v1 twice; keep one for each version",
        ),
        (
            [define(), define("Other", plural="things")],
            "two kinds are both called things.example.com; give one another plural=",
        ),
        (
            [define(api="mine.k8s.io/v1")],
            "Thing: the group mine.k8s.io is reserved for Kubernetes; use a domain of your own",
        ),
        (
            [define(fields={"ok": Annotated[bool, Column("ready")]})],
            "Thing has two columns headed READY; rename one (every kind has Ready and Age already)",
        ),
        (
            [define(fields={"status": dict[str, str]})],
            "Thing.status must be a Model or dict[str, Any], to hold conditions",
        ),
        (
            [define(fields={"status": Clashing})],
            "Thing.status.conditions is written by caulk; declare it as list[caulk.Condition], "
            "or leave it out",
        ),
        (
            [define(fields={"status": Needy})],
            "Thing.status starts empty, so every field of Needy needs a default; give one to size",
        ),
    ],
)
def test_what_no_crd_can_be_made_of_is_explained(classes, message):
    with pytest.raises(UsageError) as raised:
        crds(classes)
    assert str(raised.value) == message
