"""What is read and decided before anything runs."""

from fractions import Fraction

import pytest

from caulk.formats.errors import FormatError
from caulk.formats.manifests import Manifest
from caulk.formats.quantity import parse_quantity
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind
from caulk.sandbox.install import read_installation
from caulk.sandbox.install.program import find_container, find_deployment
from caulk.sandbox.install.variables import arguments_of
from tests.sandbox.install.support import SPECIMENS

DEPLOYMENT = Kind("apps/v1", "Deployment")
CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\n"
HOOK = CONFIG_MAP + "  annotations: {helm.sh/hook: '%s'}\n"


@pytest.fixture
def chart(tmp_path):
    files = {
        "Chart.yaml": "{apiVersion: v2, name: My_Chart, version: 1.0.0, kubeVersion: '>=1.30.0'}",
        "values.yaml": "{a: chart, b: chart, c: chart}",
        "crds/crd.yaml": CONFIG_MAP % "from-crds",
        "templates/main.yaml": CONFIG_MAP % "{{ .Release.Name }}" + "data: {{ toJson .Values }}",
        "templates/setup.yaml": HOOK % ("setup", "pre-upgrade, pre-install"),
        "templates/cleanup.yaml": HOOK % ("cleanup", "pre-delete"),
        "templates/test.yaml": HOOK % ("test", "test"),
    }
    for name, text in files.items():
        (tmp_path / "chart" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "chart" / name).write_text(text)
    return tmp_path / "chart"


def test_a_chart_gives_what_helm_would_install_with_the_values_in_their_order(chart, tmp_path):
    (first := tmp_path / "a, b.yaml").write_bytes("a: first\r\nb: first\r\n".encode("utf-16"))
    (second := tmp_path / "second.yaml").write_text("b: second")
    (empty := tmp_path / "empty.yaml").write_text("# nothing yet\n")

    found = read_installation(chart / "Chart.yaml", [first, second, empty])

    by_name = {each.object["metadata"]["name"]: each.object for each in found}
    assert set(by_name) == {"from-crds", "my-chart", "setup"}
    assert by_name["my-chart"]["data"] == {"a": "first", "b": "second", "c": "chart"}


def test_what_does_not_render_is_refused_with_the_cause(chart, tmp_path):
    (values := tmp_path / "values.yaml").write_text("- a")
    with pytest.raises(FormatError, match=r"values\.yaml: values must be `key: value` pairs"):
        read_installation(chart, [values])
    values.write_text("crds:\n  enabled:\xa0true\n")
    with pytest.raises(FormatError, match=r"values\.yaml:2: a no-break space"):
        read_installation(chart, [values])
    with pytest.raises(FormatError, match=r"absent\.yaml: No such file"):
        read_installation(chart, [tmp_path / "absent.yaml"])
    with pytest.raises(UsageError, match="--values is for a Helm chart"):
        read_installation(SPECIMENS / "self_contained", [values])

    (chart / "templates/main.yaml").write_text('{{ required "set a licence" .Values.licence }}')
    with pytest.raises(FormatError, match=r"chart .* does not render: .*main\.yaml:1.*a licence"):
        read_installation(chart)
    (tmp_path / "kustomization.yaml").write_text("resources: [absent.yaml]")
    with pytest.raises(FormatError, match=r"Kustomize folder .* does not render: .*absent\.yaml"):
        read_installation(tmp_path)


def test_of_several_deployments_one_must_be_chosen():
    a, b, other_b = (
        Manifest(DEPLOYMENT(name, namespace=namespace), "")
        for name, namespace in (("a", None), ("b", "one"), ("b", "two"))
    )
    assert find_deployment([a]) is find_deployment([a, b], "a") is a
    assert find_deployment([a, b, other_b], "two/b") is other_b
    with pytest.raises(UsageError, match=r"choose with --deployment among a, b$"):
        find_deployment([a, b])
    with pytest.raises(UsageError, match=r"among default/a, one/b, two/b$"):
        find_deployment([a, b, other_b], "b")
    with pytest.raises(UsageError, match="no Deployment c, only a, b"):
        find_deployment([a, b], "c")


@pytest.mark.parametrize(
    ("names", "default", "expected"),
    [
        (["kube-rbac-proxy", "controller"], None, "controller"),
        (["agent", "manager"], None, "manager"),
        (["manager", "agent"], "agent", "agent"),
    ],
)
def test_the_operators_container_is_told_from_its_sidecars(names, default, expected):
    annotations = {"kubectl.kubernetes.io/default-container": default}
    containers = [{"name": name} for name in names]
    pod = {"metadata": {"annotations": annotations}, "spec": {"containers": containers}}
    assert find_container(pod)["name"] == expected


@pytest.mark.parametrize(
    ("command", "kept"),
    [
        (["/manager"], []),
        (["/manager", "-leader-elect", "x"], ["-leader-elect", "x"]),
        (["python", "-m", "app", "--v=2"], ["--v=2"]),
        (["sh", "-c", "exec /manager --flag"], []),
    ],
)
def test_flags_in_a_containers_command_are_kept(command, kept):
    assert arguments_of({"command": command, "args": ["last"]}, {}) == [*kept, "last"]


@pytest.mark.parametrize(
    ("first", "kept"), [("/usr/local/bin/server", []), ("/etc/server.yaml", ["/etc/server.yaml"])]
)
def test_a_program_that_is_the_first_argument_is_replaced_too(first, kept):
    assert arguments_of({"args": [first, "last"]}, {}) == [*kept, "last"]


def test_quantities_are_exact():
    expected = {"500m": Fraction(1, 2), "1.5Gi": 3 << 29, "2k": 2000, "1e3": 1000, "1E": 10**18}
    assert {text: parse_quantity(text) for text in expected} == expected
    with pytest.raises(FormatError, match="not a quantity"):
        parse_quantity("1GB")
