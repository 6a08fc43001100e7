"""A list of objects that is kept in an annotation of a release's owner.

Anybody who can edit the owner can write it, so being listed never suffices for a delete.
"""

import msgspec

from caulk.helm.release.scope import ReleaseScope
from caulk.helm.release.state import Target
from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Key

_decode = msgspec.json.Decoder(list[tuple[str, str, str, str]]).decode


def read_targets(scope: ReleaseScope, annotation: str) -> set[Target]:
    try:
        rows = _decode(scope.owner.latest().meta.annotations.get(annotation, "[]"))
        return {(Kind(api, kind), Key(namespace, name)) for api, kind, namespace, name in rows}
    except (msgspec.DecodeError, UsageError):
        return set()


async def write_targets(scope: ReleaseScope, annotation: str, targets: set[Target]) -> None:
    rows = sorted((kind.api_version, kind.kind, *key) for kind, key in targets)
    text = msgspec.json.encode(rows).decode() if rows else None

    def note(owner: Document) -> Json | None:
        recorded = owner.meta.annotations.get(annotation)
        return None if recorded == text else {"metadata": {"annotations": {annotation: text}}}

    await scope.owner.amend(note)
