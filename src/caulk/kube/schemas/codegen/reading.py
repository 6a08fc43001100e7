"""The parts of a CRD that classes are made from."""

import re
from typing import Any, Literal

import msgspec

from caulk.formats.errors import FormatError
from caulk.formats.manifests import Manifest

_NAME = re.compile(r"[a-z0-9]([-a-z0-9.]*[a-z0-9])?")
_KIND = re.compile(r"[A-Za-z][A-Za-z0-9]*")


class Schema(msgspec.Struct):
    type: Literal["", "array", "boolean", "integer", "number", "object", "string"] = ""
    description: str | None = None
    format: str = ""
    nullable: bool = False
    default: Any = None
    enum: list[Any] | None = None
    required: list[str] | None = None
    properties: "dict[str, Schema] | None" = None
    items: "Schema | None" = None
    values: "Schema | bool | None" = msgspec.field(default=None, name="additionalProperties")
    int_or_string: bool = msgspec.field(default=False, name="x-kubernetes-int-or-string")
    keeps_unknown: bool = msgspec.field(default=False, name="x-kubernetes-preserve-unknown-fields")
    embedded: bool = msgspec.field(default=False, name="x-kubernetes-embedded-resource")


class _Validation(msgspec.Struct):
    root: Schema = msgspec.field(name="openAPIV3Schema")


class Version(msgspec.Struct):
    name: str
    schema: _Validation
    served: bool
    storage: bool


class _Names(msgspec.Struct):
    kind: str
    plural: str


class Crd(msgspec.Struct):
    group: str
    names: _Names
    scope: Literal["Namespaced", "Cluster"]
    versions: list[Version]

    @property
    def served(self) -> list[Version]:
        """The versions that can be read, with the stored one first."""
        return sorted((each for each in self.versions if each.served), key=lambda v: not v.storage)


class _Document(msgspec.Struct):
    spec: Crd


def read_crd(manifest: Manifest) -> Crd:
    obj = manifest.object
    where = f"{manifest.origin}: CRD {obj.get('metadata', {}).get('name', 'without a name')}"
    if obj["apiVersion"] != "apiextensions.k8s.io/v1":
        raise FormatError(
            f"{where} is {obj['apiVersion']}, and only apiextensions.k8s.io/v1 is read"
        )
    try:
        crd = msgspec.convert(obj, _Document).spec
    except msgspec.ValidationError as error:
        raise FormatError(f"{where} cannot be read: {error}") from None
    if not _KIND.fullmatch(crd.names.kind):
        raise FormatError(f"{where}: names.kind is letters and digits, not {crd.names.kind!r}")
    versions = [("a version's name", each.name) for each in crd.versions]
    for field, name in ("group", crd.group), ("names.plural", crd.names.plural), *versions:
        if not _NAME.fullmatch(name):
            raise FormatError(f"{where}: {field} is a lower-case DNS name, not {name!r}")
    if not crd.served:
        raise FormatError(f"{where} serves no version")
    return crd
