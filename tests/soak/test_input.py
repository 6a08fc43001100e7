import msgspec
import pytest

from caulk.formats.errors import FormatError
from caulk.kube.errors import UsageError
from caulk.sandbox.nodes.rules import ExecAnswer, PodRule
from caulk.soak import samples
from caulk.soak.command import check_command
from caulk.soak.plan import SoakPlan
from caulk.soak.scenario import Scenario, read_scenario
from caulk.soak.signals import web


def scenario(tmp_path, text):
    (tmp_path / "s.yaml").write_bytes(text.encode())
    return read_scenario(tmp_path / "s.yaml")


def test_a_scenario_reads_the_same_as_windows_saves_it(tmp_path):
    text = "grace: 1m30s\nobjects: '8'\nskip: [crds]\nallow:\n# - kind: heap\n"
    expected = Scenario(grace=90, objects=8, skip=["crds"])
    assert scenario(tmp_path, text) == expected
    assert scenario(tmp_path, "\ufeff" + text.replace("\n", "\r\n")) == expected
    assert scenario(tmp_path, "# nothing yet\n") == Scenario()


def test_a_scenarios_durations_can_go_into_a_report(tmp_path):
    given = scenario(tmp_path, "{grace: 2s, rest: 1m, budget: 5m, writes: {budget: 9s}}")
    plan = SoakPlan(command=["true"], manifests=[], samples=[], scenario=given)
    stored = msgspec.to_builtins(plan.preset)
    assert [stored[key] for key in ("grace", "rest", "budget", "writes")] == [2, 60, 300, 9]


def test_rules_for_pods_are_written_as_in_a_test_and_bring_a_node(tmp_path):
    text = "pods:\n- {run_for: 1m, ports: {80: 8080}, exec: {ls: a, rm: {exit_code: 1}}}"
    rule = PodRule(run_for="1m", ports={80: 8080}, exec={"ls": "a", "rm": ExecAnswer(exit_code=1)})
    assert scenario(tmp_path, text) == Scenario(nodes=1, pods=[rule])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rest: 1m\nedit: []", "s.yaml:2: .*unknown field `edit`; a scenario has edits"),
        ("allow:\n- kind: heap\n- kind: orphan", "s.yaml:3: 'orphan' is not a kind.*use orphans"),
        ("skip: [fault]", "'fault' is not a phase: use faults"),
        ("\ngrace: 10", "s.yaml:2: '10' is not a duration"),
        ("grace: -1s", "more than nothing"),
        ("objects: 100000", "<= 500 in objects"),
        ("edits:\n- spec: {size: 2}", "s.yaml:2: .*unknown field `spec`"),
        ("cluster: [{kind: Secret}]", "needs apiVersion"),
        ("cluster: [{apiVersion: v1, kind: Secret, metadata: {name: a}}]", "{kubeconfig}"),
        ("nodes: -1", ">= 0 in nodes"),
        ("nodes: 0\npods: [{ready: false}]", "need a node"),
        ("pods:\n- image: a\n- redy: false", "s.yaml:3: .*unknown field `redy`"),
        ("pods:\n- start_after: soon", "s.yaml:2: 'soon' is not a duration"),
        ("nodes: 1\nstatus: [{kind: Job, status: {}}]", "Kubernetes writes the status of a Job"),
        ("writes: {budget: 10}", "'10' is not a duration"),
        ("writes:\n  faults: [rejected]", "s.yaml:1: 'rejected' is not a fault: use reject"),
        ("writes: {faults: []}", "length >= 1"),
        ("\nreplay: {fault: crash}", "s.yaml:2: 'crash' is not a fault: use reject, lose-reply"),
        ("replay: {fault: kill}", "kill needs `during`"),
        ("replay: {fault: kill, during: update, write: create pods}", "'update' in replay.during"),
        ("replay: {fault: kill, during: edit, write: pods}", "'pods' is not a write: give a verb"),
        ("replay: {fault: delay-watches, during: edit}", "takes no `during`"),
        ("replay: {fault: delay-watches}\nskip: [writes]", "drop that from `skip`"),
        ("- edits", "Expected `object`"),
    ],
)
def test_a_wrong_scenario_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(FormatError, match=message):
        scenario(tmp_path, text)


def test_copies_refer_to_each_other_but_not_to_copies_of_what_is_shared():
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "login", "uid": "x"}}
    spec = {"secrets": ["login"], "class": "demo", "namespace": "login"}
    cluster = {"kind": "Cluster", "metadata": {"name": "demo"}, "spec": spec, "status": {}}

    first, second = samples.copy([secret, cluster], shared={"demo"})

    assert first["metadata"] == {"name": second["spec"]["secrets"][0]} != {"name": "login"}
    assert second["metadata"]["name"].endswith("-demo") and "status" not in second
    assert (second["spec"]["class"], second["spec"]["namespace"]) == ("demo", "login")
    assert samples.copy([secret])[0]["metadata"] != first["metadata"]


@pytest.mark.parametrize(
    ("spec", "child", "field"),
    [
        ({"secretName": "web"}, "web", "Site spec.secretName"),
        ({"targets": [{"name": "login"}]}, "login", "Site spec.targets.name"),
        ({"displayName": "web"}, "web", None),
        ({"colour": "red"}, "red", None),
    ],
)
def test_a_child_is_named_by_a_spec_only_if_that_is_no_coincidence(spec, child, field):
    site = {"kind": "Site", "metadata": {"name": "web"}, "spec": spec}
    assert samples.field_naming({"kind": "Secret", "metadata": {"name": child}}, site) == field


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("", 1),
        ("nodes: 0", 0),
        ("status: [{kind: Gadget, status: {}}]", 1),
        ("status: [{kind: Deployment, status: {}}]", 0),
    ],
)
def test_there_is_a_node_unless_the_scenario_fakes_what_it_would_do(tmp_path, text, nodes):
    assert scenario(tmp_path, text).node_count(installed=False) == nodes


@pytest.mark.parametrize(
    "arguments",
    [
        ["--kubeconfig", "prod"],
        ["-kubeconfig=prod"],
        ["--master=https://prod"],
        ["KUBECONFIG=prod"],
    ],
)
def test_a_command_aimed_at_another_cluster_is_refused(arguments):
    with pytest.raises(UsageError, match="another cluster"):
        check_command(["env", *arguments])
    check_command(["env", "--kubeconfig", "{kubeconfig}", "--kubeconfig={kubeconfig}", "master"])


@pytest.mark.parametrize(
    ("given", "metrics", "pprof"),
    [
        (":8080", "http://127.0.0.1:8080/metrics", "http://127.0.0.1:8080/debug/pprof"),
        ("https://a/b/metrics", "https://a/b/metrics", "https://a/b/debug/pprof"),
        ("a:1/debug/pprof/heap", "http://a:1/metrics", "http://a:1/debug/pprof"),
    ],
)
def test_addresses_are_taken_as_people_write_them(given, metrics, pprof):
    url = web.address(given)
    assert (str(web.metrics_at(url)), str(web.pprof_at(url))) == (metrics, pprof)
