"""A digest of a child's ``managedFields``, which the cache keeps in their place.

It takes a few bytes for each field manager, and answers two questions: whether a manager has
written the object, and whether the fields that it has applied are exactly some given ones.
"""

from array import array

import msgspec

from caulk.cache.compact import Entry
from caulk.kube.codec import Json


class _Manager(msgspec.Struct, rename="camel", gc=False):
    manager: str = ""
    operation: str = ""
    subresource: str = ""
    api_version: str = ""
    fields_v1: msgspec.Raw = msgspec.Raw(b"{}")


_managers = msgspec.json.Decoder(list[_Manager]).decode
_decode = msgspec.json.Decoder().decode
_encode = msgspec.json.Encoder(order="sorted").encode


class ChildEntry(Entry):
    """An entry with the digest. What was written through a subresource is left out of that."""

    managers: bytes = b""

    def was_written_by(self, manager: str, operation: str) -> bool:
        return hash((manager, operation)) in array("q", self.managers)

    def has_applied(self, manager: str, api_version: str, fields: Json) -> bool:
        """Whether the manager's applies own exactly `fields`, which are spelt as ``fieldsV1``."""
        return hash((manager, api_version, _encode(fields))) in array("q", self.managers)


def digest_managers(managed_fields: bytes) -> bytes:
    """The result is empty, and so vouches for nothing, if they cannot be read."""
    hashes = array("q")
    try:
        for each in _managers(managed_fields):
            if not each.subresource:
                hashes.append(hash((each.manager, each.operation)))
                if each.operation == "Apply":
                    fields = _encode(_decode(each.fields_v1))
                    hashes.append(hash((each.manager, each.api_version, fields)))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return b""
    return hashes.tobytes()
