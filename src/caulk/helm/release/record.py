"""One revision as Helm stores it in a Secret: gzipped JSON, encoded in base64 twice."""

import base64
import gzip
import zlib
from typing import Any

import msgspec

from caulk.formats.text import MAX_SIZE
from caulk.helm.errors import ReleaseRefused
from caulk.kube.codec import Json
from caulk.kube.wire import Document


class UnreadableRevision(ReleaseRefused):
    """A Secret has the labels of a Helm revision, but does not hold one."""


class _ChartMetadata(msgspec.Struct):
    name: str = ""


class _StoredChart(msgspec.Struct):
    metadata: _ChartMetadata


class _Info(msgspec.Struct):
    notes: str = ""
    description: str = ""
    last_deployed: str | None = None
    deleted: str | None = None


class _HookRun(msgspec.Struct):
    phase: str = ""
    started_at: str | None = None


class ChartHook(msgspec.Struct):
    name: str = ""
    """As the chart has it. This stays empty when we put a generated name into the manifest."""
    manifest: str = ""
    events: list[str] | None = None
    last_run: _HookRun | None = None

    @property
    def delete_events(self) -> list[str]:
        return [each for each in self.events or () if each in ("pre-delete", "post-delete")]

    @property
    def is_generated(self) -> bool:
        return not self.name and "generateName" in self.manifest


class StoredRevision(msgspec.Struct):
    chart: _StoredChart
    info: _Info
    manifest: str = ""
    config: dict[str, Any] | None = None
    hooks: list[ChartHook] | None = None

    @property
    def delete_hooks(self) -> list[ChartHook]:
        return [each for each in self.hooks or () if each.delete_events]


def decode(secret: Document) -> StoredRevision:
    try:
        return msgspec.json.decode(_unpack(secret), type=StoredRevision)
    except (KeyError, ValueError, zlib.error, msgspec.DecodeError, RecursionError):
        raise UnreadableRevision(
            f"Secret {secret.meta.key} is not a Helm release: delete it"
        ) from None


def with_manifest(secret: Document, manifest: str) -> Json:
    """The patch that changes a revision's manifest, and nothing else in it."""
    return _packed({**_members(secret), "manifest": manifest})


def with_hooks(secret: Document, manifests: dict[str, str]) -> Json:
    """The patch that gives some of a revision's hooks new manifests, by their old ones."""
    members = _members(secret)
    for hook in (hooks := msgspec.json.decode(members["hooks"])):
        hook["manifest"] = manifests.get(hook["manifest"], hook["manifest"])
    return _packed({**members, "hooks": hooks})


def with_hook_runs(secret: Document, runs: dict[int, dict[str, str]]) -> Json:
    """The patch that moves events of some hooks, by index, each to a new hook that has not run.

    The new hook has the manifest that is given for its event, and is otherwise a copy.
    """
    members, hooks = _members(secret), []
    for index, hook in enumerate(msgspec.json.decode(members["hooks"])):
        moved = runs.get(index, {})
        if events := [each for each in hook.get("events") or () if each not in moved]:
            hooks.append({**hook, "events": events})
        hook.pop("last_run", None)
        hooks += [{**hook, "events": [event], "manifest": text} for event, text in moved.items()]
    return _packed({**members, "hooks": hooks})


def _members(secret: Document) -> dict[str, msgspec.Raw]:
    return msgspec.json.decode(_unpack(secret), type=dict[str, msgspec.Raw])


def _packed(members: dict[str, Any]) -> Json:
    packed = gzip.compress(msgspec.json.encode(members))
    return {"data": {"release": base64.b64encode(base64.b64encode(packed)).decode()}}


def _unpack(secret: Document) -> bytes:
    packed = base64.b64decode(base64.b64decode(msgspec.json.decode(secret.body)["data"]["release"]))
    if not packed.startswith(b"\x1f\x8b"):
        return packed
    return zlib.decompressobj(wbits=31).decompress(packed, MAX_SIZE)
