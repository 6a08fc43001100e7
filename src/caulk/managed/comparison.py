"""Whether an outside resource differs from what is wanted, though it hides and omits things."""

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import msgspec

from caulk.formats.merge_patch import same
from caulk.kube.codec import Json
from caulk.managed.external import External

Claims = dict[str, list[str]]
"""The fields that a spec sets, each with its entries if it is shared.

Earlier claims tell a field that was removed from the spec from one that somebody else has set.
"""


def claims(external: External[Any, Any], desired: Json) -> Claims:
    return {
        key: sorted(value) if key in external.shared else []
        for key, value in sorted(desired.items())
        if value is not None
    }


def late_values(external: External[Any, Any], desired: Json, seen: Json, claimed: Claims) -> Json:
    return {
        key: seen[key]
        for key in external.late
        if external.parameters.get(key) is None
        and seen.get(key) not in (None, "", [], {})
        and (key in desired or key not in claimed)
    }


def completed(external: External[Any, Any], desired: Json, seen: Json, claimed: Claims) -> Json:
    """What is desired, together with what others have set and may keep."""
    wanted = dict(desired)
    modelled = getattr(external.resource.spec.for_provider, "__struct_encode_fields__", ())
    strict = {*modelled} - {*external.late, *external.hidden}
    for key, value in seen.items():
        if key in external.shared and value:
            wanted[key] = _joined(desired.get(key), value, claimed.get(key, ()))
        elif desired.get(key) is None and key not in claimed and key not in strict:
            wanted[key] = value
    return wanted


def differences(wanted: Json, seen: Json, hidden: Collection[str] = ()) -> dict[str, bool]:
    """The paths that differ, each with whether it is missing from what was seen.

    Empty equals absent, and what is `hidden` counts only where it shows.
    """
    return dict(_differences(wanted, seen, hidden, "", False))


def _differences(
    wanted: Any, seen: Any, hidden: Collection[str], path: str, is_hidden: bool
) -> Iterator[tuple[str, bool]]:
    is_hidden = is_hidden or path in hidden
    if same(wanted, seen) or (is_hidden and not seen):
        return
    if isinstance(wanted or {}, dict) and isinstance(seen or {}, dict):
        wanted, seen = wanted or {}, seen or {}
        for key in {**wanted, **seen}:
            inner = f"{path}.{key}" if path else key
            yield from _differences(wanted.get(key), seen.get(key), hidden, inner, is_hidden)
    elif isinstance(wanted, list) and isinstance(seen, list) and len(wanted) == len(seen):
        for index, pair in enumerate(zip(wanted, seen, strict=True)):
            yield from _differences(*pair, hidden, f"{path}[{index}]", is_hidden)
    else:
        yield path, not seen


def fingerprint(parameters: Json, hidden: Sequence[str], secrets: Mapping[str, str]) -> str:
    """A hash of the spec's hidden fields and of the versions of the Secrets that were read."""
    said = {path: value for path in hidden if (value := _at(parameters, path))}
    if not (said or secrets):
        return ""
    return hashlib.sha256(msgspec.json.encode([said, secrets], order="sorted")).hexdigest()[:32]


def _joined(ours: Any, seen: Json | list[str], claimed: Collection[str]) -> Any:
    if isinstance(seen, dict):
        return {key: value for key, value in seen.items() if key not in claimed} | (ours or {})
    kept = [each for each in seen if each not in claimed or each in (ours or ())]
    return list(dict.fromkeys([*kept, *(ours or ())]))


def _at(value: Any, path: str) -> Any:
    for step in path.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    return value
