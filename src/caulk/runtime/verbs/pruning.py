"""Which children a pass has asked for, and deleting the others."""

from collections.abc import Sequence
from functools import partial

from caulk.cache.compact import Term
from caulk.cache.informer import Informer
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind
from caulk.kube.wire import Document, Key
from caulk.runtime.state.logs import PassLog
from caulk.runtime.verbs.converged import ConvergedCheck
from caulk.runtime.verbs.inheritance import Inheritance
from caulk.runtime.verbs.scope import ClusterScope


class WantedChildren:
    """What one pass has applied or created in one cluster."""

    def __init__(self, scope: ClusterScope, inheritance: Inheritance, term: Term) -> None:
        self.unsent: list[ConvergedCheck] = []
        """The children that the pass has applied, and that only the cache shows to be converged."""
        self.listed_or_pruned: set[Kind] = set()
        self.has_failed = False
        self._scope, self._inheritance, self._term = scope, inheritance, term
        # Children are keyed by group and kind, since one object can be named at several versions.
        self._digests: dict[tuple[str, str, Key], int | None] = {}
        self._pruned: set[tuple[str, str]] = set()

    def add(self, kind: Kind, key: Key) -> None:
        if (kind.group, kind.kind) in self._pruned:
            raise UsageError(f"prune would delete {kind.kind} {key} on every pass: call it last")
        self._digests.setdefault((kind.group, kind.kind, key), None)

    def set_content(self, kind: Kind, key: Key, digest: int) -> None:
        if self._digests[kind.group, kind.kind, key] not in (None, digest):
            raise UsageError(
                f"{kind.kind} {key} was applied differently earlier in this pass, and each "
                "would undo the other: say all that you want in one apply"
            )
        self._digests[kind.group, kind.kind, key] = digest

    async def prune(self, informers: Sequence[Informer]) -> None:
        scope, owner = self._scope, self._scope.owner
        unwanted = [(each.kind, child) for each in informers for child in self._unwanted(each)]
        self._pruned.update((each.kind.group, each.kind.kind) for each in informers)
        if unwanted and (doubt := self._doubt):
            PassLog(scope.handle).warning("Pruned nothing, because %s in this pass", doubt)
            return
        if unwanted:
            owner.check_names()
        unwanted = [each for each in unwanted if self._inheritance.may_prune(*each)]
        if unwanted and await self._confirm_unsent() and await owner.confirm("Pruning"):
            for kind, child in unwanted:
                await scope.writer.delete(kind, child, partial(self._prunable, kind))

    def strays(self) -> Sequence[tuple[Kind, Key]]:
        """Returns the children that the pass did not apply, of kinds not pruned or listed."""
        if self._doubt:
            return []
        return [
            (each.kind, child.meta.key)
            for each in self._scope.sources.all_owned()
            if each.kind not in self.listed_or_pruned
            for child in self._unwanted(each)
        ]

    async def _confirm_unsent(self) -> bool:
        """Checks on the server that no wanted child may still depend on what is to be pruned."""
        state = self._scope.state
        for check in list(self.unsent):
            if not await check.on_server():
                state.applied.pop((check.kind, check.key), None)
                state.wake(check.kind, check.key)
                return False
        return True

    @property
    def _doubt(self) -> str | None:
        """The reason, if any, why a child that the pass did not apply may still be wanted."""
        incomplete = self._scope.handle.incomplete_listing
        return incomplete or ("an apply failed" if self.has_failed else None)

    def _unwanted(self, informer: Informer) -> Sequence[Document]:
        kind, store, unwanted = informer.kind, informer.store, []
        for key in store.indexed(self._term):
            entry = None if (kind.group, kind.kind, key) in self._digests else store.get(key)
            if entry and self._prunable(kind, child := entry.document):
                unwanted.append(child)
        return unwanted

    def _prunable(self, kind: Kind, child: Document) -> bool:
        return (
            (kind.group, kind.kind, child.meta.key) not in self._digests
            and self._scope.owner_id.tie_to(kind, child.meta) in ("reference", "finalizer")
            and not child.meta.deleting
        )
