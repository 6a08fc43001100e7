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


class _HookRun(msgspec.Struct):
    phase: str = ""


class ChartHook(msgspec.Struct):
    manifest: str = ""
    last_run: _HookRun | None = None


class StoredRevision(msgspec.Struct):
    chart: _StoredChart
    info: _Info
    manifest: str = ""
    config: dict[str, Any] | None = None
    hooks: list[ChartHook] | None = None


def decode(secret: Document) -> StoredRevision:
    try:
        return msgspec.json.decode(_unpack(secret), type=StoredRevision)
    except (KeyError, ValueError, zlib.error, msgspec.DecodeError, RecursionError):
        raise UnreadableRevision(
            f"Secret {secret.meta.key} is not a Helm release: delete it"
        ) from None


def with_manifest(secret: Document, manifest: str) -> Json:
    """The patch that changes a revision's manifest, and nothing else in it."""
    members = msgspec.json.decode(_unpack(secret), type=dict[str, msgspec.Raw])
    packed = gzip.compress(msgspec.json.encode({**members, "manifest": manifest}))
    return {"data": {"release": base64.b64encode(base64.b64encode(packed)).decode()}}


def _unpack(secret: Document) -> bytes:
    packed = base64.b64decode(base64.b64decode(msgspec.json.decode(secret.body)["data"]["release"]))
    if not packed.startswith(b"\x1f\x8b"):
        return packed
    return zlib.decompressobj(wbits=31).decompress(packed, MAX_SIZE)
