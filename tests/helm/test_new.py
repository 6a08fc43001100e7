"""`caulk helm new`: the sample of a project must install under the project's own role."""

import asyncio
import shutil
from pathlib import Path

import pytest

from caulk import Kind
from caulk.cli.scaffold.chart_project import chart_project
from caulk.cli.scaffold.chart_rules import granting_rules
from caulk.cli.scaffold.chart_survey import ChartSurvey
from caulk.cli.scaffold.files import write
from caulk.cli.scaffold.origin import Origin
from caulk.formats import yaml
from caulk.formats.errors import FormatError
from tests.cli.commands import caulk
from tests.helm.support import Tool, both_helms, program, reasons

DEMANDING = Path(__file__).with_name("demanding")
RBAC = "rbac.authorization.k8s.io"
CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
ROLE = f"""\
apiVersion: {RBAC}/v1
kind: Role
metadata: {{name: a}}
rules: [{{apiGroups: [""], resources: [pods/exec], verbs: [create]}}]
"""
EXEC = {"apiGroups": [""], "resources": ["pods/exec"], "verbs": ["create"]}


def chart(folder, files):
    write(folder, {"Chart.yaml": f"apiVersion: v2\nname: {folder.name}\nversion: 1.0.0\n", **files})
    return folder


def project(path, series="3", values=()):
    return chart_project(path, Tool.api_version, "Tool", values, program(series), Origin("url"))


def objects(made, file):
    return yaml.load_all(made.files[file], source=file)


def rules(made):
    return next(x for x in objects(made, "config/rbac.yaml") if x["kind"] == "ClusterRole")["rules"]


def verbs(made, resource):
    return {verb for x in rules(made) if resource in x.get("resources", ()) for verb in x["verbs"]}


async def install(made, name, rig, kube, control_plane):
    """Installs the sample under another name, with the project's role and no other."""
    await kube.create(Kind(f"{RBAC}/v1", "ClusterRole")(kube.namespace, rules=rules(made)))
    binding = Kind(f"{RBAC}/v1", "ClusterRoleBinding")(
        kube.namespace,
        roleRef={"apiGroup": RBAC, "kind": "ClusterRole", "name": kube.namespace},
        subjects=[{"kind": "ServiceAccount", "name": "operator", "namespace": kube.namespace}],
    )
    await kube.create(binding)
    account = await asyncio.to_thread(control_plane.kubeconfig_for, "operator", kube.namespace)
    write(folder := rig.folder / "project", made.files)
    [sample] = objects(made, "sample.yaml")
    await kube.create(Tool(name, spec=sample["spec"]))
    run = ("helm", "run", "--once", "--helm", rig.program.path, "--kubeconfig", account)
    ended = await caulk(*run, "-n", kube.namespace, cwd=folder)
    assert ended.status == 0, ended.out + ended.err
    assert reasons(await kube.get(Tool, name))["Deployed"] == "InstallSuccessful"


@both_helms
async def test_a_demanding_chart_installs_under_its_role(rig, kube, control_plane, series):
    made = project(DEMANDING, series)
    [warning] = made.warnings
    assert "any permission" in warning
    await install(made, kube.namespace, rig, kube, control_plane)
    assert await kube.get(Kind("new.tests.caulk.dev/v1", "Mouse"), "jerry")
    assert await kube.get(Kind("v1", "LimitRange"), "by-capability")


async def test_a_binding_to_a_clusters_role_gives_no_right_to_bind_others(
    rig, kube, control_plane, tmp_path
):
    binding = Kind(f"{RBAC}/v1", "RoleBinding")(
        "a", roleRef={"apiGroup": RBAC, "kind": "ClusterRole", "name": "system:node"}
    )
    made = project(chart(tmp_path / "c", {"templates/a.yaml": yaml.dump_all([binding])}))
    assert made.warnings == []
    assert [x["resourceNames"] for x in rules(made) if "bind" in x["verbs"]] == [["system:node"]]
    await install(made, "other", rig, kube, control_plane)


@pytest.mark.parametrize(
    ("role", "binding", "needs_bind"),
    [
        (None, None, False),
        (None, ("post-install", 0), False),
        (None, ("pre-install", 0), True),
        (("pre-install,pre-upgrade", -10), ("pre-install", -9), False),
        (("pre-install", 10), ("pre-install", 9), True),
        (("pre-install", 0), ("pre-upgrade", 0), True),
        (("post-install", 0), None, True),
    ],
)
def test_binding_its_own_role_needs_a_rule_only_if_that_comes_later(role, binding, needs_bind):
    def made(kind, hook, **fields):
        notes = hook and {"helm.sh/hook": hook[0], "helm.sh/hook-weight": str(hook[1])}
        return (kind := Kind(f"{RBAC}/v1", kind)), kind("a", annotations=notes, **fields)

    both = [made("Role", role), made("RoleBinding", binding, roleRef={"kind": "Role", "name": "a"})]
    found = granting_rules(ChartSurvey(both, set(), set(), "", rendered=True))
    assert [each["verbs"] for each in found] == [["bind"]] * needs_bind


@both_helms
@pytest.mark.parametrize(
    "check",
    [
        {"templates/b.yaml": '# {{ required "set: host" .Values.host | b64enc }}'},
        {"templates/b.yaml": '# {{ .Values.host | required (print "set " "host") }}'},
        {"templates/NOTES.txt": '{{ if not .Values.host }}{{ fail "set host" }}{{ end }}'},
        {"values.schema.json": '{"required": ["host"]}'},
    ],
    ids=["required", "piped", "fail", "schema"],
)
def test_a_chart_that_needs_a_value_gives_a_warning_and_still_its_rules(tmp_path, series, check):
    made = project(chart(tmp_path / "c", {"templates/a.yaml": ROLE, **check}), series)
    [warning] = made.warnings
    assert "--values" in warning and "host" in warning
    assert EXEC in rules(made)
    assert all(made.files[f"helm-charts/c/{name}"] == text.encode() for name, text in check.items())


def test_a_chart_that_cannot_be_rendered_has_rules_for_what_it_spells_out(tmp_path):
    files = {
        "templates/a.yaml": CONFIG_MAP + "data: {a: {{ .Values.absent.key }}}",
        "templates/b.yaml": "apiVersion: new.tests.caulk.dev/v1\nkind: Mouse\n",
        "crds/mice.yaml": (DEMANDING / "crds" / "mice.yaml").read_text(),
    }
    inner = chart(tmp_path / "inner", files)
    archive = Path(shutil.make_archive(inner, "gztar", tmp_path, "inner")).read_bytes()
    made = project(chart(tmp_path / "c", {"charts/inner-1.0.0.tgz": archive}))
    assert "only the kinds that templates spell out" in made.warnings[0]
    for resource in ("configmaps", "mice", "customresourcedefinitions"):
        assert "create" in verbs(made, resource)


@both_helms
def test_a_template_that_does_not_parse_is_refused(tmp_path, series):
    with pytest.raises(FormatError, match=r"is broken.*a\.yaml"):
        project(chart(tmp_path / "c", {"templates/a.yaml": "{{ if }}"}), series)


def test_rules_cover_an_upgrade_and_a_disabled_dependency_need_not_be_there(tmp_path):
    files = {
        "requirements.yaml": "dependencies: [{name: db, version: 1.0.0, condition: db.enabled}]",
        "values.yaml": "db: {enabled: false}",
        "templates/a.yaml": "{{ if .Release.IsUpgrade }}\n" + ROLE + "{{ end }}",
    }
    made = project(chart(tmp_path / "c", files))
    assert (made.warnings, EXEC in rules(made)) == ([], True)


def test_a_plural_that_had_to_be_guessed_is_named(tmp_path):
    goose = "apiVersion: example.com/v1\nkind: Goose\nmetadata: {name: a}"
    [warning] = project(chart(tmp_path / "c", {"templates/a.yaml": goose})).warnings
    assert "gooses.example.com" in warning


async def test_values_are_merged_into_the_sample_less_the_defaults(tmp_path):
    template = '{{ if and (required "set host" .Values.host) (gt .Values.size.count 1.0) }}\n'
    files = {
        "values.yaml": "size: {count: 2, unit: Gi}\nfast: 1",
        "templates/a.yaml": template + ROLE + "{{ end }}",
    }
    chart(tmp_path / "c", files)
    write(tmp_path / "v", {"1": "host: a\nsize: {count: 2, unit: Mi}", "2": "host: b\nfast: true"})
    new = ("helm", "new", "c", "--helm", program("3").path)
    ended = await caulk(*new, "--values", "v/1", "-f", "v/2", cwd=tmp_path)
    assert (ended.status, "sample.yaml will not" in ended.err) == (0, False), ended.err
    sample = yaml.load((tmp_path / "c-operator" / "sample.yaml").read_text(), source="sample")
    assert sample["spec"] == {"host": "b", "size": {"unit": "Mi"}, "fast": True}

    ended = await caulk(*new, "without", cwd=tmp_path)
    assert (ended.status, "Warning: sample.yaml will not" in ended.err) == (0, True), ended.err


@pytest.mark.parametrize(("text", "cause"), [(None, "No such file"), ("- a", "must be a map")])
def test_a_bad_file_of_values_is_refused(tmp_path, text, cause):
    if text:
        (tmp_path / "v").write_text(text)
    with pytest.raises(FormatError, match=cause):
        project(DEMANDING, values=[tmp_path / "v"])
