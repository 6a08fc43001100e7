import io
import json
from pathlib import Path

import pytest

from caulk.formats.errors import FormatError
from caulk.formats.manifests import read_manifests

HEAD = "apiVersion: v1\nkind: Pod\n"


@pytest.fixture(autouse=True)
def in_an_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pod(name):
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}}


def read(text):
    Path("f.yaml").write_text(text)
    return [(manifest.origin, manifest.object) for manifest in read_manifests("f.yaml")]


def test_each_object_knows_where_it_starts():
    text = f"# none\n---\n{HEAD}metadata: {{name: a}}\n---\n---\n\n{HEAD}metadata: {{name: b}}\n"
    assert read(text) == [("f.yaml:3", pod("a")), ("f.yaml:9", pod("b"))]


def test_lists_are_flattened_and_lend_their_kind():
    text = f"""apiVersion: v1
kind: List
items:
- {json.dumps(pod("a"))}
- apiVersion: v1
  kind: PodList
  items:
  - metadata: {{name: b}}
"""
    assert read(text) == [("f.yaml:4", pod("a")), ("f.yaml:8", pod("b"))]


def test_a_named_object_is_no_list_whatever_its_kind():
    allowed = pod("a") | {"kind": "AllowList", "items": ["x"]}
    assert read(json.dumps(allowed)) == [("f.yaml:1", allowed)]


def test_json_objects_may_follow_one_another():
    text = json.dumps(pod("a"), indent="\t") + "\n" + json.dumps(pod("b"))
    assert read(text) == [("f.yaml:1", pod("a")), ("f.yaml:8", pod("b"))]


def test_a_directory_gives_its_own_manifests_in_order():
    Path("d/deeper.yaml").mkdir(parents=True)
    for name in ("b.yml", "a.json", "c.yaml", "notes.txt", "deeper.yaml/e.yaml"):
        Path("d", name).write_text(json.dumps(pod("a")))
    Path("d/empty.yaml").touch()
    assert [m.origin for m in read_manifests("d")] == ["d/a.json:1", "d/b.yml:1", "d/c.yaml:1"]


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(pod("a")).encode())))
    (manifest,) = read_manifests("-")
    assert manifest.object == pod("a")
    assert repr(manifest) == "Manifest(origin='standard input:1')"


def test_a_path_without_manifests_is_refused():
    with pytest.raises(FormatError, match=r"^gone\.yaml: No such file or directory$"):
        read_manifests("gone.yaml")
    with pytest.raises(FormatError, match=r"has no \.yaml, \.yml or \.json file"):
        read_manifests(".")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing", " holds no objects"),
        ("hello", "1: expected an object, but found text; is this a manifest?"),
        ("- a: b", "1: expected an object, but found a list; separate objects with ---"),
        ("kind: Pod", "1: apiVersion is missing; add it, as in `apiVersion: apps/v1`"),
        ("\napiVersion: v1", "2: kind is missing; add it, as in `kind: Deployment`"),
        (HEAD, "1: metadata.name is missing; add it, as in `name: web`"),
        (f"{HEAD}metadata: a", "3: metadata must be `key: value` pairs, not text"),
        (
            f"{HEAD}metadata:\n  name: 12",
            "4: metadata.name must be a string, not a number; put it in quotes",
        ),
        (
            f"{HEAD}metadata:\n  name: a\n  namespace: no",
            "5: metadata.namespace must be a string, not a boolean; put it in quotes",
        ),
        (
            f"{HEAD}metadata:\n  generateName: a-",
            "3: generateName would make a new object each time; give a name",
        ),
        (
            f"{HEAD}metadata:\n  name: a\n  labels:\n    a: b\n    live: yes",
            "7: metadata.labels.live must be a string, not a boolean; put it in quotes",
        ),
        (
            f"{HEAD}metadata:\n  name: a\n  annotations:\n    a:",
            '6: metadata.annotations.a must be a string, not null; write "" for an empty one',
        ),
        (
            "apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1",
            "4: items[0].kind is missing; add it, as in `kind: Deployment`",
        ),
    ],
)
def test_a_malformed_manifest_names_its_line_and_fix(text, message):
    with pytest.raises(FormatError) as raised:
        read(text)
    assert str(raised.value) == f"f.yaml:{message}"


@pytest.mark.parametrize(
    ("file", "given", "message"),
    [
        ("Chart.yaml", "web", "web is a Helm chart.*`helm template web`"),
        ("Chart.yaml", "web/Chart.yaml", "is a Helm chart.*`helm template web`"),
        ("web-1.tgz", "web/web-1.tgz", "is a Helm chart.*`helm template web/web-1.tgz`"),
        ("kustomization.yaml", "web", "web is a Kustomize folder.*`kubectl kustomize web`"),
    ],
)
def test_what_must_be_rendered_says_how_and_points_to_install(file, given, message):
    Path("web").mkdir()
    Path("web", file).write_text("name: web")
    with pytest.raises(FormatError, match=f"{message}.*caulk soak --install"):
        read_manifests(given)
