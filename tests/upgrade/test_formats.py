"""Names and hashes for inputs that the saved objects lack, and the page that lists the keys."""

import hashlib
import re
import types
from datetime import UTC, datetime

import pytest

import caulk
from caulk.clusters.api.names import digest
from caulk.helm.marks import release_name
from caulk.runtime.manifests import definitions
from caulk.runtime.manifests.installation import installation
from caulk.runtime.process.leadership import lease_name
from caulk.runtime.state.names import ChildNames, Origins, child_name
from examples import schedule
from tests.docs.blocks import ROOT
from tests.support import ConfigMap, WidgetSpec
from tests.upgrade.backup import identity
from tests.upgrade.save import RELEASES, marks, saved
from tests.upgrade.scenes import SCENES

UID = "11111111-2222-4333-8444-555555555555"
BRIEF = {
    "caulk.dev/orphaning",
    "caulk.dev/removed-fields",
    "helm.caulk.dev/counting",
    "helm.caulk.dev/leftovers",
    "helm.caulk.dev/preexisting",
}
"""Keys that only stand while something is under way, and so are on no saved object at rest."""
UNRELEASED = set()
"""Keys that are newer than the last saved release. A scene must store them for the next."""


@pytest.mark.parametrize(
    ("values", "hashed", "expected"),
    [
        ([], "[]", "4f53cda18c2baa0c0354bb5f9a3ecbe5"),
        (
            [{"b": 1.0, "a": [0.1, 1e-7, True, None], "c": None}],
            '[{"a":[0.1,1e-07,true,null],"b":1}]',
            "22934d81fbd513262e9692e96ad02e34",
        ),
        (
            ["Größe \U0001f418", b"\xff", {"y", "x"}, {2: ()}],
            '["Gr\\u00f6\\u00dfe \\ud83d\\udc18","/w==",["x","y"],{"2":[]}]',
            "eb88aff68b11b8d62de4ced1fc2da118",
        ),
        (
            [WidgetSpec(text="a"), datetime(2026, 1, 2, tzinfo=UTC)],
            '[{"extra":{},"parts":[],"size":1,"text":"a"},"2026-01-02T00:00:00Z"]',
            "3bf64fec03f027e16c9fb66eb1c7bc13",
        ),
        (
            [ConfigMap("a", metadata={"uid": UID, "resourceVersion": "7"}, data={"k": "v"})],
            '[{"data":{"k":"v"}}]',
            "90da8d3fc2eaea5c74e1623a4bb3605b",
        ),
    ],
)
def test_a_digest_of_configuration(values, hashed, expected):
    assert caulk.digest(*values) == expected == hashlib.sha256(hashed.encode()).hexdigest()[:32]


@pytest.mark.parametrize(
    ("owner", "parts", "name"),
    [
        ("web", [], "web-dr3jtvsn"),
        ("web", ["pool", 3], "web-pool-3-mtlnirli"),
        ("web", ["pool-3"], "web-pool-3-5aaeoghc"),
        ("1.example.com", ['Größe "A"'], "x1-example-com-gr-e-a-vlfxok5c"),
        ("a" * 42, ["cut"], "a" * 42 + "-xkeclqcr"),
        ("a" * 253, [], "a" * 43 + "-dr3jtvsn"),
    ],
)
def test_a_childs_name(owner, parts, name):
    assert child_name(owner, UID, parts) == name


@pytest.mark.parametrize(
    ("annotation", "inherited"),
    [
        (f'{{"uid":"new","origins":{{"*":"{UID}"}}}}', [True, True]),
        (f'{{"uid":"new","origins":{{"pvludcbl":"{UID}"}}}}', [True, False]),
        (f'{{"uid":"another","origins":{{"*":"{UID}"}}}}', [False, False]),
        ("[nonsense", [False, False]),
    ],
)
def test_inherited_names(annotation, inherited):
    names = ChildNames("web", Origins.read(annotation, "new"))
    given = [
        names.generate([]) == "web-dr3jtvsn",
        names.generate(["pool", 3]) == "web-pool-3-mtlnirli",
    ]
    assert given == inherited


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({}, "shops"),
        ({"leader_election_id": "ours", "selector": "a=b"}, "ours"),
        ({"namespaces": ["b", "a"]}, "shops-0c7eda38"),
        ({"selector": {"tier": "a"}}, "shops-057cceec"),
        ({"selector": "tier in (a)"}, "shops-057cceec"),
        ({"selector": "z,y notin (2,1),x!=1,!w"}, "shops-655de9f6"),
    ],
)
def test_a_leases_name(settings, name):
    assert lease_name("shops", caulk.Settings(**settings)) == name


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        ("a" * 53, "a" * 53),
        ("a" * 54, "a" * 42 + "-a3f01b6939"),
        ("a" * 41 + "." + "b" * 20, "a" * 41 + "-0dcf1b0df9"),
    ],
)
def test_a_releases_name(owner, name):
    assert release_name(owner) == name


@pytest.mark.parametrize(
    ("kind", "plural"),
    [
        *(("Page", "pages"), ("Gateway", "gateways"), ("Policy", "policies")),
        *(("Mailbox", "mailboxes"), ("Buzz", "buzzes"), ("Patch", "patches"), ("Mesh", "meshes")),
        *(("Ingress", "ingresses"), ("Bus", "buses"), ("Redis", "redises"), ("Alias", "aliases")),
        *(("Analysis", "analyses"), ("Settings", "settings"), ("Endpoints", "endpoints")),
    ],
)
def test_a_definitions_name(kind, plural):
    app = caulk.Operator("shops")
    app.controller(types.new_class(kind, (caulk.Resource,), {"api": "a.dev/v1", "define": True}))
    assert [crd["metadata"]["name"] for crd in definitions(app)] == [f"{plural}.a.dev"]


def test_a_hash_of_the_cluster_controllers():
    assert digest(UID, {"b": None, "a": ["ü", 1]}) == "b2f51e4355bda7be"


def test_the_names_of_an_installation():
    """Applying a later release's manifests must replace these, and a selector cannot change."""
    parts = installation(schedule.app, caulk.Settings(), "home", image="image")
    assert parts["deployment"][0]["spec"]["selector"] == {
        "matchLabels": {"app.kubernetes.io/name": "schedules"}
    }
    assert {identity(obj) for objects in parts.values() for obj in objects} >= {
        "Namespace home",
        "ServiceAccount home/schedules",
        *(f"ClusterRole{x} home:schedules" for x in ("", "Binding")),
        *(f"Role{x} home/schedules" for x in ("", "Binding")),
        "Deployment home/schedules",
        "Service home/schedules-metrics",
        "ClusterRole home:schedules:metrics-reader",
        *(f"Issuer home/schedules-{x}" for x in ("root", "ca")),
        *(f"Certificate home/schedules-{x}" for x in ("ca", "webhook")),
        "Service home/schedules-webhook",
        *(f"{x}WebhookConfiguration schedules.home" for x in ("Validating", "Mutating")),
    }


def test_every_key_of_caulks_own_is_saved_and_in_the_docs():
    """But for those of the soak tester and the sandbox, which go into no real cluster."""
    package = ROOT / "src" / "caulk"
    source = "".join(
        file.read_text()
        for file in package.rglob("*.py")
        if file.relative_to(package).parts[0] not in ("soak", "sandbox")
    )
    keys = {*re.findall(r'= "([\w.]*caulk\.dev/[-\w.]+)"', source)}
    stored = marks(obj for scene in SCENES for obj in saved(RELEASES[-1], scene)["objects"])
    assert keys - stored == BRIEF | UNRELEASED

    named = {
        key.replace("shops.caulk.dev/shop", "OPERATOR.caulk.dev/CONTROLLER")
        for key in stored | BRIEF | UNRELEASED
    }
    page = (ROOT / "docs" / "stored.md").read_text()
    assert [key for key in named if "caulk.dev" in key and f"`{key}`" not in page] == []
