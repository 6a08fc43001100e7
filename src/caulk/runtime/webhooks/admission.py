"""Answering an AdmissionReview with a validating or a defaulting function."""

import base64
from contextlib import suppress
from typing import Any

import msgspec

from caulk.formats import json_patch
from caulk.kube import wire
from caulk.kube.codec import Json, decode, plain
from caulk.kube.errors import Misfit, UsageError
from caulk.kube.kinds import SECRET
from caulk.kube.wire import Document
from caulk.runtime.guards.guards import Guards
from caulk.runtime.spec.faces import unwrap
from caulk.runtime.spec.webhooks import Admission, AdmissionWebhookSpec, Deny
from caulk.runtime.webhooks import reviews
from caulk.runtime.webhooks.calls import WebhookCall
from caulk.runtime.webhooks.edits import DecodedValue
from caulk.runtime.webhooks.reviews import AdmissionRequest, Malformed

_BOOKKEEPING = ("finalizers", "ownerReferences", "generation", "resourceVersion")
_OWN_NOTES = ".caulk.dev/"
"""This text is in the key of each annotation that caulk saves beside its finalizers."""

_members = msgspec.json.Decoder(dict[str, msgspec.Raw])
_object = msgspec.json.Decoder(dict[str, Any])


async def answer(hook: AdmissionWebhookSpec, guards: Guards, body: bytes) -> bytes:
    review = reviews.admission(body)
    versions = _versions(hook, review.request)
    if _exempt(hook, review.request, versions):
        return reviews.reply(review, {"allowed": True})
    call = WebhookCall(guards, hook, hook.kind, *versions)
    with call.installed():
        try:
            response = await _decide(hook, call, review.request, *versions)
        except Exception as error:  # The model's own code has raised an error.
            response = _refusal(500, "InternalError", call.failed(error))
    return reviews.reply(review, response)


def _versions(hook: AdmissionWebhookSpec, asked: AdmissionRequest) -> list[Document]:
    """Returns the object under review and then, in an update, the one that it replaces."""
    kind, named = hook.kind, asked.kind
    if (named.group, named.version, named.kind) != (kind.group, kind.version, kind.kind):
        raise Malformed(f"this path is for {kind} alone")
    found = []
    if asked.operation != "DELETE":
        found.append(reviews.document(kind, asked.object, "object"))
    if asked.operation != "CREATE":
        found.append(reviews.document(kind, asked.old_object, "oldObject"))
    return found


def _exempt(hook: AdmissionWebhookSpec, asked: AdmissionRequest, versions: list[Document]) -> bool:
    """Whether to admit a request without calling the function.

    That is so for requests that it did not ask to see, and for the steps of a deletion, which must
    never be blocked.
    """
    if asked.operation not in hook.operations:
        return True
    if not any(hook.labels.matches(each.meta.labels) for each in versions):
        return True
    if asked.operation == "UPDATE":
        new, old = versions
        return (old.meta.deleting and new.meta.vanished) or _without_bookkeeping(
            new
        ) == _without_bookkeeping(old)
    return asked.operation == "DELETE" and versions[0].meta.deleting


def _without_bookkeeping(document: Document) -> object:
    """Returns an object without the metadata that finalizers and garbage collection write.

    Its parts can be compared as bytes, because Go always encodes a value in the same way.
    """
    members = wire.parse(_members, document.body)
    metadata = wire.parse(_members, members.pop("metadata"))
    for field in (*_BOOKKEEPING, "annotations"):
        metadata.pop(field, None)
    notes = {k: v for k, v in document.meta.annotations.items() if _OWN_NOTES not in k}
    return members, metadata, notes


async def _decide(
    hook: AdmissionWebhookSpec,
    call: WebhookCall,
    asked: AdmissionRequest,
    new: Document,
    old: Document | None = None,
) -> Json:
    request = _request(hook, asked, old)
    try:
        obj = decode(hook.model, new.body)
    except Misfit as error:
        if asked.operation == "DELETE":
            return {"allowed": True}
        return _refusal(422, "Invalid", call.shown(str(error)))
    try:
        response = await _call_function(hook, call, obj, request, new)
    except Exception as error:
        if denial := _denial(error):
            response = _refusal(403, "Forbidden", call.shown(str(denial)) or "no reason given")
        else:
            response = _refusal(500, "InternalError", call.failed(error))
    if warnings := unwrap(request):  # The server drops a warning that holds a line break.
        response["warnings"] = [" ".join(call.shown(each).split()) for each in warnings]
    return response


def _request(
    hook: AdmissionWebhookSpec, asked: AdmissionRequest, old: Document | None
) -> Admission[Any]:
    stored = None
    # The stored object may not fit its model, which this update may be about to repair.
    with suppress(Misfit):
        stored = decode(hook.model, old.body) if old else None
    return Admission(
        operation=asked.operation,
        old=stored,
        user=asked.user_info.username,
        groups=asked.user_info.groups,
        dry_run=bool(asked.dry_run),
    )


async def _call_function(
    hook: AdmissionWebhookSpec, call: WebhookCall, obj: Any, request: Admission[Any], new: Document
) -> Json:
    if hook.role == "validate":
        if await call(obj, request) is not None:
            raise UsageError(f"{call.name} must return nothing, and refuse by raising caulk.Deny")
        return {"allowed": True}

    stored = wire.parse(_object, new.body)
    origin = DecodedValue(obj, stored)
    try:
        returned = await call(obj, request)
    finally:
        # The function may have put new values into the Secret, and those must be hidden too.
        if hook.kind == SECRET:
            call.handle.secrets.bodies.append(msgspec.json.encode(plain(obj)))
    if returned is not None and returned is not obj:
        raise UsageError(f"{call.name} must change its object in place, and return nothing")
    if not (patch := json_patch.difference(stored, origin.rewrite(obj))):
        return {"allowed": True}
    encoded = base64.b64encode(msgspec.json.encode(patch)).decode()
    return {"allowed": True, "patchType": "JSONPatch", "patch": encoded}


def _denial(error: BaseException) -> Deny | None:
    if isinstance(error, BaseExceptionGroup):  # A task group raises its errors as a group.
        denials = [_denial(each) for each in error.exceptions]
        return denials[0] if all(denials) else None
    return error if isinstance(error, Deny) else None


def _refusal(code: int, reason: str, message: str) -> Json:
    status = {"status": "Failure", "code": code, "reason": reason, "message": message}
    return {"allowed": False, "status": status}
