"""The record, in an owner's metadata, of where its far children are.

A far child is one that an owner reference cannot reach: it is in another namespace or cluster, or
is cluster-scoped under a namespaced owner. Garbage collection never deletes it, so caulk does.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import msgspec

from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind
from caulk.kube.wire import Meta
from caulk.runtime.spec.controller import ControllerSpec


class FarChildren(NamedTuple):
    exist: bool = False
    """Whether the owner may have far children, and so needs the finalizer."""
    kinds: tuple[Kind, ...] = ()
    """The kinds to look for besides those that ``owns`` names, and those that `finalize` made."""
    clusters: frozenset[str] = frozenset()

    @classmethod
    def recorded_on(cls, meta: Meta, controller: ControllerSpec) -> "FarChildren":
        finalizer, annotations = controller.children_finalizer, meta.annotations
        exist = finalizer in meta.finalizers or finalizer in annotations
        if not exist and controller.clusters_annotation not in annotations:
            return NONE
        kinds = _kinds(annotations.get(finalizer, ""))
        return cls(True, kinds, _clusters(annotations.get(controller.clusters_annotation, "[]")))

    def including(self, more: "FarChildren") -> "FarChildren":
        if not more.exist or (
            self.exist and more.clusters <= self.clusters and {*more.kinds} <= {*self.kinds}
        ):
            return self
        kinds = tuple(dict.fromkeys([*self.kinds, *more.kinds]))
        return FarChildren(True, kinds, self.clusters | more.clusters)

    def without(self, clusters: Iterable[str]) -> "FarChildren":
        return self._replace(clusters=self.clusters.difference(clusters))

    def patch_for(self, meta: Meta, controller: ControllerSpec) -> Json | None:
        """Returns the patch that records this on an owner, or `None` if it is recorded already.

        An owner that is being deleted cannot be given a finalizer.
        """
        finalizer, recorded = (
            controller.children_finalizer,
            FarChildren.recorded_on(meta, controller),
        )
        annotations, changes = dict[str, str | None](), dict[str, Any]()
        if self.exist and finalizer not in meta.finalizers and not meta.deleting:
            changes["finalizers"] = [*meta.finalizers, finalizer]
        if self.kinds != recorded.kinds:
            annotations[finalizer] = ",".join(f"{k.api_version}/{k.kind}" for k in self.kinds)
        if self.clusters != recorded.clusters:
            listed = msgspec.json.encode(sorted(self.clusters)).decode()
            annotations[controller.clusters_annotation] = listed if self.clusters else None
        if annotations:
            changes["annotations"] = annotations
        return {"metadata": changes} if changes else None


NONE = FarChildren()


# Anybody who can edit the owner can change its annotations, so invalid values are ignored.


def _kinds(recorded: str) -> tuple[Kind, ...]:
    kinds = []
    for name in recorded.split(",") if recorded else ():
        api_version, _, kind = name.rpartition("/")
        try:
            kinds.append(Kind(api_version, kind))
        except UsageError:
            continue
    return tuple(dict.fromkeys(kinds))


def _clusters(recorded: str) -> frozenset[str]:
    try:
        return msgspec.json.decode(recorded, type=frozenset[str])
    except msgspec.DecodeError:
        return frozenset()
