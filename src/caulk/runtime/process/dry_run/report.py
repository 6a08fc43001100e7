"""A dry run's result as text: each object, and below it what its pass would write."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec

from caulk.formats.field_changes import FieldChange, field_changes, spell
from caulk.formats.merge_patch import merged
from caulk.kube.codec import Json
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key, meta_of
from caulk.runtime.process.dry_run.overlay import WrittenObject
from caulk.runtime.process.dry_run.session import DryRunSession, ObjectResult
from caulk.runtime.spec.outcomes import Result
from caulk.runtime.state.ownership import MARK, OPERATOR_LABEL, OWNER_LABEL, Mark, mark_on
from caulk.runtime.state.secrets import SeenSecrets

LONGEST_VALUE = 200

_ENDINGS = {
    Result.DONE: "reconciled",
    Result.SUPERSEDED: "unfinished",
    Result.WAIT: "waiting",
    Result.FAIL: "failed",
    Result.ERROR: "failed",
}
_ACTIONS = ("create", "adopt", "change", "replace", "delete")
_NAMING = {("apiVersion",), ("kind",), ("metadata", "name"), ("metadata", "namespace")}
_MARKS = {
    ("metadata", "labels", OPERATOR_LABEL),
    ("metadata", "labels", OWNER_LABEL),
    ("metadata", "annotations", MARK),
}


def has_failed(session: DryRunSession) -> bool:
    outcomes = (each for result in session.results.values() for each in result.outcomes.values())
    return bool(session.unfinished) or any(_ENDINGS[each.result] == "failed" for each in outcomes)


def lines(session: DryRunSession) -> Iterator[str]:
    actions: dict[WrittenObject, str] = {}
    for about, result in sorted(session.results.items(), key=lambda each: each[0] or ()):
        secrets = _secrets_of(result)
        title = f"{about[0]} {about[1]}" if about else "Outside any pass"
        yield _one_line(secrets.hide(f"{title}  {'; '.join(_endings(result))}"))
        for change, server in result.changes.items():
            if action := _action(change):
                actions[change] = action
                where = "" if server == session.home else f" in {server}"
                yield from _describe(change, action, where, secrets)
        for note in dict.fromkeys(result.notes):
            yield f"  {_one_line(secrets.hide(note))}"
    counts = ", ".join(f"{[*actions.values()].count(each)} to {each}" for each in _ACTIONS)
    yield f"Dry run, so nothing was written: {counts}."
    if stopped := sum(bool(each.stops) for each in session.results.values()):
        yield f"Passes that stopped early, and would do more: {stopped}."
    if waiting := sum(map(_is_waiting, session.results.values())):
        yield f"Passes that are waiting, and may do more later: {waiting}."
    if session.unfinished:
        yield f"Not every object has had its pass: {session.unfinished}."


def _is_waiting(result: ObjectResult) -> bool:
    return any(each.result is Result.WAIT for each in result.outcomes.values())


def _endings(result: ObjectResult) -> Iterator[str]:
    for controller, outcome in result.outcomes.items():
        by = f"{controller}: " if len(result.outcomes) > 1 else ""
        if why := result.stops.get(controller):
            yield f"{by}stopped: {why}"
        else:
            yield f"{by}{_ENDINGS[outcome.result]}: {outcome.message}".removesuffix(": ")


def _action(change: WrittenObject) -> str | None:
    before, after = change.before, change.after
    if before is None:
        return "create" if after else None
    if after is None or _meta(after, "deletionTimestamp") != _meta(before, "deletionTimestamp"):
        return "delete"
    if change.is_new:
        return "replace"
    if _owners(after) - _owners(before):
        return "adopt"
    return "change" if any(field_changes(before, after)) else None


def _describe(
    change: WrittenObject, action: str, where: str, secrets: SeenSecrets
) -> Iterator[str]:
    path, obj = change.path, change.after or change.before or {}
    unchecked = "" if change.checked else " (not checked by the server: its namespace is new)"
    yield f"  {action} {obj.get('kind')} {Key(path.namespace, path.name)}{where}{unchecked}"
    if action == "delete":
        return
    left_out: set[tuple[str | int, ...]] = {*_NAMING}
    was, now = _mark(change.before), _mark(change.after)
    if now and (action == "adopt" or was is None or was.tie != now.tie):
        yield f"    it will {'outlive' if now.tie == 'retained' else 'be deleted with'} its owner"
        left_out |= _MARKS
        if action == "create":
            left_out |= _reference_fields(obj, now.uid)
    for each in field_changes(change.before, change.after):
        if each.path not in left_out:
            hidden = _is_secret(change) and not _is_public_in_a_secret(each)
            old, new = ("[secret]" if hidden else _shown(v, secrets) for v in (each.old, each.new))
            name = secrets.hide(spell(each.path))
            if each.old is None:
                yield f"    + {name}: {new}"
            elif each.new is None:
                yield f"    - {name}: {old}"
            else:
                yield f"    ~ {name}: {old} -> {new}"


def _reference_fields(obj: Json, owner_uid: str) -> set[tuple[str | int, ...]]:
    """The paths of the fields in an object's reference to one of its owners."""
    return {
        ("metadata", "ownerReferences", index, field)
        for index, reference in enumerate(_meta(obj, "ownerReferences") or ())
        if reference["uid"] == owner_uid
        for field in reference
    }


def _secrets_of(result: ObjectResult) -> SeenSecrets:
    """Adds the Secrets that were written, whose old values the pass itself may never have read."""
    secrets = result.secrets.copy()
    for change in filter(_is_secret, result.changes):
        secrets.bodies += [msgspec.json.encode(x) for x in (change.before, change.after) if x]
    return secrets


def _is_secret(change: WrittenObject) -> bool:
    return (change.path.group, change.path.resource) == ("", "secrets")


def _is_public_in_a_secret(change: FieldChange) -> bool:
    """Annotations are not, since kubectl and kopf keep a copy of the whole object in one."""
    if change.path[:2] == ("metadata", "annotations"):
        return str(change.path[-1]).startswith("caulk.dev/")
    return change.path[0] in ("metadata", "type", "immutable")


def _shown(value: Any, secrets: SeenSecrets) -> str:
    # It is cut only after Secrets are hidden, since half of one would not be recognised.
    text = (
        json.dumps(secrets.hide(value))
        if isinstance(value, str)
        else secrets.hide(json.dumps(value))
    )
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}… ({len(text)} long)"


def _owners(obj: Json) -> set[object]:
    """A mark counts apart from a reference, which an earlier operator may have written."""
    owners: set[object] = {each["uid"] for each in _meta(obj, "ownerReferences") or ()}
    if mark := _mark(obj):
        owners.add((mark.operator, mark.controller, mark.uid, mark.cluster))
    return owners


def _mark(obj: Json | None) -> Mark | None:
    if obj is None or MARK not in (_meta(obj, "annotations") or ()):
        return None
    without_nulls = msgspec.json.encode({"metadata": merged({}, obj["metadata"])})
    return mark_on(Kind(obj["apiVersion"], obj["kind"]), meta_of(without_nulls))


def _meta(obj: Json, name: str) -> Any:
    return obj["metadata"].get(name)


def _one_line(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text).rstrip()
