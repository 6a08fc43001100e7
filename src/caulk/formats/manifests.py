"""The objects in manifest files, found as by ``kubectl -f``."""

import shlex
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from caulk.formats.document import ParsedDocument, Steps
from caulk.formats.errors import FormatError
from caulk.formats.packaging import packaging_of, source_of
from caulk.formats.text import MAX_SIZE
from caulk.formats.yaml import load_documents

_SUFFIXES = (".json", ".yaml", ".yml")
_EXAMPLES = {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web", "namespace": "default"}


@dataclass(frozen=True)
class Manifest:
    # The object is left out of the repr, because it may be a Secret.
    object: dict[str, Any] = field(repr=False)
    origin: str
    """Where the object starts, as in ``web.yaml:12``."""


def read_manifests(path: str | Path) -> list[Manifest]:
    """The objects in a file, in the files directly inside a directory, or on standard input (-).

    Raises `FormatError`, before giving any object, if one is malformed or there is none.
    """
    try:
        manifests = [
            each for source, data in _files(path) for each in parse_manifests(data, source)
        ]
    except OSError as error:
        raise FormatError(f"{error.filename or path}: {error.strerror}") from None
    if not manifests:
        raise FormatError(f"{'standard input' if path == '-' else path}: holds no objects")
    return manifests


def parse_manifests(data: str | bytes, source: str) -> list[Manifest]:
    """The objects in a text, which errors call `source`."""
    return [
        manifest
        for document in load_documents(data, source=source)
        for manifest in _ManifestReader(source, document).objects(document.value, ())
    ]


def _files(path: str | Path) -> Iterator[tuple[str, bytes]]:
    if path == "-":
        yield "standard input", sys.stdin.buffer.read(MAX_SIZE + 1)
        return
    if packaging := packaging_of(path):
        tool = "helm template" if packaging == "Helm chart" else "kubectl kustomize"
        raise FormatError(
            f"{path} is a {packaging}, which must be rendered first: pipe "
            f"`{tool} {shlex.quote(str(source_of(path)))}` in, and give - as the file. "
            "If it installs the operator, give it to `caulk soak --install`"
        )
    files = [Path(path)]
    if Path(path).is_dir():
        files = sorted(f for f in Path(path).iterdir() if f.suffix in _SUFFIXES and not f.is_dir())
        if not files:
            raise FormatError(f"{path}: has no .yaml, .yml or .json file directly inside it")
    for file in files:
        with file.open("rb") as stream:
            yield str(file), stream.read(MAX_SIZE + 1)


@dataclass(frozen=True)
class _ManifestReader:
    source: str
    document: ParsedDocument

    def objects(self, value: Any, at: Steps) -> Iterator[Manifest]:
        if not isinstance(value, dict):
            fix = "separate objects with ---" if isinstance(value, list) else "is this a manifest?"
            raise self._error(at, f"expected an object, but found {_describe(value)}; {fix}")
        self._require(value, at, "apiVersion")
        self._require(value, at, "kind")
        if _is_list(value):
            yield from self._items(value, at)
        else:
            self._check_metadata(value.get("metadata") or {}, (*at, "metadata"))
            yield Manifest(value, self._origin(at))

    def _items(self, value: dict[str, Any], at: Steps) -> Iterator[Manifest]:
        items = value.get("items") or []
        if not isinstance(items, list):
            raise self._error((*at, "items"), f"items must be a list, not {_describe(items)}")
        kind = value["kind"].removesuffix("List")
        for index, item in enumerate(items):
            # The server leaves apiVersion and kind out of the items of a list such as PodList.
            if kind and isinstance(item, dict):
                item = {"apiVersion": value["apiVersion"], "kind": kind, **item}
            yield from self.objects(item, (*at, "items", index))

    def _check_metadata(self, metadata: Any, at: Steps) -> None:
        self._require_mapping(metadata, at)
        if metadata.get("generateName") and not metadata.get("name"):
            raise self._error(at, "generateName would make a new object each time; give a name")
        self._require(metadata, at, "name")
        if metadata.get("namespace") not in (None, ""):
            self._require(metadata, at, "namespace")
        for part in ("labels", "annotations"):
            if metadata.get(part) is not None:
                self._require_mapping(metadata[part], (*at, part))
                for key, value in metadata[part].items():
                    self._require_string(value, (*at, part, key))

    def _require(self, mapping: dict[str, Any], at: Steps, key: str) -> None:
        if mapping.get(key) in (None, ""):
            problem = f"{_dotted((*at, key))} is missing; add it, as in `{key}: {_EXAMPLES[key]}`"
            raise self._error(at, problem)
        self._require_string(mapping[key], (*at, key))

    def _require_string(self, value: Any, at: Steps) -> None:
        if not isinstance(value, str):
            fix = 'write "" for an empty one' if value is None else "put it in quotes"
            raise self._error(at, f"{_dotted(at)} must be a string, not {_describe(value)}; {fix}")

    def _require_mapping(self, value: Any, at: Steps) -> None:
        if not isinstance(value, dict):
            raise self._error(
                at, f"{_dotted(at)} must be `key: value` pairs, not {_describe(value)}"
            )

    def _origin(self, at: Steps) -> str:
        return f"{self.source}:{self.document.line(*at)}"

    def _error(self, at: Steps, problem: str) -> FormatError:
        return FormatError(f"{self._origin(at)}: {problem}")


def _is_list(value: dict[str, Any]) -> bool:
    """Whether this is a list of objects. An object of a kind such as AllowList has a name."""
    metadata = value.get("metadata")
    named = isinstance(metadata, dict) and metadata.get("name")
    kind: str = value["kind"]
    return kind == "List" or (kind.endswith("List") and "items" in value and not named)


def _describe(value: Any) -> str:
    names = {dict: "a mapping", list: "a list", str: "text", bool: "a boolean", type(None): "null"}
    return names.get(type(value), "a number")


def _dotted(at: Steps) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in at).lstrip(".")
