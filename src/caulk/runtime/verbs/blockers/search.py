"""Finding the least that must be removed from an object for the server to accept it.

Nothing is known here about any kind. The server's causes say where to look, and dry runs decide.
"""

from collections.abc import Sequence
from typing import NamedTuple

from caulk.kube.codec import Json
from caulk.kube.errors import Cause, Invalid
from caulk.runtime.verbs.blockers.dry_runs import DryRuns, share_a_cause
from caulk.runtime.verbs.blockers.paths import (
    Path,
    children,
    foreign,
    is_within,
    locate,
    value_at,
    without,
)


async def may_be_blocked(dry_runs: DryRuns, wanted: Json, refusal: Invalid) -> bool:
    """Returns false, after at most one request, for common refusals that no removal should mend."""
    for cause in refusal.causes:
        # Others' data is not given up to make room for ours.
        if cause.reason == "FieldValueTooLong" or cause.field.startswith("metadata"):
            return False
    return not share_a_cause(await dry_runs.create(wanted), refusal.causes)


async def find_blockers(
    dry_runs: DryRuns, merged: Json, wanted: Json, refusal: Invalid
) -> list[Path] | None:
    """Returns the paths to remove from `merged`, the refused object.

    Returns `None` if no removal is both sufficient and justified.
    """
    if _blames_an_emptied_field(merged, refusal) and not await dry_runs.update(merged):
        return []
    if not await dry_runs.create(merged):
        # The object is valid and only the change is refused, so a field is immutable or locked.
        return None
    if not (blockers := await _Search(dry_runs, merged, wanted).run()):
        return None
    # If the live object breaks the same rule already, the wanted change is not the cause.
    already = await dry_runs.update(dry_runs.live)
    return None if share_a_cause(already, refusal.causes) else blockers


def _blames_an_emptied_field(merged: Json, refusal: Invalid) -> bool:
    """Whether the server refused only the null that is left where a list or map was emptied.

    An apply leaves null when it drops the last entries of a list or map that another manager owns,
    and a custom kind refuses that. A merge patch leaves it empty instead, so nothing else need be
    removed.
    """
    return any(
        cause.reason == "FieldValueTypeInvalid"
        and value_at(merged, locate(merged, (), cause.field)) in ([], {})
        for cause in refusal.causes
    )


class _LocatedCause(NamedTuple):
    """A cause, with a path that stays the same when items before it are removed."""

    path: Path
    reason: str
    message: str


class _Search:
    def __init__(self, dry_runs: DryRuns, merged: Json, wanted: Json) -> None:
        self._dry_runs = dry_runs
        self._merged = merged
        self._foreign = dict.fromkeys(foreign(merged, wanted))
        self._answers: dict[frozenset[Path], frozenset[_LocatedCause]] = {}

    async def run(self) -> list[Path]:
        removed: list[Path] = []
        tried: set[Path] = set()
        while causes := await self._try(removed):
            near = [p for each in sorted(causes, key=str) for p in self._nearest(each.path, tried)]
            if not near:
                return []
            tried.update(near)
            removed = await self._extend(removed, list(dict.fromkeys(near)))
            removed = await self._not_missed([], removed)
        removed = await self._narrow([], await self._needed([], removed))
        removed = await self._prove(removed)
        return [] if await self._is_arbitrary(removed) else removed

    def _nearest(self, path: Path, tried: set[Path]) -> list[Path]:
        """Returns the untried candidates at `path`, or else at its closest parent that has any."""
        for length in reversed(range(len(path) + 1)):
            scope = path[:length]
            if self._is_foreign(scope):
                candidates = [scope]
            else:
                candidates = [each for each in self._foreign if is_within(each, scope)]
            if untried := [each for each in candidates if each not in tried]:
                return untried
        return []

    def _is_foreign(self, path: Path) -> bool:
        return any(path[: length + 1] in self._foreign for length in range(len(path)))

    async def _extend(self, removed: list[Path], group: list[Path]) -> list[Path]:
        """Adds to `removed` the paths in `group` that are neither required nor immutable."""
        if not (before := await self._try(removed)):
            return removed
        after = await self._try(removed + group)
        if after <= before:
            return removed + group
        if half := len(group) // 2:
            return await self._extend(await self._extend(removed, group[:half]), group[half:])
        # Validation goes in stages, so mending one fault may show the next.
        missed = any(is_within(each.path, group[0]) for each in after - before)
        return removed + group if before - after and not missed else removed

    async def _not_missed(self, removed: list[Path], group: list[Path]) -> list[Path]:
        """Returns `group` without the paths whose removal gives the server a new cause."""
        new = await self._try(removed + group) - await self._try(removed)
        return [path for path in group if not any(is_within(each.path, path) for each in new)]

    async def _needed(self, removed: list[Path], group: list[Path]) -> list[Path]:
        """Returns the paths in `group` that must be removed as well as `removed`.

        The caller knows that removing the whole group is enough.
        """
        if not await self._try(removed):
            return []
        if not (half := len(group) // 2):
            return group
        second = await self._needed(removed + group[:half], group[half:])
        return await self._needed(removed + second, group[:half]) + second

    async def _narrow(self, removed: list[Path], group: list[Path]) -> list[Path]:
        """Replaces each path in `group` by parts of it, if removing those is enough.

        For example, only a sidecar's volume mount may need to go, and not the whole sidecar.
        """
        narrowed: list[Path] = []
        for index, path in enumerate(group):
            others = removed + narrowed + group[index + 1 :]
            parts = children(self._merged, path)
            spare = (await self._extend(others, parts))[len(others) :]
            spare = await self._not_missed(others, spare)
            if not await self._try(others + spare):
                least = await self._narrow(others, await self._needed(others, spare))
                is_whole_list = least == parts and isinstance(value_at(self._merged, path), list)
                narrowed += [path] if is_whole_list else least
            else:
                narrowed.append(path)
        return narrowed

    async def _prove(self, removed: list[Path]) -> list[Path]:
        """Keeps only the paths that the server still refuses when all the others are removed."""
        for path in removed:
            if not await self._try(others := [each for each in removed if each != path]):
                return await self._prove(others)
        return removed

    async def _is_arbitrary(self, removed: list[Path]) -> bool:
        """Whether removing a path's neighbours would do as well as removing it, as in a full list.

        Then no single field is in the way, and a person must choose what to remove.
        """
        for path in removed:
            neighbours = filter(self._is_foreign, children(self._merged, path[:-1]))
            if not await self._try([each for each in (*removed, *neighbours) if each != path]):
                return True
        return False

    async def _try(self, removed: Sequence[Path]) -> frozenset[_LocatedCause]:
        given = set(removed)
        outermost = frozenset(
            path for path in given if not any(path[:n] in given for n in range(len(path)))
        )
        if outermost not in self._answers:
            causes = await self._dry_runs.update(without(self._merged, outermost))
            self._answers[outermost] = frozenset(self._locate(each, outermost) for each in causes)
        return self._answers[outermost]

    def _locate(self, cause: Cause, removed: frozenset[Path]) -> _LocatedCause:
        return _LocatedCause(
            locate(self._merged, removed, cause.field), cause.reason, cause.message
        )
