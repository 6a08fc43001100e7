"""Seeded random models: the server accepts their CRDs, and gives their values back."""

import enum
import json
import random
from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal
from uuid import UUID

import msgspec
import pytest
from lightkube.models.core_v1 import ResourceRequirements
from msgspec import Meta, field

from caulk.kube import codec
from caulk.kube.markers import ListKeys, Rule
from caulk.kube.models import Model

DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


class Tier(enum.Enum):
    FREE = "free"
    PAID = "paid"


class Port(Model):
    port_name: str
    protocol: Literal["TCP", "UDP"] = "TCP"


class Range(Model, rules=[Rule("self.low <= self.high", message="low is above high")]):
    low: int = 1
    high: int = 5


LEAVES = [
    (bool, False), (float, 0.5), (bytes, b""), (Any, {"a": [1]}), (Tier, Tier.PAID), (int | str, 1),
    (Literal[1, 2], 2), (Literal[1, "a"], "a"),
    (frozenset[int], frozenset({2, 1})), (UUID, UUID(int=7)),
    (Annotated[int, Meta(gt=0, multiple_of=2)], 4), (Annotated[str, Meta(min_length=1)], "é"),
    (date, date(2020, 1, 2)), (datetime, datetime(2020, 1, 2, tzinfo=UTC)), (Range, Range(low=2)),
    (Annotated[list[Port], ListKeys("port_name")], [Port(port_name="a")]), (dict, {"a": None}),
    (ResourceRequirements, ResourceRequirements(limits={"cpu": "1"})),
]  # fmt: skip


def random_type(chance: random.Random, depth: int) -> tuple[Any, Any]:
    """An annotation, and a value of it."""
    if depth == 0 or chance.random() < 0.35:
        return chance.choice(LEAVES)
    inner, value = random_type(chance, depth - 1)
    return chance.choice(
        [
            lambda: (list[inner], [value]),
            lambda: (list[inner | None], [None, value]),
            lambda: (tuple[inner, ...], (value,)),
            lambda: (dict[str, inner], {"k": value}),
            lambda: (dict[str, inner | None], {"k": value, "none": None}),
            lambda: random_model(chance, depth - 1),
        ]
    )()


def random_model(chance: random.Random, depth: int) -> tuple[Any, Any]:
    annotations, defaults, values = {}, {}, {}
    for name in chance.sample(
        ["a", "b_c", "type", "items", "metadata", "kind"], chance.randint(1, 4)
    ):
        annotations[name], value = random_type(chance, depth)
        presence = chance.choice(["required", "optional", "defaulted"])
        if presence == "optional":
            annotations[name], defaults[name] = annotations[name] | None, None
        elif presence == "defaulted":
            defaults[name] = field(default_factory=lambda value=value: value)
        if presence == "required" or chance.random() < 0.5:
            values[name] = value
    namespace = {"__annotations__": annotations, "__module__": "without_source", **defaults}
    model = type(Model)("Random", (Model,), namespace, keep_unknown=chance.random() < 0.2)
    return model, model(**values)


@pytest.mark.parametrize("seed", range(40))
def test_the_server_accepts_the_crd_of_a_random_model(send, definition, seed):
    model, _ = random_model(random.Random(seed), depth=2)
    accepted = json.loads(send(DEFINITIONS, definition(model)))
    assert accepted["spec"]["names"]["kind"] == "Trial"


def test_random_values_come_back_from_the_server_unchanged(send, definition, control_plane):
    made = {f"m{seed}": random_model(random.Random(seed), depth=2) for seed in range(60)}
    model = type(Model)("All", (Model,), {"__annotations__": {k: v[0] for k, v in made.items()}})
    spec = model(**{name: value for name, (_, value) in made.items()})
    control_plane.install([definition(model, "Medley")])
    body = send(
        "/apis/random.example.com/v1/namespaces/default/medleys",
        {
            "apiVersion": "random.example.com/v1",
            "kind": "Medley",
            "metadata": {"name": "a"},
            "spec": codec.plain(spec),
        },
    )
    assert msgspec.convert(json.loads(body)["spec"], model) == spec
