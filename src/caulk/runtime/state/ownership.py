"""Proof that an object is a child of ours.

Labels prove nothing: they spread to Endpoints and survive orphaning. Annotations spread too, from
a Deployment to its ReplicaSets. So a child bears a mark that names its operator, its controller,
its owner's UID and *the child itself*, which no copy can match; and a child that garbage
collection looks after must still have its owner reference. Labels only narrow lists and watches.

One cluster can be reached under two names, or be the operator's own as well. So the mark of a
remote child says under which name it was made, and no other name can prune it.
"""

from collections.abc import Mapping
from typing import Literal

import msgspec

from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind
from caulk.kube.wire import OPERATOR_LABEL as OPERATOR_LABEL
from caulk.kube.wire import Document, Key, Meta
from caulk.runtime.state.names import Origins

OWNER_LABEL = "caulk.dev/owner-uid"
MARK = "caulk.dev/child"
RESTORED = "velero.io/restore-name"
"""The label that Velero puts on all that it restores."""

_STAMPED = ("labels", dict), ("annotations", dict), ("ownerReferences", list)

Tie = Literal["reference", "finalizer", "retained"]
"""How a child is deleted with its owner: by garbage collection, by caulk, or not at all."""


class Mark(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """The annotation on a child that proves whose child it is."""

    operator: str
    controller: str
    owner: str
    uid: str
    child: str
    tie: Tie
    cluster: str = ""
    origins: dict[str, str] = {}
    """The part of its owner's `Origins` from which that can be rebuilt, if it has any."""

    def __hash__(self) -> int:
        return hash((self.uid, self.child))

    def encode(self) -> str:
        return msgspec.json.encode(self).decode()

    @property
    def owner_key(self) -> Key:
        namespace, _, name = self.owner.rpartition("/")
        return Key(namespace, name)

    @property
    def names(self) -> Origins:
        return Origins(self.uid, self.origins)

    @property
    def is_near(self) -> bool:
        """Whether it was written for a child in its owner's own namespace."""
        return not self.cluster and self.child.split("/")[1:-1] == [self.owner_key.namespace]


_decode = msgspec.json.Decoder(Mark).decode


def mark_on(kind: Kind, meta: Meta) -> Mark | None:
    """Returns the object's mark, unless it is a copy or the object has been orphaned since."""
    mark = written_mark(kind, meta)
    return None if mark and mark.tie == "reference" and not refers_to(meta, mark.uid) else mark


def written_mark(kind: Kind, meta: Meta) -> Mark | None:
    """Returns the mark that was written for this object, even if it has been orphaned since."""
    mark = _read(meta)
    return mark if mark and mark.child == _identify(kind, meta.key) else None


def moved_mark(kind: Kind, meta: Meta) -> Mark | None:
    """A mark that was written for an object of this kind and name in another namespace.

    It proves nothing: the object was either restored into this namespace, or copied.
    """
    mark, key = _read(meta), meta.key
    if mark is None or not key.namespace or len(parts := mark.child.split("/")) != 3:
        return None
    moved = parts[1] != key.namespace and mark.child == _identify(kind, Key(parts[1], key.name))
    return mark if moved else None


def _read(meta: Meta) -> Mark | None:
    try:
        return _decode(meta.annotations[MARK])
    except (KeyError, msgspec.DecodeError, RecursionError):
        return None


def creation_time(document: Document) -> str:
    """Returns it in a form that sorts, to the second."""
    return str(msgspec.json.decode(document.body)["metadata"].get("creationTimestamp"))


def refers_to(meta: Meta, uid: str) -> bool:
    return any(each.uid == uid for each in meta.owner_references)


class OwnerId(msgspec.Struct, frozen=True, gc=False):
    """The identity of an owner: one object, for one controller, in one cluster."""

    operator: str
    controller: str
    kind: Kind
    key: Key
    uid: str
    cluster: str = ""

    def tie_to(self, kind: Kind, meta: Meta) -> Tie | None:
        """Returns the `Tie` of a child of this owner, or `None` for any other object."""
        mark = mark_on(kind, meta)
        if mark and self.made(mark) and (mark.uid, mark.cluster) == (self.uid, self.cluster):
            return mark.tie
        return None

    def is_tied(self, kind: Kind, meta: Meta, tie: Tie) -> bool:
        """Whether the object is a child with exactly that tie.

        A far or retained child to which somebody has added an owner reference is not.
        """
        return self.tie_to(kind, meta) == tie and (
            tie == "reference" or not refers_to(meta, self.uid)
        )

    def made(self, mark: Mark) -> bool:
        return mark.operator == self.operator and mark.controller == self.controller

    def reference(self, *, controlling: bool = True) -> Json:
        return {
            "apiVersion": self.kind.api_version,
            "kind": self.kind.kind,
            "name": self.key.name,
            "uid": self.uid,
            **({"controller": True, "blockOwnerDeletion": True} if controlling else {}),
        }

    def stamp(
        self,
        kind: Kind,
        key: Key,
        child: Json,
        tie: Tie,
        *,
        controlling: bool,
        origins: Mapping[str, str] | None = None,
    ) -> None:
        metadata = child["metadata"]
        for field, expected in _STAMPED:
            if (given := metadata.get(field)) and not isinstance(given, expected):
                raise UsageError(
                    f"metadata.{field} of {kind.kind} {key} must be a {expected.__name__}"
                )
        mark = Mark(
            self.operator,
            self.controller,
            str(self.key),
            self.uid,
            _identify(kind, key),
            tie,
            self.cluster,
            dict(origins or {}),
        )
        metadata["labels"] = {
            **(metadata.get("labels") or {}),
            OPERATOR_LABEL: self.operator,
            OWNER_LABEL: self.uid,
        }
        metadata["annotations"] = {
            **(metadata.get("annotations") or {}),
            MARK: mark.encode(),
        }
        references = [
            r for r in metadata.pop("ownerReferences", None) or () if r["uid"] != self.uid
        ]
        if tie == "reference":
            references.append(self.reference(controlling=controlling))
        if references:
            metadata["ownerReferences"] = references


def _identify(kind: Kind, key: Key) -> str:
    return f"{kind.kind}.{kind.group}".rstrip(".") + f"/{key}"
