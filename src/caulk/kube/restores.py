"""Finding out whether the server still has the history that a watch has followed.

When etcd is restored from a backup, its revision counter goes back and counts up again. Once it
has passed a watcher's version, the server accepts a watch from that version, although the number
now stands for another state. Nothing in the API identifies a history, so the only test is to
compare what the watcher has delivered with what the server holds. Their metadata is enough.
"""

from collections.abc import Mapping
from contextlib import aclosing
from dataclasses import replace
from typing import Protocol

from caulk.kube.api import Api, Selection
from caulk.kube.selectors import FieldSelector
from caulk.kube.wire import Key, same_content


class ObjectVersion(Protocol):
    """One version of an object."""

    @property
    def version(self) -> str: ...
    @property
    def body(self) -> bytes: ...


async def first_difference(
    api: Api, selection: Selection, known: Mapping[Key, ObjectVersion], since: str
) -> Key | None:
    """Finds an object that differs between the server and `known`, and that a watch from the
    version `since` may never report.
    """
    missing, newest = set(known), None
    metadata = replace(selection, metadata_only=True, projection=None)
    async with aclosing(api.pages(metadata)) as pages:
        async for page in pages:
            for item in page.items:
                key, version = item.meta.key, item.version
                missing.discard(key)
                if key in known and known[key].version == version:
                    if newest is None or _is_later(version, known[newest].version):
                        newest = key
                elif not _is_later(version, since):
                    return key
    if missing:
        return min(missing)
    # Both histories may have written the same objects at the same revisions, with other contents.
    # If the lost history wrote any of them, it wrote the newest.
    if newest and await _has_other_content(api, selection, newest, known[newest]):
        return newest
    return None


async def _has_other_content(
    api: Api, selection: Selection, key: Key, known: ObjectVersion
) -> bool:
    """Compares an object's content. It lists by name, as the watcher may not be allowed to get."""
    fields = FieldSelector.of({"metadata.name": key.name})
    page = await api.page(replace(selection, namespace=key.namespace, fields=fields), {})
    return any(
        item.version == known.version and not same_content(item.body, known.body)
        for item in page.items
    )


def _is_later(version: str, other: str) -> bool:
    """Compares versions from etcd, which are decimal numbers.

    Other versions have no order, so none counts as later and the watcher lists again.
    """
    numbers = version.isdecimal() and other.isdecimal()
    return numbers and (len(version), version) > (len(other), other)
