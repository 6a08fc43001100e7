from types import SimpleNamespace
from unittest import mock

import pytest
from click.testing import CliRunner

from caulk.cli import argocd
from caulk.cli.main import main
from caulk.cli.running import RunPlan
from caulk.formats.yaml import load_all
from caulk.runtime.spec.settings import Settings
from caulk.runtime.state import logs
from tests.cli.commands import caulk

LEASE = "crossplane-leader-election-provider-argocd"
PREFIX = "CROSSPLANE_ARGOCD_PROVIDER_"


@pytest.fixture
def parse(monkeypatch):
    """Gives the provider's options and settings as one dict, or else the complaint."""
    seen = SimpleNamespace(level=None, asked=None)

    def run(plan, options):
        settings = Settings(**plan.settings)
        seen.asked = options | {name: getattr(settings, name) for name in Settings.__slots__}

    monkeypatch.setattr(logs, "configure", lambda level, style: setattr(seen, "level", level))
    monkeypatch.setattr(RunPlan, "run", run)

    def parse(line, **variables):
        with mock.patch.object(argocd, "build", dict):
            result = CliRunner().invoke(argocd.run, line, env=variables, catch_exceptions=False)
        if result.exit_code:
            return result.stderr
        return seen.asked | {"level": seen.level, "said": result.stderr}

    return parse


@pytest.mark.parametrize(
    ("line", "variables", "expected"),
    [
        ("", {}, {"leader_elect": False, "workers": None, "management_policies": True}),
        ("--leader-elect", {}, {"leader_election_id": None, "lease_duration": 15}),
        ("--leader-election", {}, {"leader_elect": True, "leader_election_id": LEASE}),
        ("", {"LEADER_ELECTION": "true"}, {"leader_election_id": LEASE, "lease_duration": 60}),
        ("", {"LEADER_ELECTION": "false"}, {"leader_elect": False}),
        ("--leader-elect", {"LEADER_ELECTION": "false"}, {"leader_elect": True}),
        ("--no-leader-election", {"LEADER_ELECTION": "true"}, {"leader_elect": False}),
        ("--no-leader-elect", {"LEADER_ELECTION": "true"}, {"leader_elect": False}),
        ("--leader-election -l a=b", {}, {"leader_elect": True, "leader_election_id": None}),
        ("--leader-election --leader-election-id=mine", {}, {"leader_election_id": "mine"}),
        ("--leader-election --leader-elect-lease-duration=20s", {}, {"renew_deadline": 10}),
        ("-l tier=web", {}, {"selector": "tier=web", "leader_elect": False}),
        ("--max-reconcile-rate=3", {}, {"workers": 3}),
        ("--enable-management-policies=false", {}, {"management_policies": False}),
        ("--no-enable-management-policies", {}, {"management_policies": False}),
        ("", {"ENABLE_MANAGEMENT_POLICIES": "false"}, {"management_policies": False}),
        ("--poll-state-metric 1m --poll=5m", {}, {"state_metrics_interval": 60, "poll": 300}),
        ("--sync=1s -s 2s --changelogs-socket-path=/s", {}, {"poll": 60}),
        ("-d", {"ENABLE_CHANGE_LOGS": "false"}, {"level": "debug"}),
        ("", {f"{PREFIX}DEBUG": "true", f"{PREFIX}POLL": "2m"}, {"level": "debug", "poll": 120}),
        ("", {f"{PREFIX}MAX_RECONCILE_RATE": "4", f"{PREFIX}SYNC": "1h"}, {"workers": 4}),
        ("--poll=1s", {f"{PREFIX}POLL": "2m"}, {"poll": 1}),
    ],
)
def test_upstreams_flags_and_variables_are_taken(parse, line, variables, expected):
    asked = parse(line, **variables)
    assert {name: asked[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("--poll=60", "is not a duration"),
        ("--sync=60", "is not a duration"),
        ("--poll=0", "--poll must be more than zero"),
        ("--poll-state-metric=0", "--poll-state-metric must be more than zero"),
        ("--max-reconcile-rate=0", "--max-reconcile-rate"),
        ("--enable-changelogs", "caulk sends no change logs"),
        *((each, "use --leader-election") for each in ("-l", "-l --debug", "-d -l", "-dl")),
    ],
)
def test_a_wrong_flag_is_refused(parse, line, phrase):
    assert phrase in parse(line)


def test_upstreams_joined_short_flags_still_select_but_with_a_warning(parse):
    asked = parse("-ld")
    assert asked["selector"] == "d"
    assert "use --leader-election" in asked["said"]


async def test_a_jitter_longer_than_the_poll_is_refused():
    (await caulk("argocd", "run", "--poll-jitter=2m")).refused(2, "jitter must be less")


def printed(*flags):
    result = CliRunner().invoke(main, ["argocd", "manifests", *flags], catch_exceptions=False)
    return load_all(result.stdout, source="manifests")


def test_the_provider_may_not_delete_managed_resources():
    objects = printed("--only=rbac", "--install-namespace=ops")
    assert {each["subjects"][0]["namespace"] for each in objects if "subjects" in each} == {"ops"}
    rules = [rule for each in objects for rule in each.get("rules", ())]
    deletable = {name for rule in rules if "delete" in rule["verbs"] for name in rule["resources"]}
    assert deletable == {"secrets", "providerconfigusages"}


def test_the_deployment_guards_the_metrics_that_the_packages_image_serves_to_all(parse):
    [deployment] = [each for each in printed("--image=mine:1") if each["kind"] == "Deployment"]
    [container] = deployment["spec"]["template"]["spec"]["containers"]
    asked = parse(["--metrics-bind-address=:8080", "--metrics-secure=false", *container["args"]])

    assert container["image"] == "mine:1"
    assert (asked["metrics_address"], asked["metrics_secure"]) == (":8443", True)
    assert asked["leader_elect"]
    assert "Deployment" not in [each["kind"] for each in printed()]
