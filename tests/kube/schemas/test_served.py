"""Generated CRDs, judged by a real API server."""

import enum
import json
import re
import time
from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal
from uuid import UUID

import pytest
from lightkube.models.core_v1 import Container, PodSpec, PodTemplateSpec, ResourceRequirements
from lightkube.models.meta_v1 import ObjectMeta as PodMeta
from msgspec import Meta, field

from caulk.formats.yaml import dump_all
from caulk.kube import codec
from caulk.kube.errors import Invalid
from caulk.kube.markers import Column, ListKeys, Rule
from caulk.kube.models import Model, ObjectMeta, Resource
from caulk.kube.schemas.crd import crds

SHOPS = "/apis/schemas.example.com/v1/namespaces/default/shops"


class Tier(enum.Enum):
    FREE = "free"
    PAID = "paid"


class Port(Model):
    port_name: str
    protocol: Literal["TCP", "UDP"] = "TCP"


class Range(Model, rules=[Rule("self.low <= self.high", message="low is above high")]):
    low: int = 1
    high: int = 5


class Open(Model, keep_unknown=True):
    known: int = 0


class ShopSpec(Model):
    """How the shop should be."""

    replicas: Annotated[int, Meta(ge=1, lt=10), Column("Replicas")] = 2
    """How many tills are open."""
    region: Annotated[str, Meta(pattern=r"^[a-z]+$", max_length=5), Rule("self == oldSelf")] = "eu"
    share: Annotated[float, Meta(gt=0, le=1, multiple_of=0.25)] = 0.5
    tier: Annotated[Tier, Column("Tier", wide=True)] = Tier.FREE
    next_tier: Tier | None = None
    limit: Annotated[int, Meta(ge=0)] | None = None
    surge: int | str = "25%"
    workers: Annotated[int, Meta(ge=1)] | Literal["auto"] = "auto"
    ports: Annotated[list[Port], ListKeys("port_name", "protocol"), Meta(max_length=2)] = []
    scale: Range = field(default_factory=Range)
    tags: set[str] = set()
    pair: tuple[int, int] = (1, 2)
    gaps: list[Tier | None] = []
    weights: Annotated[dict[str, int], Meta(max_length=1)] = {}
    values: dict[str, Any] = {}
    anything: Any = None
    open: Open | None = None
    key: bytes = b""
    opened: datetime | None = None
    day: date | None = None
    id: UUID | None = None
    resources: ResourceRequirements | None = None
    template: PodTemplateSpec | None = None


class ShopStatus(Model):
    sold: Annotated[int, Column("Sold")] = 0


class Shop(Resource, api="schemas.example.com/v1", define=True, short_names=["shp"], storage=True):
    """A place that sells."""

    spec: ShopSpec
    status: ShopStatus


class OldShop(Resource, api="schemas.example.com/v1beta1", kind="Shop", define=True): ...


class Mall(
    Resource,
    api="schemas.example.com/v1",
    define=True,
    scope="Cluster",
    categories=["trade"],
    rules=[Rule("self.metadata.name != 'bad'", message="a bad name")],
): ...


@pytest.fixture(scope="module", autouse=True)
def installed(control_plane):
    control_plane.install(crds([Shop, OldShop, Mall]))


def shop(name="a", **rest):
    return {
        "apiVersion": "schemas.example.com/v1",
        "kind": "Shop",
        "metadata": {"name": name},
        **rest,
    }


def test_the_servers_defaults_are_the_models(send):
    body = send(SHOPS, shop())
    assert codec.decode(Shop, body).spec == ShopSpec()
    spec = json.loads(body)["spec"]
    assert (spec["replicas"], spec["tier"], spec["scale"]) == (2, "free", {"low": 1, "high": 5})
    assert "status" not in json.loads(body)


def test_a_full_model_is_admitted_and_comes_back_whole(send):
    template = PodTemplateSpec(
        metadata=PodMeta(name="till", labels={"app": "till"}),
        spec=PodSpec(containers=[Container(name="till", image="till:1", args=["-v"])]),
    )
    spec = ShopSpec(
        replicas=9,
        share=1.0,
        next_tier=Tier.PAID,
        limit=0,
        surge=3,
        workers=4,
        ports=[Port(port_name="a"), Port(port_name="a", protocol="UDP")],
        tags={"b", "a"},
        gaps=[Tier.FREE, None],
        weights={"a": 1},
        values={"deep": {"list": [1, None]}, "nothing": None},
        anything=[1, "a"],
        key=b"\xff\x00",
        opened=datetime(2020, 1, 2, 3, 4, 5, 6, tzinfo=UTC),
        day=date(2020, 1, 2),
        id=UUID(int=1),
        resources=ResourceRequirements(limits={"cpu": 1, "memory": "1Gi"}),
        template=template,
    )
    body = send(SHOPS, codec.intent(Shop(metadata=ObjectMeta(name="a"), spec=spec)))
    assert codec.decode(Shop, body).spec == spec


def test_null_is_none(send):
    nulls = dict.fromkeys(["nextTier", "limit", "opened", "anything", "template", "replicas"])
    assert codec.decode(Shop, send(SHOPS, shop(spec=nulls))).spec == ShopSpec()


def test_unknown_fields_are_kept_only_where_asked(send):
    spec = json.loads(send(SHOPS, shop(spec={"stray": 1, "open": {"stray": 1}})))["spec"]
    assert "stray" not in spec
    assert spec["open"] == {"known": 0, "stray": 1}


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [
        ("replicas", 0, "greater than or equal to 1"),
        ("replicas", 10, "less than 10"),
        ("replicas", 1.5, "type integer"),
        ("region", "EU", "should match"),
        ("region", "europe", "Too long"),
        ("share", 0, "greater than 0"),
        ("share", 0.3, "multiple of 0.25"),
        ("tier", "gold", "Unsupported value"),
        ("nextTier", "gold", "Unsupported value"),
        ("limit", -1, "greater than or equal to 0"),
        ("surge", 1.5, "type integer,string"),
        ("workers", 0, "greater than or equal to 1"),
        ("workers", "many", "should match"),
        ("ports", [{}], "Required value"),
        ("ports", [{"portName": "a"}, {"portName": "a", "protocol": "TCP"}], "Duplicate value"),
        ("ports", [{"portName": name} for name in "abc"], "Too many"),
        ("scale", {"low": 6}, "low is above high"),
        ("tags", ["a", "a"], "Duplicate value"),
        ("gaps", ["gold"], "Unsupported value"),
        ("pair", [1], "at least 2 items"),
        ("weights", {"a": 1, "b": 2}, "Too many"),
        ("key", "abc", "should match"),
        ("opened", "2020-01-02T03:04:05", "spec.opened"),
        ("opened", "2020-01-02T03:04:05,5Z", "should match"),
        ("opened", "2020-01-02T03:04:05+99:00", "should match"),
        ("day", "2020-02-30", "type date"),
        ("id", "00000000-000000000000000000000001", "should match"),
        ("template", {"spec": {}}, "containers: Required value"),
    ],
)
def test_the_server_enforces_the_model(send, name, value, complaint):
    with pytest.raises(Invalid, match=rf"spec\.{name}") as raised:
        send(SHOPS, shop(spec={name: value}))
    assert complaint in str(raised.value)


def test_a_rule_can_make_a_field_immutable(send):
    send(SHOPS, shop("fixed"), dry_run=False)
    with pytest.raises(Invalid, match="self == oldSelf"):
        send(f"{SHOPS}/fixed", {"spec": {"region": "us"}}, method="PATCH")


def test_a_cluster_scoped_kind_without_fields_has_rules_and_a_status(send, control_plane):
    malls = "/apis/schemas.example.com/v1/malls"
    with pytest.raises(Invalid, match="a bad name"):
        send(malls, shop("bad", kind="Mall"))
    send(malls, shop("good", kind="Mall"), dry_run=False)
    body = send(f"{malls}/good/status", {"status": {"observedGeneration": 1}}, method="PATCH")
    assert json.loads(body)["status"] == {"observedGeneration": 1}
    assert control_plane.kubectl("get", "trade", "-oname").strip().endswith("/good")


def test_kubectl_shows_the_columns(send, control_plane):
    send(SHOPS, shop("shown"), dry_run=False)
    status = {
        "conditions": [{"type": "Other", "status": "False"}, {"type": "Ready", "status": "True"}]
    }
    send(f"{SHOPS}/shown/status", {"status": status}, method="PATCH", dry_run=False)
    heading, row = control_plane.kubectl("get", "shp", "shown").splitlines()
    assert heading.split() == ["NAME", "READY", "REPLICAS", "SOLD", "AGE"]
    assert row.split()[:4] == ["shown", "True", "2", "0"]
    assert "free" in control_plane.kubectl("get", "shp", "shown", "-owide").split()


def test_kubectl_explains_with_docstrings(control_plane):
    deadline = time.monotonic() + 30
    while 'schemas.example.com/v1"' not in control_plane.kubectl("get", "--raw=/openapi/v3"):
        assert time.monotonic() < deadline, "the schema was never published"
    explained = control_plane.kubectl(
        "explain", "shops.spec", "--api-version=schemas.example.com/v1"
    )
    assert "How the shop should be." in explained
    assert re.search(r"replicas\s+<integer>\s+How many tills are open\.", explained)


def test_two_pod_templates_fit_in_the_annotation_of_a_plain_kubectl_apply(
    control_plane, definition
):
    class Spec(Model):
        leader: PodTemplateSpec
        worker: PodTemplateSpec

    crd = definition(Spec)
    assert "created" in control_plane.kubectl(
        "apply", "--dry-run=server", "-f-", input=dump_all([crd])
    )
