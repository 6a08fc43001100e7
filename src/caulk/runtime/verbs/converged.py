"""Knowing that an apply would change nothing, for a child that this process has never applied.

After a restart there is no record of the last apply, but the server has one. An apply changes
nothing if the child holds every value of the intent, and ``managedFields`` says that our manager
has applied exactly the intent's fields. The values show what has drifted, and the fields show what
the code no longer sets. In any doubt the answer is no, which costs one apply.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice, product

import msgspec

from caulk.cache.compact import Entry
from caulk.cache.managers import ChildEntry
from caulk.cache.store import Store
from caulk.kube.codec import Json
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.runtime.state.merge_rules import MergeRules
from caulk.runtime.state.ownership import Tie
from caulk.runtime.verbs.blockers.removal import REMOVED
from caulk.runtime.verbs.field_sets import (
    GUESS,
    UNOWNED,
    Differs,
    NeedsSchema,
    fetch_rules,
    field_set,
)
from caulk.runtime.verbs.initial_fields import InitialFields
from caulk.runtime.verbs.scope import ClusterScope

_MOST_VARIANTS = 64

_decode = msgspec.json.Decoder(dict).decode


class ConvergedCheck(msgspec.Struct, eq=False):
    """Whether one child already is as an apply of `intent` would leave it."""

    scope: ClusterScope
    store: Store
    kind: Kind
    key: Key
    intent: Json
    tie: Tie
    initial: InitialFields | None

    async def in_cache(self) -> Entry | None:
        """Returns the cached child if it is converged."""
        entry, owner = self.store.get(self.key), self.scope.owner
        # A deleted owner may get no further pass, in which to make up for a cache that is behind.
        if not (isinstance(entry, ChildEntry) and entry.managers) or owner.meta.deleting:
            return None
        document = entry.document
        if (
            document.meta.deleting
            or REMOVED in document.meta.annotations
            or not self.scope.owner_id.is_tied(self.kind, document.meta, self.tie)
            or self._has_previous_managers(entry)
        ):
            return None
        try:
            live = _decode(document.body)
            if self._matches(GUESS, entry, live):
                return entry
            fetch = partial(fetch_rules, self.scope.sources.cache.api, self.kind)
            rules = await self.scope.merge_rules.get(self.kind, fetch)
            if rules and self._matches(rules, entry, live) and self.store.get(self.key) is entry:
                return entry
        except (Differs, RecursionError):
            pass
        return None

    async def on_server(self) -> Entry | None:
        """As `in_cache`, after a live read. The cache may lack an earlier leader's last write."""
        await self.scope.sources.cache.fetch(self.kind, self.key)
        return await self.in_cache()

    def _has_previous_managers(self, entry: ChildEntry) -> bool:
        controller = self.scope.controller
        return any(
            entry.was_written_by(name, operation)
            for name, operation in product(controller.previous_managers, ("Apply", "Update"))
            if (name, operation) != (controller.field_manager, "Apply")
        )

    def _matches(self, rules: MergeRules, entry: ChildEntry, live: Json) -> bool:
        manager, version = self.scope.controller.field_manager, self.kind.api_version
        try:
            return any(
                entry.has_applied(manager, version, field_set(rules, intent, live))
                for intent in islice(self._variants(live), _MOST_VARIANTS)
            )
        except NeedsSchema:
            return False

    def _variants(self, live: Json) -> Iterator[Json]:
        """Yields the intent as it would be sent, and without each choice of its `initial` fields.

        Those are left to others, so it is no drift if somebody has taken one over.
        """
        if self.initial is None:
            yield self.intent
            return
        values = self.initial.values_in(live)
        choices = ([None] if each is None else [each, UNOWNED] for each in values.values())
        for chosen in product(*choices):
            yield self.initial.with_values(self.intent, dict(zip(values, chosen, strict=True)))


def distrust(entry: Entry | None) -> None:
    """Stops a cached version from counting as converged, since a write may have replaced it."""
    if isinstance(entry, ChildEntry):
        entry.managers = b""
