import copy
from datetime import UTC, datetime

import pytest

import caulk
from caulk import managed
from caulk.managed.references import Resolver

ALWAYS, OPTIONAL = {"policy": {"resolve": "Always"}}, {"policy": {"resolution": "Optional"}}


class Domain(managed.Resource, api="example.com/v1"):
    pass


def domain(name, controller):
    owner = caulk.OwnerReference(
        api_version="v1", kind="X", name="x", uid=controller, controller=True
    )
    annotations = {"crossplane.io/external-name": name.upper()}
    metadata = caulk.ObjectMeta(name=name, annotations=annotations, owner_references=[owner])
    return Domain(metadata=metadata, spec=managed.Spec())


class Cluster:
    """The two verbs that resolving uses."""

    domains = {"a": domain("a", "1"), "b": domain("b", "2")}

    async def get(self, kind, name):
        return self.domains.get(name)

    async def list(self, kind, labels):
        return [] if labels["matchLabels"] else self.domains.values()


async def resolved(given, resolver=None):
    parameters = copy.deepcopy(given)
    resolver = resolver or Resolver(Cluster(), domain("me", "2"))
    await resolver.resolve([managed.Reference("x", Domain)], parameters)
    return parameters


@pytest.mark.parametrize(
    ("given", "filled"),
    [
        ({"xRef": {"name": "b"}}, {"x": "B"}),
        ({"x": "kept", "xRef": {"name": "b"}}, {}),
        ({"x": "old", "xRef": {"name": "b", **ALWAYS}}, {"x": "B"}),
        ({"xRef": {"name": "c", **OPTIONAL}}, {}),
        ({"xSelector": {}}, {"x": "A", "xRef": {"name": "a"}}),
        ({"xSelector": {"matchControllerRef": True}}, {"x": "B", "xRef": {"name": "b"}}),
        ({"xSelector": {}, "xRef": {"name": "b"}}, {"x": "B"}),
        ({"x": "B", "xSelector": ALWAYS, "xRef": {"name": "b"}}, {"x": "A", "xRef": {"name": "a"}}),
        ({"xSelector": {"matchLabels": {"no": "match"}, **OPTIONAL}}, {}),
    ],
)
async def test_resolving(given, filled):
    assert await resolved(given) == given | filled


async def test_a_required_reference_is_waited_for():
    with pytest.raises(caulk.Wait, match="xRef names Domain c, which does not exist"):
        await resolved({"xRef": {"name": "c"}})


@pytest.mark.parametrize(
    ("domains", "deleting", "name", "value", "is_new"),
    [
        ({"a": domain("a", "1"), "b": domain("b", "2")}, False, "b", "B", False),
        ({}, False, "b", "B", False),
        ({"a": domain("a", "1")}, False, "a", "A", True),
        ({"a": domain("a", "1")}, True, "b", "B", False),
    ],
    ids=["another matches first", "it has gone", "only another matches", "deleting"],
)
async def test_a_choice_that_was_taken_back_is_kept(domains, deleting, name, value, is_new):
    cluster, owner = Cluster(), domain("me", "2")
    cluster.domains = {"b": domain("b", "2")}
    await resolved({"xSelector": {}}, first := Resolver(cluster, owner))
    assert first.found_new

    cluster.domains = domains
    owner.metadata.deletion_timestamp = datetime.now(UTC) if deleting else None
    found = await resolved({"xSelector": {}}, second := Resolver(cluster, owner, first.filled))
    assert (found["x"], found["xRef"], second.found_new) == (value, {"name": name}, is_new)
