"""Deciding from which UID each `ctx.name` is made.

A name that one of the owner's children bears never changes. Any other is decided by the first child
that a pass makes with it: one that adopts takes a predecessor's name, and one that does not keeps
clear of it. `ctx.name` cannot know which it will be, so a pass that was given the wrong name starts
again, since other children may refer to it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence

from caulk.kube.errors import Forbidden
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Key
from caulk.runtime.state.names import EVERY_NAME, Words, looks_hashed, suffix_of
from caulk.runtime.state.ownership import RESTORED, Mark, creation_time, written_mark
from caulk.runtime.verbs.adoption import Adopt
from caulk.runtime.verbs.relatives import Relative, Relatives
from caulk.runtime.verbs.scope import ClusterScope


class Inheritance:
    def __init__(self, scope: ClusterScope) -> None:
        self._scope = scope
        self._owner = scope.owner
        self._relatives: Relatives | None = None
        self._originals: dict[str, bool] = {}
        """By UID, whether the owner of a child from another namespace may still exist there."""

    async def settle(self, kind: Kind, key: Key, *, asked: Adopt) -> Sequence[Words]:
        """Comes before making a child, and raises `Superseded` if it must have another name.

        Returns the parts of the names that this child has decided.
        """
        owner = self._owner
        if not owner.has_named or not (given := owner.names.within(key.name)):
            return ()
        names, undecided = owner.names, []
        adopt = await self._accepts_predecessors(kind, key, asked) if callable(asked) else asked
        async with names.deciding:
            owner.check_names()
            if not names.settled.issuperset(given):
                ours, earlier = await self._find(kind, key, adopt)
                undecided = [
                    words
                    for suffix, words in given.items()
                    if suffix not in names.settled and not any(suffix in e.key.name for e in ours)
                ]
                if undecided and (earlier or names.inherited.origins):
                    await self._decide(kind, key, undecided, ours, earlier, adopt)
                names.settled.update(given)
        _, earlier = await self._find(kind, key, adopt)
        for each in earlier:
            if each.key != key and self._precedes(each, kind, key):
                refusal = "adopt= refuses it" if asked else "it is made without adopt=True"
                why = await self._obstacle(each) if adopt else refusal
                owner.reporter.warn(
                    "NotTakenBack",
                    f"{kind.kind} {each.key} was made for an earlier {owner.id.kind.kind} "
                    f"{each.mark.owner} and is left alone, while {key.name} is made anew, "
                    f"because {why or 'another child already has the new name'}",
                )
        return undecided

    def give_up(self, decided: Sequence[Words]) -> None:
        """Gives up an inherited name that is taken, for a child that may not adopt its holder.

        Raises if the name was inherited, and otherwise does nothing.
        """
        if decided:
            inherited = self._owner.names.inherited
            if changes := inherited.changes((words, inherited.uid) for words in decided):
                self._owner.rename(changes)

    def may_prune(self, kind: Kind, child: Document) -> bool:
        """Whether a child may be pruned.

        One that the pass may have wanted under another name is kept, and reported.
        """
        owner, mark = self._owner, written_mark(kind, child.meta)
        if mark is None or not owner.has_named:
            return True
        names, name = owner.names, child.meta.name
        unknown = names.inherited.missing([mark.origins])
        if not unknown and not names.renames(name, mark.names):
            return True
        owner.reporter.warn(
            "NotPruned",
            f"{kind.kind} {child.meta.key} was not pruned, because its name was made from another "
            f"UID of {owner} than this pass has used: if it is not wanted, delete it",
        )
        if unknown:
            owner.rename(unknown)
        return False

    async def _accepts_predecessors(
        self, kind: Kind, key: Key, accepts: Callable[[bytes], bool]
    ) -> bool:
        """A child whose function refuses its predecessor is named as one that does not adopt."""
        _, earlier = await self._find(kind, key, adopt=True)
        for each in earlier:
            if self._precedes(each, kind, key):
                whole = await self._scope.sources.cache.fetch(kind, each.key)
                if whole and not accepts(whole.body):
                    return False
        return True

    async def _find(
        self, kind: Kind, key: Key, adopt: bool
    ) -> tuple[list[Relative], list[Relative]]:
        """Returns the owner's children and its predecessors. Raises if a mark has other names."""
        owner, inherited = self._owner, self._owner.names.inherited
        self._relatives = self._relatives or Relatives(self._scope)
        live = adopt or bool(inherited.origins)
        found = await self._relatives.find(kind, key.namespace, live=live)
        ours = [each for each in found if each.mark.uid == owner.id.uid]
        if unknown := inherited.missing(each.mark.origins for each in ours):
            owner.rename(unknown)
        # The last reconcile cannot adopt, but must not make a second child beside an earlier one.
        inherits = owner.in_last_reconcile or not owner.meta.deleting
        return ours, [e for e in found if e.mark.uid != owner.id.uid and inherits]

    async def _decide(
        self,
        kind: Kind,
        key: Key,
        undecided: Sequence[Words],
        ours: Sequence[Relative],
        earlier: Sequence[Relative],
        adopt: bool,
    ) -> None:
        owner, names = self._owner, self._owner.names
        inherited = names.inherited
        available = [each for each in earlier if adopt and not await self._obstacle(each)]

        def rank(each: Relative) -> tuple[bool, bool, str]:
            return (
                self._precedes(each, kind, key),
                each.key.name == key.name,
                creation_time(each.document),
            )

        choices: list[tuple[Words, str]] = []
        chosen: Relative | None = None
        for words in undecided:
            if own := next(_bearing(ours, words), None):
                choices.append((words, own.mark.names.uid_for(words)))
            elif best := max(_bearing(available, words), key=rank, default=None):
                choices.append((words, best.mark.names.uid_for(words)))
                chosen = best
            elif not adopt and any(_bearing(earlier, words)):
                choices.append((words, inherited.uid))

        # Names that no child bears, such as a selector's, come too, unless they may be in use.
        every: Mapping[str, str] = {}
        if not (inherited.origins or names.settled or any(looks_hashed(e.key.name) for e in ours)):
            hashed = (each for each in available if looks_hashed(each.key.name))
            source = chosen or max(hashed, key=rank, default=None)
            if source and not (source.moved and await self._has_original(source.mark)):
                every, chosen = {EVERY_NAME: source.mark.names.default}, source
        changes = {**every, **inherited.joined(every).changes(choices)}
        if not changes:
            return
        # The cache may be behind, and lack the very child that is to be made.
        existing = await self._scope.sources.cache.fetch(kind, key)
        if existing and self._scope.owner_id.tie_to(kind, existing.meta):
            return
        if chosen:
            owner.reporter.info(
                "NamesInherited",
                f"{owner} uses the names that were made for it when its UID was {chosen.mark.uid}, "
                f"as {chosen.kind.kind} {chosen.key} does",
            )
        owner.rename(changes)

    def _precedes(self, earlier: Relative, kind: Kind, key: Key) -> bool:
        """Whether `earlier` is the child that is to be made, under the name that it had then."""
        name = self._owner.names.renamed(key.name, earlier.mark.names)
        return (
            earlier.here
            and (earlier.kind.group, earlier.kind.kind) == (kind.group, kind.kind)
            and earlier.key == Key(key.namespace, name)
        )

    async def _obstacle(self, earlier: Relative) -> str | None:
        """Why an object from another namespace may be somebody's copy, and not a restored child."""
        if not earlier.moved:
            return None
        meta = earlier.document.meta
        if meta.owner_references:
            return "the old one comes from another namespace and has an owner reference"
        restored = RESTORED in meta.labels and RESTORED in self._owner.meta.labels
        if not restored and await self._has_original(earlier.mark):
            return (
                f"the old one may be a copy: {earlier.mark.owner} is not known to have gone, and "
                f"the owner or the child lacks the label {RESTORED}"
            )
        return None

    async def _has_original(self, mark: Mark) -> bool:
        if mark.uid not in self._originals:
            try:
                live = await self._owner.cache.api.get(self._owner.id.kind, mark.owner_key)
                self._originals[mark.uid] = live is not None and live.meta.uid == mark.uid
            except Forbidden:
                self._originals[mark.uid] = True
        return self._originals[mark.uid]


def _bearing(relatives: Sequence[Relative], words: Words) -> Iterator[Relative]:
    """Returns the relatives whose names were generated from these parts."""
    return (e for e in relatives if suffix_of(e.mark.names.uid_for(words), words) in e.key.name)
