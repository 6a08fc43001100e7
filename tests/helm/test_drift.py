import pytest
from hypothesis import given
from hypothesis import strategies as st

import caulk
from caulk.formats.merge_patch import merged
from caulk.helm.drift import repair
from tests.helm.support import Bolt, ClusterRole, NetworkPolicy
from tests.support import ConfigMap, Deployment, Pod

Cilium = caulk.Kind("cilium.io/v2", "CiliumNetworkPolicy")
Istio = caulk.Kind("security.istio.io/v1", "AuthorizationPolicy")
Calico = caulk.Kind("projectcalico.org/v3", "NetworkPolicy")
Unknown = caulk.Kind("example.com/v1", "AccessPolicy")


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
        (NetworkPolicy, {"podSelector": {}}, {"podSelector": {}, "policyTypes": ["Ingress"]}),
        (
            Calico,
            {"ingress": [{"action": "Allow"}]},
            {"ingress": [{"action": "Allow", "source": {}}], "types": ["Ingress"]},
        ),
        (
            Cilium,
            {"egress": [{"icmps": [{"fields": [{"type": 8}]}]}]},
            {"egress": [{"icmps": [{"fields": [{"type": 8, "family": "IPv4"}]}]}]},
        ),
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


@pytest.mark.parametrize(
    ("kind", "declared", "added"),
    [
        (NetworkPolicy, {"podSelector": {}, "policyTypes": ["Ingress"]}, {"ingress": [{}]}),
        (Istio, {}, {"rules": [{}]}),
        (Istio, {"rules": []}, {"rules": [{}]}),
        (Istio, {"action": "ALLOW"}, {"selector": {"matchLabels": {"a": "b"}}}),
        (Cilium, {"ingress": [{}]}, {"ingress": [{}, {"fromEntities": ["all"]}]}),
        (Cilium, {"ingress": [{}]}, {"ingress": [{"fromEntities": ["all"]}]}),
        (Cilium, {"ingress": [{}]}, {"ingress": [{"fromEndpoints": [{}]}]}),
        (Calico, {"types": ["Egress"]}, {"egress": [{"action": "Allow"}]}),
        (Unknown, {"allow": []}, {"allow": ["all"]}),
        (Unknown, {"ports": [{"port": 1}]}, {"ports": [{"port": 1}, {"port": 2}]}),
    ],
)
def test_a_rule_added_to_any_policy_goes_even_if_the_chart_has_none(kind, declared, added):
    live = declared | added
    assert merged(live, patch(kind, declared, live) or {}) == declared


def test_a_role_without_rules_gets_none_unless_it_is_aggregated():
    rules, aggregated = [{"verbs": ["*"]}], {"aggregationRule": {"clusterRoleSelectors": [{}]}}
    assert repair(ClusterRole, ClusterRole("x"), ClusterRole("x", rules=rules)) == {"rules": None}
    live = ClusterRole("x", rules=rules, **aggregated)
    assert repair(ClusterRole, ClusterRole("x", **aggregated), live) == {}
    assert repair(ClusterRole, ClusterRole("x"), live) == {"rules": None, "aggregationRule": None}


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
