"""Writing the repair of one object: all at once, or else as much of it as the server accepts."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

import msgspec

from caulk.formats.merge_patch import difference, merged, same
from caulk.helm import drift
from caulk.helm.release.scope import ManifestObject, ReleaseScope
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError, Invalid
from caulk.kube.wire import Document
from caulk.runtime.library import DryRuns, TooManyDryRuns

Path: TypeAlias = tuple[str | int, ...]

_REFUSALS = (400, 403, 422)
"""The statuses with which validation and admission refuse what a write holds."""


class Repair:
    """`patch` gives the merge patch that a version of the object needs."""

    def __init__(
        self,
        scope: ReleaseScope,
        declared: ManifestObject,
        patch: Callable[[Document], Json | None],
    ) -> None:
        self._scope = scope
        self._declared = declared
        self._patch = patch

    async def write(self, live: Document) -> Document | None:
        """Returns the repaired object, or `None` if it has gone.

        If a field is refused, the others are repaired before that refusal is raised.
        """
        try:
            return await self._write(live, None)
        except ApiError as error:
            if error.status not in _REFUSALS or len(fields := self._drifted(live)) < 2:
                raise
        accepted = await self._accepted(live, fields)
        # A field that was refused may need only that another gives way, so each is tried alone.
        for group in (accepted, *([each] for each in fields if each not in accepted)):
            try:
                if (written := await self._write(live, group)) is None:
                    return None
                live = written
            except ApiError as error:
                if error.status not in _REFUSALS:
                    raise
        return await self._write(live, None)

    async def _write(self, live: Document, only: Collection[Path] | None) -> Document | None:
        kind, writer = self._declared.kind, self._scope.writer
        decide = self._patch if only is None else partial(self._part, only)
        try:
            return await writer.amend(kind, live, decide)
        except Invalid as error:
            # `live` may be older than the version that was refused. In that case the removal raises
            # `Conflict`.
            wanted = drift.wanted_of(kind, self._declared.body)
            return await writer.removal(kind).for_patch(live, decide(live) or {}, wanted, error)

    async def _accepted(self, live: Document, fields: list[Path]) -> list[Path]:
        """Finds by dry runs the fields that can be repaired together, so that one write does it."""
        scope, accepted = self._scope, list[Path]()
        dry_runs = DryRuns(
            scope.cache.api, self._declared.kind, live, scope.controller.field_manager
        )
        current, repaired = self._versions(live)

        async def extend(group: list[Path]) -> None:
            if not await dry_runs.update(_taking(current, repaired, {*accepted, *group}, ())):
                accepted.extend(group)
            elif half := len(group) // 2:
                await extend(group[:half])
                await extend(group[half:])

        with suppress(TooManyDryRuns):
            await extend(fields)
            # A field may be valid only beside one that was accepted after it.
            if accepted and (rest := [each for each in fields if each not in accepted]):
                await extend(rest)
        return accepted

    def _drifted(self, live: Document) -> list[Path]:
        return list(_differences(*self._versions(live), ()))

    def _part(self, only: Collection[Path], live: Document) -> Json:
        current, repaired = self._versions(live)
        return difference(current, _taking(current, repaired, only, ()))

    def _versions(self, live: Document) -> tuple[Json, Json]:
        current = msgspec.json.decode(live.body)
        return current, merged(current, self._patch(live) or {})


def _members(old: Any, new: Any) -> dict[Any, tuple[Any, Any]] | None:
    """Pairs the members of two maps, or of two lists of the same items. Otherwise `None`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: (old.get(name), new.get(name)) for name in old | new}
    if isinstance(old, list) and isinstance(new, list):
        names = [[isinstance(x, dict) and x.get("name") for x in each] for each in (old, new)]
        if names[0] == names[1] and all(names[0]):
            return dict(enumerate(zip(old, new, strict=True)))
    return None


def _differences(old: Any, new: Any, path: Path) -> Iterator[Path]:
    if same(old, new):
        return
    if (members := _members(old, new)) is None:
        yield path
    for step, pair in (members or {}).items():
        yield from _differences(*pair, (*path, step))


def _taking(old: Any, new: Any, paths: Collection[Path], path: Path) -> Any:
    """Returns `old`, with the values that `new` has at those paths."""
    if path in paths:
        return new
    if same(old, new) or (members := _members(old, new)) is None:
        return old
    taken = {step: _taking(*pair, paths, (*path, step)) for step, pair in members.items()}
    if isinstance(old, list):
        return list(taken.values())
    return {name: value for name, value in taken.items() if value is not None}
