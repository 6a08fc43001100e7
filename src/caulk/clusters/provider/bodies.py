"""Reads the bodies of writes, in JSON or protobuf.

controller-runtime sends built-in kinds as protobuf, and does not try JSON if that is refused. The
fields' numbers are those in Kubernetes' generated.proto files.
"""

from collections.abc import Callable
from typing import TypeVar

import msgspec

from caulk.clusters.provider.status import RequestRefusal
from caulk.formats.errors import FormatError
from caulk.formats.protobuf import ProtobufMessage

T = TypeVar("T")

PROTOBUF = "application/vnd.kubernetes.protobuf"
_MAGIC = b"k8s\0"


class _Metadata(msgspec.Struct, rename="camel", omit_defaults=True):
    name: str = ""
    uid: str = ""
    resource_version: str = ""
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}


class SecretBody(msgspec.Struct, rename="camel"):
    metadata: _Metadata
    type: str = ""
    data: dict[str, bytes] = {}
    string_data: dict[str, str] = {}


class _Preconditions(msgspec.Struct, rename="camel"):
    uid: str | None = None
    resource_version: str | None = None


class DeleteOptions(msgspec.Struct, rename="camel"):
    preconditions: _Preconditions | None = None
    dry_run: list[str] = []


def read_secret(body: bytes, content_type: str) -> SecretBody:
    return _read(body, content_type, SecretBody, _secret)


def read_delete_options(body: bytes, content_type: str) -> DeleteOptions:
    return _read(body, content_type, DeleteOptions, _delete_options) if body else DeleteOptions()


def _read(
    body: bytes, content_type: str, model: type[T], from_protobuf: Callable[[ProtobufMessage], T]
) -> T:
    try:
        if content_type != PROTOBUF:
            return msgspec.json.decode(body, type=model)
        if not body.startswith(_MAGIC):
            raise FormatError("it is not Kubernetes' protobuf")
        return from_protobuf(_message(ProtobufMessage(memoryview(body)[len(_MAGIC) :]), 2))
    except (msgspec.DecodeError, FormatError, UnicodeDecodeError, RecursionError) as error:
        raise RequestRefusal(400, f"the body cannot be read: {error}") from None


def _secret(secret: ProtobufMessage) -> SecretBody:
    own = _message(secret, 1)
    labels, annotations, string_data = (
        {_text(each, 1): _text(each, 2) for each in message.messages(field)}
        for message, field in ((own, 11), (own, 12), (secret, 4))
    )
    return SecretBody(
        _Metadata(_text(own, 1), _text(own, 5), _text(own, 6), labels, annotations),
        _text(secret, 3),
        {_text(each, 1): bytes(_part(each, 2)) for each in secret.messages(2)},
        string_data,
    )


def _delete_options(options: ProtobufMessage) -> DeleteOptions:
    wanted = _message(options, 2)
    dry_run = [str(each, "utf-8") for each in options.parts(5)]
    return DeleteOptions(_Preconditions(_text(wanted, 1), _text(wanted, 2)), dry_run)


def _part(message: ProtobufMessage, field: int) -> memoryview:
    return (message.parts(field) or [memoryview(b"")])[-1]


def _message(message: ProtobufMessage, field: int) -> ProtobufMessage:
    return ProtobufMessage(_part(message, field))


def _text(message: ProtobufMessage, field: int) -> str:
    return str(_part(message, field), "utf-8")
