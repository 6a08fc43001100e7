"""One revision as Helm stores it in a Secret: gzipped JSON, in base64 twice over."""

import base64
import gzip
import zlib
from typing import Any

import msgspec

from caulk.formats.text import MAX_SIZE
from caulk.helm.errors import Refused
from caulk.kube.codec import Json
from caulk.kube.wire import Document


class Unreadable(Refused):
    """A Secret is labelled as a revision, but is none."""


class _Named(msgspec.Struct):
    name: str = ""


class _Chart(msgspec.Struct):
    metadata: _Named


class _Info(msgspec.Struct):
    notes: str = ""


class _Run(msgspec.Struct):
    phase: str = ""


class AdmissionWebhook(msgspec.Struct):
    manifest: str = ""
    last_run: _Run | None = None


class Record(msgspec.Struct):
    chart: _Chart
    info: _Info
    manifest: str = ""
    config: dict[str, Any] | None = None
    hooks: list[AdmissionWebhook] | None = None


def decode(secret: Document) -> Record:
    try:
        return msgspec.json.decode(_unpack(secret), type=Record)
    except (KeyError, ValueError, zlib.error, msgspec.DecodeError, RecursionError):
        raise Unreadable(f"Secret {secret.meta.key} is not a Helm release: delete it") from None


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
