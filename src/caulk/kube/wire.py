"""Objects as they are received and cached: JSON bytes, with only the metadata parsed."""

import re
from typing import NamedTuple, TypeAlias, TypeVar

import msgspec

from caulk.kube.errors import Garbled
from caulk.kube.kinds import Kind

T = TypeVar("T")

Members: TypeAlias = dict[str, msgspec.Raw]
"""An object whose top-level values have been found, and not parsed."""

MAX_NESTING = 200
TOO_DEEP = rb'"\u0000caulk: nested too deeply"'
"""Stands in for the part of an object that was cut off by `parse`."""
OPERATOR_LABEL = "caulk.dev/operator"
"""The label of every child. Only an object that has it keeps `Document.managed_fields`."""

_TOKENS = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]')
_NOTHING = msgspec.Raw()
_MANAGED = b',"managedFields":'


class Key(NamedTuple):
    """The namespace and name of an object. For a cluster-scoped one, `namespace` is empty."""

    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name


class OwnerRef(msgspec.Struct, gc=False):
    uid: str = ""
    kind: str = ""
    name: str = ""
    controller: bool | None = None


class Meta(msgspec.Struct, rename="camel", gc=False):
    """The metadata that caulk itself acts on, whatever model the user has."""

    name: str = ""
    namespace: str = ""
    uid: str = ""
    resource_version: str = ""
    generation: int = 0
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}
    finalizers: list[str] = []
    owner_references: list[OwnerRef] = []
    deletion_timestamp: str | None = None
    deletion_grace_period_seconds: int | None = None
    managed_fields: msgspec.Raw = _NOTHING
    """This is read only to be cut out, so it is empty in a `Document`."""

    @property
    def key(self) -> Key:
        # This takes a third of the time of `Key(...)`.
        return tuple.__new__(Key, (self.namespace, self.name))

    @property
    def deleting(self) -> bool:
        return self.deletion_timestamp is not None

    @property
    def vanished(self) -> bool:
        """Whether this is the server's reply to the write that finally removed the object."""
        return self.deleting and not self.finalizers and self.deletion_grace_period_seconds == 0


class Document(msgspec.Struct, frozen=True, gc=False):
    """One version of an object: all its JSON but ``managedFields``, and its parsed metadata."""

    meta: Meta
    body: bytes
    managed_fields: bytes = b""
    """Their JSON, if this is a child that has just come from the server."""

    @property
    def version(self) -> str:
        return self.meta.resource_version


class _Envelope(msgspec.Struct, gc=False):
    metadata: Meta


_envelope = msgspec.json.Decoder(_Envelope)
_members = msgspec.json.Decoder(Members)
_anything = msgspec.json.Decoder()
_meta = msgspec.json.Decoder(Meta)
_encode = msgspec.json.Encoder().encode


def meta_of(body: bytes) -> Meta:
    return parse(_envelope, body).metadata


def document(kind: Kind, raw: bytes | msgspec.Raw) -> Document:
    return document_from(kind, parse(_members, raw))


def document_from(kind: Kind, members: Members) -> Document:
    """Trims an object from the server, and names its kind, which list items may lack."""
    if (metadata := members.get("metadata")) is None:
        raise Garbled(f"the server sent a {kind.kind} without metadata")
    meta = parse(_meta, metadata)
    kept = bytes(meta.managed_fields) if OPERATOR_LABEL in meta.labels else b""
    if meta.managed_fields:
        metadata = msgspec.Raw(_without(meta.managed_fields, bytes(metadata)))
        meta.managed_fields = _NOTHING
    whole: dict[str, object] = {"apiVersion": None, "kind": None, **members, "metadata": metadata}
    whole["apiVersion"], whole["kind"] = kind.api_version, kind.kind
    return Document(meta, _encode(whole), kept)


def _without(managed_fields: msgspec.Raw, metadata: bytes) -> bytes:
    """Removes ``managedFields`` from metadata. Where it is written as Go does, that is a cut."""
    before, _, rest = metadata.partition(_MANAGED)
    if rest.startswith(b"[") and rest.startswith(managed_fields):
        return before + rest[len(managed_fields) :]
    fields = parse(_members, metadata)
    del fields["managedFields"]
    return _encode(fields)


def metadata_alone(whole: Document) -> Document:
    """Reduces a document to what a metadata-only watch would have delivered."""
    members = parse(_members, whole.body)
    kept = {name: members[name] for name in ("apiVersion", "kind", "metadata")}
    return Document(whole.meta, _encode(kept))


def same_content(body: bytes, other: bytes) -> bool:
    """Whether two bodies hold the same JSON. Lists and events order its members differently."""
    try:
        return body == other or bool(_anything.decode(body) == _anything.decode(other))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return False


def parse(decoder: "msgspec.json.Decoder[T]", raw: bytes | msgspec.Raw) -> T:
    """Decodes what the server sent.

    The server stores JSON that is nested far deeper than Python can read, and one such object would
    make a whole page or watch fail. So the deepest levels are cut off, which makes only that object
    a `Misfit`, with its metadata intact.
    """
    try:
        try:
            return decoder.decode(raw)
        except RecursionError:
            return decoder.decode(_shallow(bytes(raw)))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Garbled(f"the server's answer is not Kubernetes JSON: {error}") from None


def _shallow(raw: bytes) -> bytes:
    kept, depth, start = [], 0, 0
    for token in _TOKENS.finditer(raw):
        char = raw[token.start()]
        if char in b"[{":
            depth += 1
            if depth == MAX_NESTING + 1:
                kept += [raw[start : token.start()], TOO_DEEP]
                start = len(raw)
        elif char in b"]}":
            depth -= 1
            if depth == MAX_NESTING:
                start = token.end()
    return b"".join([*kept, raw[start:]])
