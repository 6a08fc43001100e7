"""How an object shows which release it belongs to, in operator-sdk's and Helm's own terms."""

import hashlib
from dataclasses import dataclass

from caulk.kube.codec import Json
from caulk.kube.wire import Key, Meta
from caulk.runtime.library import OwnerId

PREFIX = "helm.sdk.operatorframework.io/"
CHART = f"{PREFIX}chart"
LONGEST_NAME = 53

PRIMARY = "operator-sdk/primary-resource"
_PRIMARY_TYPE = "operator-sdk/primary-resource-type"
INSTANCE = "app.kubernetes.io/instance"
_RELEASE_NAME = "meta.helm.sh/release-name"
_RELEASE_NAMESPACE = "meta.helm.sh/release-namespace"


def release_name(name: str) -> str:
    if len(name) <= LONGEST_NAME:
        return name
    suffix = hashlib.sha256(name.encode()).hexdigest()[:10]
    return f"{name[: LONGEST_NAME - len(suffix) - 1].rstrip('.-')}-{suffix}"


def is_kept(annotations: Json | None) -> bool:
    return str((annotations or {}).get("helm.sh/resource-policy")).strip().lower() == "keep"


def is_hook(annotations: Json | None) -> bool:
    return "helm.sh/hook" in (annotations or {})


def unmark(obj: Json) -> None:
    metadata = obj["metadata"]
    metadata.pop("ownerReferences", None)
    for part, names in (("labels", [CHART]), ("annotations", [PRIMARY, _PRIMARY_TYPE])):
        metadata[part] = {k: v for k, v in (metadata.get(part) or {}).items() if k not in names}


@dataclass(frozen=True, slots=True)
class Marks:
    owner: OwnerId
    chart: str

    @property
    def release(self) -> Key:
        return Key(self.owner.key.namespace, release_name(self.owner.key.name))

    @property
    def owner_type(self) -> str:
        return f"{self.owner.kind.kind}.{self.owner.kind.group}".rstrip(".")

    def put(self, obj: Json, namespace: str) -> None:
        """Adds an owner reference if garbage collection should act, and otherwise annotations."""
        metadata = obj["metadata"]
        _add(metadata, "labels", {CHART: self.chart})
        if namespace == self.release.namespace and not is_kept(metadata.get("annotations")):
            metadata["ownerReferences"] = [self.owner.reference()]
        else:
            _add(metadata, "annotations", self._primary)

    def unown(self, obj: Json) -> None:
        """Takes the marks off an object, if they would have it collected."""
        if obj["metadata"].get("ownerReferences") == [self.owner.reference()]:
            unmark(obj)

    def put_helm_marks(self, obj: Json) -> None:
        """Adds the marks that Helm gives an object but leaves out of the stored manifest."""
        namespace, name = self.release
        _add(obj["metadata"], "labels", {"app.kubernetes.io/managed-by": "Helm"})
        _add(obj["metadata"], "annotations", {_RELEASE_NAME: name, _RELEASE_NAMESPACE: namespace})

    def owns_by_annotation(self, meta: Meta) -> bool:
        """Whether an object that garbage collection cannot reach is provably ours to delete."""
        return (
            self.is_annotated(meta)
            and meta.labels.get(CHART) == self.chart
            and not is_kept(meta.annotations)
            and self.other_owner(meta) is None
        )

    def is_annotated(self, meta: Meta) -> bool:
        return self._primary.items() <= meta.annotations.items()

    def names_release(self, meta: Meta) -> bool:
        """Whether an object says that it is this release's, by Helm's marks or the usual label."""
        if said := _release_of(meta):
            return said == self.release
        return (meta.key.namespace, meta.labels.get(INSTANCE)) == self.release

    def refers(self, meta: Meta) -> bool:
        return any(each.uid == self.owner.uid for each in meta.owner_references)

    def owns(self, meta: Meta) -> bool:
        return self.refers(meta) or self.owns_by_annotation(meta)

    def deletable(self, meta: Meta) -> bool:
        """Whether an object of the manifest may be deleted. An unmarked one may be anybody's."""
        marked = self.owns(meta) or _release_of(meta) == self.release
        return marked and not is_kept(meta.annotations) and self.other_owner(meta) is None

    def other_owner(self, meta: Meta) -> str | None:
        """The other release, or else the other controller, that an object says it belongs to."""
        if said := _release_of(meta):
            return None if said == self.release else f"release {said}"
        return self.other_controller(meta)

    def other_controller(self, meta: Meta) -> str | None:
        """Names the object's controller, unless that has our owner's kind and name.

        The UID is ignored, because references restored from a backup have an old one.
        """
        ours = self.owner.kind.kind, self.owner.key.name
        named = ((each.kind, each.name) for each in meta.owner_references if each.controller)
        return next((" ".join(each) for each in named if each != ours), None)

    @property
    def _primary(self) -> dict[str, str]:
        return {PRIMARY: str(self.owner.key), _PRIMARY_TYPE: self.owner_type}


def _release_of(meta: Meta) -> Key | None:
    said = Key(*(meta.annotations.get(n, "") for n in (_RELEASE_NAMESPACE, _RELEASE_NAME)))
    return said if all(said) else None


def _add(metadata: Json, part: str, pairs: dict[str, str]) -> None:
    metadata[part] = {**(metadata.get(part) or {}), **pairs}
