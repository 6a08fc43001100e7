"""Writing what a pass changed in its object's status, and nothing else."""

from contextlib import suppress
from typing import Any

import msgspec

from caulk.formats.merge_patch import difference, merged, same
from caulk.kube.codec import Json, keep_stated_defaults, plain
from caulk.kube.errors import UsageError
from caulk.kube.models import empty_status
from caulk.kube.timestamps import timestamp
from caulk.kube.wire import Document
from caulk.runtime.state.secrets import SeenSecrets

LONGEST_MESSAGE = 32_000

_WORDS_OF_CONDITIONS = ("status.conditions[].type", "status.conditions[].status")
_encode = msgspec.json.Encoder(order="sorted").encode


class _StatusOnly(msgspec.Struct, gc=False):
    status: Any = None


_decode = msgspec.json.Decoder(_StatusOnly).decode


def status_of(document: Document) -> Json:
    status = _decode(document.body).status
    return status if isinstance(status, dict) else {}


class StatusChanges:
    """One pass's changes to the status, as edits that apply to any later version of it."""

    def __init__(self, generation: int, secrets: SeenSecrets, *, defined: bool) -> None:
        self.conditions: dict[str, Json] = {}
        self.altered: set[str] = set()
        """The fields in which a credential has been replaced."""
        self._generation: int | None = generation
        self._secrets = secrets
        self._defined = defined
        self._obj: Any = None
        self._before: Json = {}

    def follow(self, obj: Any) -> None:
        """Gives the pass's object a status if it has none, and keeps a copy to compare with."""
        if isinstance(obj, dict):
            if obj.get("status") is None:
                obj["status"] = {}
        elif getattr(obj, "status", ...) is None:
            # A status with required fields can be made only by the pass itself.
            with suppress(UsageError):
                obj.status = empty_status(type(obj))
        self._obj = obj
        self._before = self._said()

    @property
    def following(self) -> bool:
        return self._obj is not None

    def keep_only_conditions(self) -> None:
        """Drops the pass's changes to every field but the conditions."""
        status = _member(self._obj, "status")
        self._obj = {"status": {"conditions": plain(_member(status, "conditions")) or []}}
        self._before = {"conditions": self._before.get("conditions") or []}

    def discard(self) -> None:
        """Drops the pass's changes, which the server has refused."""
        self._obj, self._before = None, {}
        self.conditions.clear()

    def set_condition(self, type: str, status: str, reason: str, message: str) -> None:
        # Skipping the usual reason saves most passes a search of their Secrets.
        if reason != "Reconciled":
            reason = self._secrets.hide_in_reason(reason)
        message = self._secrets.hide(message)
        message = message[:LONGEST_MESSAGE].encode(errors="replace").decode()
        self.conditions[type] = {"status": status, "reason": reason, "message": message}

    def size(self) -> int:
        return len(msgspec.json.encode([self._said(), self.conditions]))

    def conditions_are_in(self, document: Document) -> bool:
        """Whether this version has every condition that was set, as it was set."""
        stored = _conditions_of(document)
        return all(
            type in stored and self._stamped(type, said, stored[type]) is stored[type]
            for type, said in self.conditions.items()
        )

    def conditions_missing_from(self, document: Document) -> list[str]:
        return sorted(self.conditions.keys() - _conditions_of(document).keys())

    def patch(self, document: Document, *, observed: bool, subresource: bool = True) -> Json | None:
        """Returns the patch that this version needs, if any. `observed` sets
        ``observedGeneration``.

        Without a status `subresource`, each write of the status makes a new generation. A status
        that named the generation would always be out of date, so none is named for such a kind.
        """
        if not subresource:
            self._generation = None
        before, after = dict(self._before), self._said()
        if not (self.conditions or (observed and self._defined)) and same(before, after):
            return None
        if self._secrets:
            after = self._without_credentials(after, before, "status")
        stored = status_of(document)
        if keyed := _keyed(stored) and _keyed(before) and _keyed(after):
            was, now = before.pop("conditions", None) or [], after.pop("conditions", None) or []
        wanted = merged(stored, _keep_unknown(difference(before, after), before, stored))
        if keyed and (self.conditions or was != now):
            wanted["conditions"] = self._merge_conditions(stored.get("conditions") or [], was, now)
        if observed and self._defined:
            wanted["observedGeneration"] = self._generation
        needed = difference(stored, wanted)
        return {"status": needed} if needed else None

    def _without_credentials(self, new: Any, old: Any, path: str) -> Any:
        """Hides credentials in the values that the pass has changed. The rest is stored already."""
        if new == old or path in _WORDS_OF_CONDITIONS:
            return new
        if isinstance(new, dict):
            old = old if isinstance(old, dict) else {}
            return {
                key: self._without_credentials(value, old.get(key), f"{path}.{key}")
                for key, value in new.items()
            }
        if isinstance(new, list):
            old = old if isinstance(old, list) else []
            known = {*map(_encode, old)}
            return [
                item
                if _encode(item) in known
                else self._without_credentials(item, None, f"{path}[]")
                for item in new
            ]
        if isinstance(new, str) and (hidden := self._secrets.hide_credentials(new)) != new:
            # A message is for people, so hiding part of it needs no warning.
            if path != "status.conditions[].message":
                self.altered.add(path)
            return hidden
        return new

    def _said(self) -> Json:
        said = plain(status := _member(self._obj, "status"))
        if self._before and said != self._before:
            keep_stated_defaults(status, said, self._before)
        return said if isinstance(said, dict) else {}

    def _merge_conditions(self, stored: list[Json], was: list[Json], now: list[Json]) -> list[Json]:
        """Merges conditions by type, so that other writers' conditions stay as they are."""
        old, result = _by_type(stored), _by_type(stored)
        if was != now:
            _replay(result, _by_type(was), _by_type(now))
        for type, said in self.conditions.items():
            result[type] = self._stamped(type, said, result.get(type) or old.get(type, {}))
        return list(result.values())

    def _stamped(self, type: str, said: Json, old: Json) -> Json:
        # Some built-in kinds drop observedGeneration, and must not be told it on every pass.
        current = old.get("observedGeneration", None if self._defined else self._generation)
        if current == self._generation and all(old.get(k, "") == v for k, v in said.items()):
            return old
        new = {**old, "type": type, **said}
        if self._generation:
            new["observedGeneration"] = self._generation
        elif self._generation is None:
            new.pop("observedGeneration", None)
        if old.get("status") != said["status"] or not old.get("lastTransitionTime"):
            new["lastTransitionTime"] = timestamp()
        return new


class _Progress(msgspec.Struct, rename="camel", gc=False):
    generation: int | None = None
    observed_generation: int | None = None
    deletion_timestamp: str | None = None


class _ProgressOnly(msgspec.Struct, gc=False):
    metadata: _Progress
    status: _Progress | None = None


_decode_progress = msgspec.json.Decoder(_ProgressOnly).decode


def is_behind(body: bytes) -> bool:
    """Whether an object says that it was edited or deleted since it was last reconciled."""
    try:
        progress = _decode_progress(body)
    except (msgspec.DecodeError, RecursionError):
        return False
    observed = progress.status and progress.status.observed_generation
    return bool(progress.metadata.deletion_timestamp) or observed not in (
        None,
        progress.metadata.generation,
    )


def _member(holder: Any, name: str) -> Any:
    return holder.get(name) if isinstance(holder, dict) else getattr(holder, name, None)


def _conditions_of(document: Document) -> dict[str, Json]:
    status = status_of(document)
    return _by_type(status.get("conditions") or []) if _keyed(status) else {}


def _keyed(status: Json) -> bool:
    """Whether the status's conditions, if it has any, can be told apart by their types."""
    if status.get("conditions") is None:  # Go writes null for an empty list.
        return True
    conditions = status["conditions"]
    return isinstance(conditions, list) and all(
        isinstance(each, dict) and isinstance(each.get("type"), str) for each in conditions
    )


def _by_type(conditions: list[Json]) -> dict[str, Json]:
    return {each["type"]: each for each in conditions}


def _replay(result: dict[str, Json], before: dict[str, Json], after: dict[str, Json]) -> None:
    for type in before.keys() - after.keys():
        result.pop(type, None)
    for type, condition in after.items():
        if condition != before.get(type):
            result[type] = merged(result.get(type), difference(before.get(type, {}), condition))


def _keep_unknown(patch: Json, before: Json, stored: Json) -> Json:
    """Restores, in unchanged list items, the fields that the pass's model does not know.

    A patch replaces a whole list, and would otherwise erase them.
    """
    for key, value in patch.items():
        was, there = before.get(key), stored.get(key)
        if isinstance(value, dict) and isinstance(was, dict) and isinstance(there, dict):
            _keep_unknown(value, was, there)
        elif isinstance(value, list) and isinstance(was, list) and isinstance(there, list):
            originals = [
                (seen, whole)
                for seen, whole in zip(was, there, strict=False)
                if isinstance(seen, dict) and _within(seen, whole)
            ]
            patch[key] = [
                next((w for seen, w in originals if seen == item), item) for item in value
            ]
    return patch


def _within(part: Any, whole: Any) -> bool:
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(_within(value, whole.get(key)) for key, value in part.items())
    if isinstance(part, list) and isinstance(whole, list):
        return len(part) == len(whole) and all(map(_within, part, whole))
    return bool(part == whole)
