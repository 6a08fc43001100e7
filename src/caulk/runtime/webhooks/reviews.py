"""Reading what the API server sends to a webhook, without trusting that it is the sender."""

import re
from typing import Generic, Literal, TypeVar

import msgspec

from caulk.kube import wire
from caulk.kube.codec import Json
from caulk.kube.errors import Unreachable
from caulk.kube.kinds import Kind

T = TypeVar("T")

MOST_PUNCTUATION = 500_000
"""The most brackets and quotes in a review that is nested too deeply for the fast decoder."""

_NULL = msgspec.Raw(b"null")
_WELL_QUOTED = re.compile(rb'(?:[^"]++|"(?:[^"\\]++|\\.)*+")*+')


class Malformed(Exception):
    """This is not a review that the webhook can answer. The message quotes no object."""


class KindName(msgspec.Struct):
    version: str
    kind: str
    group: str = ""


class UserInfo(msgspec.Struct):
    username: str = ""
    groups: tuple[str, ...] = ()


class AdmissionRequest(msgspec.Struct, rename="camel"):
    uid: str
    kind: KindName
    operation: Literal["CREATE", "UPDATE", "DELETE"]
    user_info: UserInfo = msgspec.field(default_factory=UserInfo)
    object: msgspec.Raw = _NULL
    old_object: msgspec.Raw = _NULL
    dry_run: bool | None = None


class ConversionRequest(msgspec.Struct):
    uid: str
    desired: str = msgspec.field(name="desiredAPIVersion")
    objects: list[msgspec.Raw]


class Review(msgspec.Struct, Generic[T], rename="camel"):
    api_version: str
    kind: str
    request: T


_admission = msgspec.json.Decoder(Review[AdmissionRequest])
_conversion = msgspec.json.Decoder(Review[ConversionRequest])


def admission(body: bytes) -> Review[AdmissionRequest]:
    return _read(_admission, body, "admission.k8s.io", "AdmissionReview")


def conversion(body: bytes) -> Review[ConversionRequest]:
    return _read(_conversion, body, "apiextensions.k8s.io", "ConversionReview")


def document(kind: Kind, raw: msgspec.Raw, field: str) -> wire.Document:
    try:
        return wire.document(kind, raw)
    except Unreachable:
        raise Malformed(f"request.{field} is not a Kubernetes object") from None


def reply(review: Review[AdmissionRequest] | Review[ConversionRequest], response: Json) -> bytes:
    head = {"apiVersion": review.api_version, "kind": review.kind}
    return msgspec.json.encode({**head, "response": {"uid": review.request.uid, **response}})


def _read(
    decoder: "msgspec.json.Decoder[Review[T]]", body: bytes, group: str, kind: str
) -> Review[T]:
    try:
        try:
            review = decoder.decode(body)
        except RecursionError:
            review = _read_deep(decoder, body)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Malformed(f"this is no {kind}: {str(error)[:200]}") from None
    if review.kind != kind or review.api_version not in (f"{group}/v1", f"{group}/v1beta1"):
        raise Malformed(f"this path takes the kind {kind} of {group}/v1")
    return review


def _read_deep(decoder: "msgspec.json.Decoder[T]", body: bytes) -> T:
    """Decodes a deeply nested review, since the server may hold such an object and it must stay
    deletable. That is slow, so the review's size is limited.
    """
    punctuation = len(body) - len(body.translate(None, b'[]{}"'))
    try:
        if punctuation <= MOST_PUNCTUATION and _WELL_QUOTED.fullmatch(body):
            return wire.parse(decoder, body)
    except (Unreachable, RecursionError):
        pass
    raise Malformed("the review is nested too deeply")
