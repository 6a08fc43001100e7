import pytest
from hypothesis import given
from hypothesis import strategies as st

from caulk.formats.merge_patch import merged
from caulk.helm.drift import repair
from tests.helm.support import Bolt, NetworkPolicy
from tests.support import ConfigMap, Deployment, Pod


def patch(kind, declared, live):
    return repair(kind, kind("x", spec=declared), kind("x", spec=live)).get("spec")


@pytest.mark.parametrize(
    ("kind", "declared", "live"),
    [
        (Deployment, {"a": None, "b": [], "c": {}, "d": "", "e": False, "f": 0}, {}),
        (Deployment, {"env": []}, {"env": [{"name": "added"}]}),
        (NetworkPolicy, {"ingress": [], "podSelector": {"matchLabels": {}}}, {"podSelector": {}}),
        (
            NetworkPolicy,
            {"egress": [{"to": [], "ports": [{"port": 53}]}]},
            {"egress": [{"ports": [{"port": 53, "protocol": "TCP"}]}]},
        ),
        (Deployment, {"paths": [{"path": "/"}]}, {"paths": [{"path": "/", "default": 1}]}),
        (Deployment, {"env": [{"name": "a"}]}, {"env": [{"name": "added"}, {"name": "a"}]}),
        (Pod, {"tolerations": [{"key": "a"}]}, {"tolerations": [{"key": "a"}, {"key": "added"}]}),
        (Bolt, {"sizes": [1]}, {"sizes": [1, 2]}),
    ],
)
def test_defaults_omitted_zeros_and_additions_are_no_drift(kind, declared, live):
    assert patch(kind, declared, live) is None


@pytest.mark.parametrize(
    ("declared", "live"),
    [
        ({"replicas": 0}, {"replicas": 1}),
        ({"args": []}, {"args": ["added"]}),
        ({"automountServiceAccountToken": False}, {}),
        ({"on": True}, {"on": 1}),
        ({"args": ["a"]}, {"args": ["a", "b"]}),
        ({"env": [{"name": "a"}, {"name": "b"}]}, {"env": [{"name": "b"}]}),
        ({"volumes": [{"name": "v", "emptyDir": {}}]}, {"volumes": []}),
    ],
)
def test_what_is_declared_returns(declared, live):
    assert patch(Deployment, declared, live) == declared


@pytest.mark.parametrize(
    ("declared", "live"),
    [
        ({"ingress": []}, {"ingress": [{}]}),
        (
            {"ingress": [{"ports": [{"port": 1}]}]},
            {"ingress": [{"ports": [{"port": 1}, {"port": 2}]}]},
        ),
        (
            {"egress": [{"ports": [{"port": 1}]}]},
            {"egress": [{"ports": [{"port": 1, "endPort": 9}]}]},
        ),
        (
            {"ingress": [{"from": [{"podSelector": {}}]}]},
            {"ingress": [{"from": [{"podSelector": {}, "namespaceSelector": {}}]}]},
        ),
        ({"podSelector": {}}, {"podSelector": {"matchLabels": {"a": "b"}}}),
    ],
)
def test_any_change_to_what_a_policy_allows_is_drift(declared, live):
    assert merged(live, patch(NetworkPolicy, declared, live) or {}) == declared


def test_an_empty_text_in_a_config_map_returns():
    assert repair(ConfigMap, ConfigMap("x", data={"a": ""}), ConfigMap("x")) == {"data": {"a": ""}}


def test_a_reference_to_the_owner_as_it_was_before_a_restore_gives_way():
    old, new, other = (
        {"kind": kind, "name": "k", "uid": uid}
        for kind, uid in (("Kit", "1"), ("Kit", "2"), ("Tool", "3"))
    )
    declared = ConfigMap("x", metadata={"ownerReferences": [new]})
    live = ConfigMap("x", metadata={"ownerReferences": [old, other]})
    assert repair(ConfigMap, declared, live) == {"metadata": {"ownerReferences": [new, other]}}


fields = st.sampled_from(["a", "name", "env", "ports", "data"])
trees = st.recursive(
    st.sampled_from([0, 1, True, "", "x", "y"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(fields, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(fields, trees), st.dictionaries(fields, trees))
def test_one_repair_is_enough(declared, live):
    wanted, before = Deployment("x", spec=declared), Deployment("x", spec=live)
    after = merged(before, repair(Deployment, wanted, before))
    assert repair(Deployment, wanted, after) == {}
