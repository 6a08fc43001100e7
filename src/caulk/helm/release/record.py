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
    manifest: str = ""
    events: list[str] | None = None
    last_run: _HookRun | None = None


class StoredRevision(msgspec.Struct):
    chart: _StoredChart
    info: _Info
    manifest: str = ""
    config: dict[str, Any] | None = None
    hooks: list[ChartHook] | None = None

    @property
    def delete_hooks(self) -> list[ChartHook]:
        events = {"pre-delete", "post-delete"}
        return [each for each in self.hooks or () if events.intersection(each.events or ())]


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
