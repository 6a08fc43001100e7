"""Versions, names, schemas, patches and selectors, without a server."""

import itertools

import msgspec
import pytest

from caulk.clusters.api.cluster_class import ClusterClass
from caulk.clusters.api.infrastructure import Backend, DevClusterTemplate
from caulk.clusters.api.machines import KubeadmControlPlaneTemplate
from caulk.clusters.api.names import derived
from caulk.clusters.api.refusal import SpecRefusal
from caulk.clusters.api.versions import KubernetesVersion
from caulk.clusters.provider.reads import matcher
from caulk.clusters.topology.patches import CONTROL_PLANE, INFRASTRUCTURE, Patcher
from caulk.clusters.topology.schema import check_schema, check_value, defaulted
from caulk.clusters.topology.templates import Renderer, check_functions, mentioned
from tests.clusters.support import cluster_class, patch


def test_versions_are_in_semantic_order():
    texts = ["1.9.0", "v1.10.0-alpha.2", "v1.10.0-alpha.10", "v1.10.0-rc", "v1.10.0+k3s1", "v2.0.0"]
    assert all(
        KubernetesVersion.parse(a) < KubernetesVersion.parse(b)
        for a, b in itertools.pairwise(texts)
    )


@pytest.mark.parametrize(
    "text", ["", "v1.33", "v1.033.0", "vv1.2.3", "1.2.3\n", "1.2." + "9" * 5000]
)
def test_what_is_no_version_is_refused(text):
    with pytest.raises(SpecRefusal, match="is not a version"):
        KubernetesVersion.parse(text)


def test_a_name_is_repeatable_and_fits_a_label():
    assert derived("a", "uid") == derived("a", "uid") != derived("a", "other")
    assert derived("a" * 56 + ".b" * 20, "uid")[:-5] == "a" * 56 + "-"
    assert len(derived("a" * 200, "uid")) == 63


OBJECT = {"type": "object", "properties": {"a": {"type": "string"}}}


@pytest.mark.parametrize(
    ("schema", "good", "bad", "phrase"),
    [
        ({"type": "integer"}, 1, True, "x: must be of type integer, not boolean"),
        ({"type": "string"}, "", None, "not null"),
        ({"x-kubernetes-int-or-string": True}, "1%", 1.5, "integer or string"),
        ({"enum": [1, "a"]}, 1, True, "one of"),
        ({"minimum": 1, "exclusiveMinimum": True}, 1.1, 1, "exclusive minimum is 1"),
        ({"multipleOf": 0.1}, 0.3, 0.35, "multiple of"),
        ({"maxLength": 2}, "éé", "abc", "maxLength is 2"),
        ({"minItems": 1}, [0], [], "minItems is 1"),
        ({"pattern": "^a"}, "ab", "ba", "must match"),
        ({"pattern": "^a$"}, "a", "a\n", "must match ^a$"),
        ({"pattern": r"^(a$|[]$]\$\z)"}, "$$", "a\n", "must match"),
        ({"pattern": "(?m)^a$"}, "a\n", "ab\n", "must match"),
        ({"pattern": r"^\d$"}, "3", "\N{ARABIC-INDIC DIGIT THREE}", "must match"),
        ({"format": "cidr"}, "10.0.0.0/8", "10.0.0.0", "format cidr"),
        ({"format": "duration"}, "0s", "soon", "format duration"),
        ({"uniqueItems": True}, [{"a": 1}, {"a": 2}], [{"a": 1}, {"a": 1}], "twice"),
        ({"items": OBJECT}, [{"a": ""}], [{}, {"b": 1}], "x[1].b: is not in"),
        (OBJECT | {"required": ["a"]}, {"a": ""}, {}, "x.a: is required"),
        (OBJECT | {"x-kubernetes-preserve-unknown-fields": True}, {"b": 1}, {"a": 1}, "x.a"),
        (
            {"type": "object", "additionalProperties": {"type": "string"}},
            {"b": ""},
            {"b": 1},
            "x.b",
        ),
        ({"oneOf": [{"minimum": 1}, {"minimum": 5}]}, 1, 5, "exactly one"),
        ({"anyOf": [{"minimum": 5}, {"maximum": 1}]}, 1, 3, "anyOf"),
        ({"allOf": [{"not": {"enum": [3]}}]}, 1, 3, "must not fit"),
    ],
)
def test_each_keyword_is_enforced(schema, good, bad, phrase):
    check_schema(schema, "schema")
    check_value(good, schema, "x")
    with pytest.raises(SpecRefusal) as refused:
        check_value(bad, schema, "x")
    assert phrase in str(refused.value)


@pytest.mark.parametrize(
    "inner",
    [
        {"nullable": True},
        {"format": "isbn"},
        {"pattern": "("},
        {"pattern": "^[[:alpha:]]+$"},
        {"minimum": "1"},
        {"type": "int"},
        3,
    ],
)
def test_a_schema_that_would_not_be_enforced_is_refused(inner):
    with pytest.raises(SpecRefusal, match=r"schema\.properties\.a"):
        check_schema({"properties": {"a": inner}}, "schema")


def test_defaults_fill_only_objects_that_are_there():
    inner = {"properties": {"n": {"default": 1}}}
    schema = {"properties": {"absent": inner, "given": inner, "made": inner | {"default": {}}}}
    assert defaulted({"given": {}}, schema) == {"given": {"n": 1}, "made": {"n": 1}}


DATA = {"a": {"b": 1, "c": 2}, "d": {"e": 3}}


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ('x.d {{ .a.b | printf ".d }}" }} .d', {"a": {"b": 1}}),
        ("{{ with .d }}{{ .e }}{{ $.a.c }}{{ end }}", {"a": {"c": 2}, "d": {"e": 3}}),
        ("{{ .a.absent }}{{ (.d).e }}", {"a": {}, "d": {"e": 3}}),
        ('{{ index . "a" }}', DATA),
        ("{{- toJson $ -}}", DATA),
    ],
)
def test_a_template_gets_all_that_it_can_reach(text, kept):
    assert mentioned(text, DATA) == kept


def test_only_calls_count_as_functions():
    check_functions('now {{ .now | printf "now" }}{{/* now */}}{{ $now := 1 }}', "path")
    with pytest.raises(SpecRefusal, match="function randAlpha"):
        check_functions("{{ if .a }}{{ (randAlpha 3) }}{{ end }}", "path")


def patched(*operations, **more):
    patches = [patch(DevClusterTemplate, {"infrastructureCluster": True}, *operations, **more)]
    patcher = Patcher(msgspec.convert(cluster_class(patches=patches), ClusterClass), Renderer(None))
    spec = {"template": {"spec": {"list": [1], "a/b": 2}}}
    template = msgspec.convert({"metadata": {}, "spec": spec}, DevClusterTemplate)
    return patcher.patched(template, INFRASTRUCTURE, {"v": {"w": [7, 8]}}).spec.template["spec"]


def operation(op, path, **value):
    return {"op": op, "path": f"/spec/template/spec/{path}", **value}


def test_operations_run_in_order():
    assert patched(
        operation("add", "list/0", value=False),
        operation("add", "list/-", valueFrom={"variable": "v.w[1]"}),
        operation("remove", "a~1b"),
        operation("add", "c", value=0),
        operation("replace", "c", valueFrom={"template": "{d: yes}"}),
    ) == {"list": [False, 1, 8], "c": {"d": True}}
    assert patched(operation("remove", "list"), enabledIf="false") == {"list": [1], "a/b": 2}


@pytest.mark.parametrize(
    ("wrong", "phrase"),
    [
        (operation("replace", "absent", value=1), "has no absent"),
        (operation("add", "list/1", value=1), "at 0 or -"),
        (operation("remove", "list/0"), "at 0 or -"),
        (operation("add", "machineTemplate", value=[]), "other than an object"),
        (operation("add", "c", valueFrom={"template": "a: [b"}), "its result"),
        (operation("add", "c", valueFrom={"template": "{{ .v }}"}), "need Helm"),
    ],
)
def test_an_operation_that_cannot_apply_is_refused(wrong, phrase):
    with pytest.raises(SpecRefusal, match=phrase):
        patched(wrong)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("replicas", 3),
        ("version", "v1.34.0"),
        ("machineTemplate", {"spec": {"infrastructureRef": {"name": "other"}}}),
    ],
)
def test_a_patch_cannot_set_what_the_topology_decides(path, value):
    kind, setting = KubeadmControlPlaneTemplate, operation("add", path, value=value)
    patches = [patch(kind, {"controlPlane": True}, setting)]
    patcher = Patcher(msgspec.convert(cluster_class(patches=patches), ClusterClass), Renderer(None))
    template = msgspec.convert({"metadata": {}, "spec": {"template": {"spec": {}}}}, kind)
    with pytest.raises(SpecRefusal, match=rf"\[patch\]: cannot set a control plane's {path}"):
        patcher.patched(template, CONTROL_PLANE, {})


@pytest.mark.parametrize(
    "wrong",
    [
        *({"startupDuration": each} for each in ("ten seconds", "-1s", 10, ["1s"])),
        *({"startupJitter": each} for each in ("some", "nan", "101")),
        "10s",
    ],
)
def test_a_start_that_cannot_be_timed_is_refused(wrong):
    with pytest.raises(SpecRefusal, match=r"^spec\.backend\.inMemory\.etcd\.provisioning: "):
        Backend(in_memory={"etcd": {"provisioning": wrong}}).stages()


@pytest.mark.parametrize(
    ("selector", "matches"),
    [
        ("a=1,b", True),
        ("a!=1", False),
        ("a in (2, 1),!c", True),
        ("c notin (1)", True),
        ("!b", False),
    ],
)
def test_nodes_are_selected_by_label(selector, matches):
    node = {"metadata": {"name": "n", "labels": {"a": "1", "b": ""}}}
    assert matcher({"labelSelector": selector, "fieldSelector": "metadata.name=n"})(node) is matches
