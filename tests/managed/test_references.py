import copy

import pytest

import caulk
from caulk import managed
from caulk.managed.references import resolve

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


async def resolved(given):
    parameters = copy.deepcopy(given)
    await resolve([managed.Reference("x", Domain)], parameters, Cluster(), domain("me", "2"))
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
