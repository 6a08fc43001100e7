"""Putting back what a manifest declares, and leaving what others have added.

No schema is fetched. Server-side apply would know how lists merge, but it refuses manifests that
Helm accepts, and has to write in order to learn that nothing was wrong.
"""

import base64
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from caulk.formats.merge_patch import difference, same
from caulk.helm.policies import is_policy, with_declared_rules
from caulk.kube.codec import Json
from caulk.kube.kinds import SECRET, Kind

# The lists that Kubernetes merges, and the fields that tell their items apart.
_KEYS = {
    **dict.fromkeys(("containers", "initContainers", "env", "volumes"), ("name",)),
    **dict.fromkeys(("imagePullSecrets", "secrets", "webhooks", "resourceClaims"), ("name",)),
    "hostAliases": ("ip",),
    "ownerReferences": ("uid",),
    "ports": ("name", "port", "containerPort"),
    "topologySpreadConstraints": ("topologyKey",),
    "volumeDevices": ("devicePath",),
    "volumeMounts": ("mountPath",),
}
# The server keeps a zero value in these fields, since leaving one out means something else.
_ZERO_IS_KEPT = (
    *("allowPrivilegeEscalation", "automountServiceAccountToken", "enableServiceLinks"),
    *("fsGroup", "hostUsers", "runAsGroup", "runAsNonRoot", "runAsUser"),
    *("maxUnavailable", "minAvailable", "ttlSecondsAfterFinished"),
)
_METADATA = ("labels", "annotations", "ownerReferences", "finalizers")


def wanted_of(kind: Kind, declared: Json) -> Json:
    """The fields of a manifest's object that are kept in repair, as the server stores them."""
    wanted = {name: value for name, value in declared.items() if name != "status"}
    wanted["metadata"] = {name: declared["metadata"].get(name) for name in _METADATA}
    if kind == SECRET and isinstance(texts := wanted.pop("stringData", None), dict):
        encoded = {k: base64.b64encode(str(v or "").encode()).decode() for k, v in texts.items()}
        wanted["data"] = {**(wanted.get("data") or {}), **encoded}
    return wanted


def repair(
    kind: Kind, declared: Json, live: Json, *, respelt: bool = False, exact: bool = False
) -> Json:
    """The merge patch that `live` needs, which is empty if it has not drifted.

    With `respelt`, quantities are ignored, since the server may spell them in another way.
    With `exact`, lists and a policy's rules lose even what could be the server's defaults.
    """
    built_in = "." not in kind.group or kind.group.endswith(".k8s.io")
    # Admission appends to a Pod's lists, and nothing says how a custom kind's lists merge.
    overlay = _Overlay(
        open_ended=kind.kind == "Pod" or not (built_in or is_policy(kind)),
        merging=("ownerReferences",) if is_policy(kind) else tuple(_KEYS),
        ignored=("resources", "sizeLimit") if respelt else (),
        exact=exact,
    )
    repaired = overlay.value("", wanted_of(kind, declared), live)
    return difference(live, with_declared_rules(kind, declared, repaired, exact=exact))


@dataclass(frozen=True, slots=True, kw_only=True)
class _Overlay:
    open_ended: bool
    merging: tuple[str, ...]
    ignored: tuple[str, ...]
    exact: bool

    def value(self, field: str, wanted: Any, live: Any) -> Any:
        if wanted is None or field in self.ignored:
            return live
        if live is None and not wanted:
            # The server omits most zero values.
            return wanted if field in _ZERO_IS_KEPT and wanted == 0 else None
        if isinstance(wanted, dict) and isinstance(live, dict | None):
            was = live or {}
            now = {name: self.value(name, each, was.get(name)) for name, each in wanted.items()}
            # In these maps the server keeps an empty string.
            if field in ("data", "labels", "annotations"):
                now |= {name: "" for name, each in wanted.items() if each == ""}
            now = {name: each for name, each in now.items() if each is not None}
            return wanted if live is None and now else {**was, **now} if now else live
        if isinstance(wanted, list) and isinstance(live, list):
            return self._list(field, wanted, live)
        return wanted

    def _list(self, field: str, wanted: list[Any], live: list[Any]) -> list[Any]:
        if field == "finalizers":
            return [*live, *(each for each in wanted if each not in live)]
        if field == "ownerReferences":
            live = [each for each in live if not _is_former_owner(each, wanted)]
        merges = field in self.merging
        if merges and not wanted:
            return live
        if merges and (ours := _keyed(field, wanted)) and (theirs := _keyed(field, live)):
            order = theirs if ours.keys() <= theirs.keys() else {**ours, **theirs}
            return [self.value("", ours.get(key), theirs.get(key)) for key in order]
        if self.exact:
            return wanted
        fits = len(live) == len(wanted) or (self.open_ended and len(live) > len(wanted))
        pairs = zip(wanted, live, strict=False)
        return live if fits and all(same(self.value("", w, x), x) for w, x in pairs) else wanted


def _is_former_owner(reference: Json, wanted: list[Json]) -> bool:
    """Whether a reference names the owner by an old UID, as after a restore from a backup.

    It must be replaced, because an object cannot have two controllers.
    """
    return any(
        each.get("uid") != reference.get("uid")
        and all(each.get(part) == reference.get(part) for part in ("kind", "name"))
        for each in wanted
    )


def _keyed(field: str, items: list[Any]) -> dict[Hashable, Any] | None:
    """Returns the items by their merge keys, or `None` unless each has a distinct key."""
    keys = [
        next((str(item[name]) for name in _KEYS[field] if item.get(name)), None)
        for item in items
        if isinstance(item, dict)
    ]
    return dict(zip(keys, items, strict=True)) if len({*keys} - {None}) == len(items) else None
