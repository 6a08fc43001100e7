"""Answering a ConversionReview: every object, in order, at the version that was asked for."""

import asyncio
import re
from typing import Any

import msgspec

from caulk.kube import wire
from caulk.kube.codec import Json, decode, plain
from caulk.kube.errors import Misfit, Unreachable, UsageError
from caulk.kube.kinds import Kind
from caulk.kube.models import Resource
from caulk.runtime.guards.guards import Guards
from caulk.runtime.spec.conversions import Route, Routes
from caulk.runtime.spec.webhooks import Converter
from caulk.runtime.webhooks import reviews
from caulk.runtime.webhooks.calls import WebhookCall, log
from caulk.runtime.webhooks.reviews import Malformed

_CARRIED = ("conditions", "observedGeneration")
_MISSING = re.compile(r"missing required field `(?P<field>[^`]+)`(?: - at `(?P<parent>[^`]+)`)?$")


class _Failure(Exception):
    """One object cannot be converted, and the protocol has no way to return the others."""


class _Head(msgspec.Struct, rename="camel"):
    api_version: str
    kind: str


_head = msgspec.json.Decoder(_Head)
_object = msgspec.json.Decoder(dict[str, Any])


async def answer(routes: Routes, guards: Guards, body: bytes) -> bytes:
    review = reviews.conversion(body)
    converted = []
    try:
        for raw in review.request.objects:
            for step in _route(routes, raw, review.request.desired):
                raw = await _convert(step, guards, raw)
            converted.append(raw)
            await asyncio.sleep(0)  # A long list must not hold up probes or the Lease.
    except _Failure as failure:
        return reviews.reply(review, {"result": {"status": "Failure", "message": str(failure)}})
    return reviews.reply(review, {"result": {"status": "Success"}, "convertedObjects": converted})


def _route(routes: Routes, raw: msgspec.Raw, desired: str) -> Route:
    try:
        head = wire.parse(_head, raw)
        source, target = Kind(head.api_version, head.kind), Kind(desired, head.kind)
    except (Unreachable, UsageError):
        raise Malformed("each object needs a kind and a version, and a version to get") from None
    if (route := routes.get(source, {}).get(target)) is None:
        raise _Failure(f"nothing converts {source} to {desired}")
    return route


async def _convert(step: Converter, guards: Guards, raw: msgspec.Raw) -> msgspec.Raw:
    document = reviews.document(step.source, raw, "objects")
    stored = wire.parse(_object, raw)
    head = {"apiVersion": step.target.api_version, "kind": step.target.kind}
    call = WebhookCall(guards, step, step.source, document)
    with call.installed():
        try:
            obj = decode(step.models[0], document.body)
        except Misfit as error:
            if _is_scratch(stored, error):
                return msgspec.Raw(msgspec.json.encode(head | {"metadata": stored["metadata"]}))
            log.error("Cannot convert to %s: %s", step.target.version, error)
            raise _Failure(call.shown(str(error))) from None
        except Exception as error:  # The model's own code has raised an error.
            raise _Failure(call.failed(error)) from None
        try:
            result = await call(obj)
            if not isinstance(result, target := step.models[1]):
                raise UsageError(f"{call.name} must return a {target.__name__}")
            body = msgspec.json.encode(head | _written(result, obj, stored))
            # The result is checked here, because the server would store an invalid one that could
            # never be read again.
            decode(target, body)
        except Exception as error:
            raise _Failure(call.failed(error)) from None
    return msgspec.Raw(body)


def _is_scratch(obj: Json, misfit: Misfit) -> bool:
    """Whether an object lacks a field that, by its own ``managedFields``, somebody has applied.

    No stored object does. When an applier moves to another version, the server converts a scratch
    copy without that applier's fields, only to work out which of them to remove.
    """
    if not (missing := _MISSING.search(str(misfit))):
        return False
    path = [*(missing["parent"] or "").split(".")[1:], missing["field"]]
    entries = obj["metadata"].get("managedFields")
    for entry in entries if isinstance(entries, list) else ():
        match entry:
            case {"operation": "Apply", "apiVersion": version, "fieldsV1": owned}:
                for name in path:
                    owned = owned.get(f"f:{name}") if isinstance(owned, dict) else None
                if owned is not None and version == obj["apiVersion"]:
                    return True
    return False


def _written(result: Resource, source: Resource, stored: Json) -> Json:
    written: Json = _in_full(result)
    written["metadata"] = metadata = dict(stored["metadata"])
    said = plain(result.metadata)
    for field in ("labels", "annotations"):
        if field in said or result.metadata is source.metadata:
            metadata.pop(field, None)
            metadata |= {field: said[field]} if said.get(field) else {}

    status, was = written.pop("status", {}), stored.get("status")
    carried = {key: was[key] for key in _CARRIED if key in was} if isinstance(was, dict) else {}
    if was is not None or plain(result).get("status"):
        own = {key: value for key, value in status.items() if key not in _CARRIED}
        written["status"] = own | carried
    return written


def _in_full(value: Any, name: object = None) -> Any:
    """Encodes a value with its defaults.

    The server fills in none after a conversion, and would see a change when it next did.
    """
    if isinstance(value, msgspec.Struct):
        fields = zip(value.__struct_encode_fields__, msgspec.structs.astuple(value), strict=True)
        return {
            key: _in_full(v, key) for key, v in fields if v is not None and v is not msgspec.UNSET
        }
    if isinstance(value, dict):
        return {key: _in_full(item, key) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_in_full(item) for item in value]
    return plain(value, name)
