import ast
import asyncio
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import msgspec
import pytest
from click.testing import CliRunner

import caulk
from caulk.cli.main import main
from caulk.formats.errors import FormatError
from caulk.formats.manifests import read_manifests
from caulk.formats.yaml import dump_json
from caulk.kube.codec import decode, intent
from caulk.kube.schemas.docstrings import class_doc

ROOT = Path(__file__).parents[2]
UPSTREAM = ROOT.parent / "shared" / "upstream"
FOLDERS = ("argocd/provider-argocd/package/crds", "cluster-api/crds")

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}


def part(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def crd(root, *, kind="Gadget", group="models.caulk.dev", **spec):
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": root}}
    names = {"kind": kind, "plural": "gadgetry"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"gadgetry.{group}"},
        "spec": {
            "group": group,
            "names": names,
            "scope": "Namespaced",
            "versions": [version],
            **spec,
        },
    }


def models(*arguments, given=()):
    text = dump_json({"apiVersion": "v1", "kind": "List", "items": given})
    return CliRunner().invoke(main, ["models", *map(str, arguments)], text, catch_exceptions=False)


@pytest.fixture
def imported(monkeypatch):
    def imported(result):
        assert result.exit_code == 0, result.stderr
        monkeypatch.setitem(sys.modules, "generated", module := ModuleType("generated"))
        exec(result.stdout, vars(module))
        return module

    return imported


AWKWARD = part(
    ["spec"],
    spec=part(
        ["from", "podIP"],
        **dict.fromkeys(
            ["from", "podIP", "pod-ip", "str", "list", "caulk", "3d", "ü", "_", "self"], TEXT
        ),
        **dict.fromkeys(["v1beta1", "clusterIPs", "__class__", "datetime", "Any", "a.b/c"], NUMBER),
        replicas=NUMBER | {"default": 1},
        port={"x-kubernetes-int-or-string": True},
        mode=TEXT | {"enum": ["on", 'say "no"\n'], "default": "on"},
        at=TEXT | {"format": "date-time"},
        ratio={"type": "number", "default": 0.5},
        policies={"type": "array", "items": part(["name"], name=TEXT)},
        hosts={"type": "array", "items": TEXT, "default": ["a"]},
        sizes={"type": "object", "additionalProperties": part(limit=NUMBER)},
        values=part(known=TEXT) | {"x-kubernetes-preserve-unknown-fields": True},
        quoted=part(**{'a"b': TEXT}),
        anything={"x-kubernetes-preserve-unknown-fields": True},
        empty=part(flag={"type": "boolean"}),
    ),
    status=part(["phase"], phase=TEXT),
)
SPEC = {
    **dict.fromkeys(
        ["from", "podIP", "pod-ip", "str", "list", "caulk", "3d", "ü", "_", "self"], "x"
    ),
    **dict.fromkeys(["v1beta1", "clusterIPs", "__class__", "datetime", "Any", "a.b/c"], 0),
    "replicas": 1,
    "port": "http",
    "mode": 'say "no"\n',
    "at": "2024-01-02T03:04:05Z",
    "ratio": 0.5,
    "policies": [{"name": "a"}],
    "hosts": [],
    "sizes": {"a": {"limit": 0}},
    "values": {"known": "a", "other": [1]},
    "quoted": {'a"b': "c"},
    "anything": [{}],
    "empty": {},
}


async def test_every_sort_of_field_goes_to_the_server_and_back(imported, control_plane, kube):
    await asyncio.to_thread(control_plane.install, [crd(AWKWARD)])
    made = imported(models("-", given=[crd(AWKWARD)]))
    raw = made.Gadget.__kind__
    await kube.create(raw("first", spec=SPEC))
    gadget = await kube.get(made.Gadget, "first")
    assert (gadget.spec.from_, gadget.spec.cluster_ips, gadget.spec.at.year) == ("x", 0, 2024)
    assert (gadget.spec.policies, gadget.status.phase) == ([made.GadgetPolicy(name="a")], None)
    gadget.metadata = caulk.ObjectMeta(name="second")
    await kube.create(gadget)
    assert (await kube.get(raw, "second"))["spec"] == SPEC
    assert intent(made.Gadget(metadata=gadget.metadata, spec=made.GadgetSpec(from_="", pod_ip="")))[
        "spec"
    ] == {"from": "", "podIP": ""}


@pytest.mark.parametrize(
    "text",
    [
        '"""; raise SystemExit #',
        '"quoted"',
        '""""',
        "ends in \\",
        '\\"""',
        "\\N{x} \\d+",
        "a\0b\u202ec\x1b",
        "é 語",
    ],
)
def test_a_description_stays_text(imported, text):
    result = models("-", given=[crd(part(a=TEXT | {"description": text}) | {"description": text})])
    assert class_doc(imported(result).Gadget) == text
    body = ast.parse(result.stdout).body[-1].body
    assert [type(each) for each in body] == [ast.Expr, ast.AnnAssign, ast.Expr]
    assert result.stdout.replace("\n", "").isprintable()


def test_kinds_of_one_name_and_other_versions_get_classes_of_their_own(imported):
    first, second = crd(part()), crd(part(), group="other.caulk.dev", scope="Cluster")
    [stored] = first["spec"]["versions"]
    first["spec"]["versions"].insert(0, stored | {"name": "v1beta1", "storage": False})
    made = imported(models("-", "--all-versions", given=[first, second, first]))
    kinds = [each.__kind__ for each in (made.Gadget, made.GadgetV1beta1, made.GadgetOther)]
    assert [(each.api_version, each.kind) for each in kinds] == [
        (api, "Gadget")
        for api in ("models.caulk.dev/v1", "models.caulk.dev/v1beta1", "other.caulk.dev/v1")
    ]
    assert "v1beta1" not in models("-", given=[first]).stdout


def test_each_kinds_spec_has_the_plain_name(imported):
    root = part(spec=part(template=part(spec=part(image=TEXT))))
    made = imported(models("-", given=[crd(root), crd(root, kind="Gizmo")]))
    assert made.GadgetSpec.__struct_fields__ == made.GizmoSpec.__struct_fields__ == ("template",)
    assert made.GadgetTemplateSpec.__struct_fields__ == ("image",)


def nested(depth):
    return {"type": "array", "items": nested(depth - 1)} if depth else TEXT


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        (
            [crd(part()) | {"apiVersion": "apiextensions.k8s.io/v1beta1"}],
            "gadgetry.models.caulk.dev is",
        ),
        ([crd(part(a={"type": "text"}))], "gadgetry.models.caulk.dev cannot be read"),
        ([crd(part(), kind="A(); import os")], "names.kind"),
        ([crd(part(), group="example.com.")], "group is a lower-case DNS name"),
        ([crd(part(), versions=[])], "serves no version"),
        ([crd(part(), versions=[{"name": "v1"}])], "missing required field"),
        ([crd(part(a=nested(55)))], "Gadget is nested more than 50 deep"),
        ([crd(part()), crd(part(a=TEXT))], "Gadget is defined differently"),
        ([caulk.Kind("v1", "Pod")("p")], "standard input: holds no CustomResourceDefinition"),
    ],
)
def test_an_unreadable_crd_is_refused_by_name(given, complaint):
    result = models("-", given=given)
    assert (result.exit_code, result.stdout) == (2, "")
    assert complaint in result.stderr


@pytest.fixture(scope="module")
def upstream():
    if not UPSTREAM.is_dir():
        pytest.skip("other projects' CRDs are read from ../shared/upstream, which is absent")
    return models(*(UPSTREAM / each for each in FOLDERS), "--all-versions")


def test_other_projects_examples_are_read_and_written_unchanged(upstream, imported):
    classes = [each for each in vars(imported(upstream)).values() if hasattr(each, "__kind__")]
    by_kind = {(each.__kind__.api_version, each.__kind__.kind): each for each in classes}
    assert len({kind for _, kind in by_kind}) >= 20
    tried = 0
    for file in (each for each in UPSTREAM.rglob("*.yaml") if each.parent.name != "crds"):
        try:
            objects = [each.object for each in read_manifests(file)]
        except FormatError:
            continue  # A chart's templates are not YAML.
        for obj in objects:
            if (model := by_kind.get((obj["apiVersion"], obj["kind"]))) and "${" not in str(obj):
                assert intent(decode(model, msgspec.json.encode(obj)))["spec"] == obj["spec"], file
                tried += 1
    assert tried >= 20


def filled(schema):
    """A value that has every field of the schema."""
    if "enum" in schema:
        return schema["enum"][-1]
    if schema.get("format") == "date-time":
        return "2024-01-02T03:04:05Z"
    if schema.get("type") == "array":
        return [filled(schema["items"])]
    if schema.get("type") == "object":
        values = schema.get("additionalProperties")
        fields = schema.get("properties") or {"key": values if isinstance(values, dict) else {}}
        return {name: filled(each) for name, each in fields.items()}
    return {"integer": 0, "number": 0.5, "boolean": False}.get(schema.get("type"), "")


def test_every_field_of_other_projects_crds_is_read_and_written_unchanged(upstream, imported):
    classes = [each for each in vars(imported(upstream)).values() if hasattr(each, "__kind__")]
    left = {(each.__kind__.api_version, each.__kind__.kind): each for each in classes}
    for spec in (m.object["spec"] for each in FOLDERS for m in read_manifests(UPSTREAM / each)):
        for version in (each for each in spec["versions"] if each["served"]):
            api, kind = f"{spec['group']}/{version['name']}", spec["names"]["kind"]
            obj = filled(version["schema"]["openAPIV3Schema"])
            obj |= {"apiVersion": api, "kind": kind, "metadata": {"name": "a"}}
            assert intent(decode(left.pop((api, kind)), msgspec.json.encode(obj))) == obj
    assert classes and not left


def test_the_classes_pass_mypy(tmp_path, request):
    (tmp_path / "gadgets.py").write_text(models("-", given=[crd(AWKWARD)]).stdout)
    if UPSTREAM.is_dir():
        (tmp_path / "others.py").write_text(request.getfixturevalue("upstream").stdout)
    command = [sys.executable, "-m", "mypy", "--strict", *tmp_path.glob("*.py")]
    checked = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout + checked.stderr
