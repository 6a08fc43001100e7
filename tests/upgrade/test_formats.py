"""Names and hashes for inputs that the saved objects lack, and the page that lists the keys."""

import re
import types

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
from tests.upgrade.backup import identity
from tests.upgrade.save import RELEASES, marks, saved
from tests.upgrade.scenes import SCENES

UID = "11111111-2222-4333-8444-555555555555"
BRIEF = {"caulk.dev/orphaning", "caulk.dev/removed-fields"}
"""Keys that only stand while something is under way, and so are on no saved object at rest."""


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
    """But for the soak tester's, which go only into its own sandbox."""
    files = [each for each in (ROOT / "src").rglob("*.py") if "soak" not in each.parts[-3:]]
    source = "".join(file.read_text() for file in files)
    keys = {*re.findall(r'= "([\w.]*caulk\.dev/[-\w.]+)"', source)}
    stored = marks(obj for scene in SCENES for obj in saved(RELEASES[-1], scene)["objects"])
    assert keys - stored == BRIEF

    named = {
        key.replace("shops.caulk.dev/shop", "OPERATOR.caulk.dev/CONTROLLER")
        for key in stored | BRIEF
    }
    page = (ROOT / "docs" / "stored.md").read_text()
    assert [key for key in named if "caulk.dev" in key and f"`{key}`" not in page] == []
