"""Making and keeping a pass's children, and never anything else.

A plain server-side apply takes over any namesake, and erases what another owner put there. Here a
child is created only if its name is free, and written only at a version that is proven ours.
"""

from collections.abc import Coroutine, Sequence
from functools import partial
from typing import Any, NamedTuple

import msgspec

from caulk.cache.compact import Entry
from caulk.cache.informer import Informer
from caulk.kube.codec import Json, intent
from caulk.kube.errors import Conflict, Error, UsageError
from caulk.kube.kinds import SECRET, Kind, KindLike, kind_of, model_of
from caulk.kube.wire import Document, Key
from caulk.runtime.spec.kinds import covered
from caulk.runtime.spec.outcomes import NotOurs, Superseded
from caulk.runtime.state.far_children import FarChildren
from caulk.runtime.state.fingerprints import Applied, digest, fingerprint
from caulk.runtime.state.logs import PassLog
from caulk.runtime.state.ownership import Tie, refers_to
from caulk.runtime.state.prerequisites import Prerequisite, is_missing_prerequisite
from caulk.runtime.state.secrets import encode_string_data
from caulk.runtime.state.write_history import read_managers
from caulk.runtime.verbs.adoption import Adopt, Adoption, asking, missing_marks
from caulk.runtime.verbs.blockers.immutable import Immutable
from caulk.runtime.verbs.carried_values import CarriedValues
from caulk.runtime.verbs.converged import ConvergedCheck, distrust
from caulk.runtime.verbs.drift import describe_repair
from caulk.runtime.verbs.inheritance import Inheritance
from caulk.runtime.verbs.initial_fields import InitialFields
from caulk.runtime.verbs.listing import Listing
from caulk.runtime.verbs.previous_managers import take_over_fields
from caulk.runtime.verbs.pruning import WantedChildren
from caulk.runtime.verbs.replacement import Recreate, Replacement, check_recreate, with_digest
from caulk.runtime.verbs.scope import ClusterScope
from caulk.runtime.verbs.writer import ATTEMPTS

_IN_USE = "in use"
"""A topic that never changes. Subscribing to it keeps the watch of a wildcard's kind running."""


class ChildOptions(NamedTuple):
    once: bool
    """This is true for `ctx.create`, which leaves the content of an existing child alone."""
    adopt: Adopt
    retain: bool
    controlling: bool
    recreate: Recreate = False
    initial: Sequence[str] = ()


class Children:
    """Implements `ctx.apply`, `create`, `children` and `prune` for one pass in one cluster."""

    def __init__(self, scope: ClusterScope) -> None:
        self._scope = scope
        self._controller = scope.controller
        self._sources = scope.sources
        self._owner = scope.owner
        self._owner_id = scope.owner_id
        self._writer = scope.writer
        self._state = scope.state
        self._reads = scope.reads
        self._handle = scope.handle
        self._counters = scope.counters
        self._remote = scope.remote
        self._adoption = Adoption(scope)
        self._inheritance = Inheritance(scope)
        self._term = scope.sources.children_of(scope.owner_id.key, scope.owner_id.uid)
        self.wanted = WantedChildren(scope, self._inheritance, self._term)
        self._lost, scope.state.lost = scope.state.lost or (), None
        self._under_way = 0

    def put(self, obj: object, options: ChildOptions) -> Coroutine[Any, Any, Any]:
        """Applies or creates a child.

        The apply is counted when it is called, not when it is awaited, so that `prune` can detect a
        missing ``await``.
        """

        async def put() -> Any:
            try:
                model, remote = model_of(obj), self._remote
                given = options
                if callable(options.adopt):
                    adopt = asking(options.adopt, partial(self._reads.decode, model))
                    given = options._replace(adopt=adopt)
                work = self._put(kind_of(model), intent(obj), given)
                body = await (remote.call(self._owner_id.key, work) if remote else work)
                return self._reads.decode(model, body)
            except BaseException:
                self.wanted.has_failed = True
                raise
            finally:
                self._under_way -= 1
                self._handle.applying -= 1

        self._under_way += 1
        self._handle.applying += 1
        return put()

    async def list(self, model: KindLike) -> Listing[Any]:
        informer = await self._informer(kind_of(model))
        self.wanted.listed_or_pruned.add(informer.kind)
        if informer.forbidden:
            anywhere = self._owner.far_children.exist or not self._owner_id.key.namespace
            where = "" if anywhere else self._owner_id.key.namespace
            await self._sources.namespaces.missing_from(informer, where)
        store = informer.store
        keys = store.indexed(self._term)
        ours = [k for k in keys if (entry := store.get(k)) and self._is_ours(informer.kind, entry)]
        return self._reads.listing(model, store.snapshot_of(ours))

    async def prune(self, models: tuple[KindLike, ...]) -> None:
        if not models:
            raise UsageError("name the kinds to prune, as in ctx.prune(Deployment, Service)")
        if self._owner.in_last_reconcile:
            return
        if self._owner.meta.deleting:
            raise UsageError("children go with their owner; to delete one sooner, use ctx.delete")
        informers = [await self._informer(kind_of(model)) for model in models]
        self.wanted.listed_or_pruned.update(each.kind for each in informers)
        if self._under_way:
            raise UsageError("await every apply and create before prune")
        await self.wanted.prune(informers)

    async def _informer(self, kind: Kind) -> Informer:
        if not covered(kind, self._sources.declared.owns):
            raise self._sources.undeclared(kind, "have children of kind", "owns=[...]")
        informer = self._sources.owned(kind, await self._reads.endpoint(kind))
        assert informer is not None
        if kind not in self._sources.declared.owns:
            self._reads.subscribe(informer, _IN_USE)
        if not informer.synced:
            await informer.ready()
        return informer

    async def _put(self, kind: Kind, child: Json, options: ChildOptions) -> bytes:
        once = options.once
        if kind == SECRET:
            self._handle.secrets.bodies.append(msgspec.json.encode(child))
            encode_string_data(child)
        initial = InitialFields(kind, child, options.initial) if options.initial else None
        if options.recreate:
            check_recreate(kind, options.recreate, initial)
        informer = await self._informer(kind)
        key = await self._place(kind, child["metadata"])
        self.wanted.add(kind, key)

        reachable = not self._owner_id.cluster and self._owner_id.key.namespace in (
            "",
            key.namespace,
        )
        tie: Tie = "retained" if options.retain else "reference" if reachable else "finalizer"
        if self._owner.in_last_reconcile and await self._is_retained(kind, key):
            tie = "retained"
        origins = self._owner.origins_of(key.name)
        self._owner_id.stamp(
            kind, key, child, tie, controlling=options.controlling, origins=origins
        )

        compared = initial.left_out_of(child) if initial else child
        wanted, applied = digest(compared), self._state.applied
        if not once:
            self.wanted.set_content(kind, key, wanted)
        entry, last = informer.store.get(key), applied.get((kind, key))
        if entry and not once and (last is None or not last.sent):
            sent = with_digest(kind, child, compared) if options.recreate else child
            check = ConvergedCheck(self._scope, informer.store, kind, key, sent, tie, initial)
            if await self._is_converged(check, entry, wanted):
                self.wanted.unsent.append(check)
            entry, last = informer.store.get(key), applied.get((kind, key))
        if entry is None or not self._is_ours(kind, entry):
            # The cache cannot prove that the object is absent or somebody else's, so the server is
            # asked.
            known = None
        elif (once or (last and last.intent == wanted and last.holds_for(entry, compared))) and (
            # An unchanged apply vouches for its own owner reference, but not for the absence of one
            # that somebody else added.
            (tie == "reference" and not once)
            or self._owner_id.is_tied(kind, entry.document.meta, tie)
        ):
            await self._record_far_child(kind, tie)
            self._counters.writes_skipped += 1
            return entry.body
        else:
            known = entry.document

        # The last apply is forgotten first, since a write whose reply is lost may still take
        # effect.
        applied.pop((kind, key), None)
        drifted = known if last and last.intent == wanted and not once else None
        managers = await read_managers(self._sources.cache.api, kind, key) if drifted else ()
        if options.recreate:
            child = with_digest(kind, child, compared)
        try:
            reply = await self._write(kind, key, known, child, tie, options, initial)
        except Error as error:
            if is_missing_prerequisite(error):
                self._reads.wake_when_there(Prerequisite(kind, key.namespace))
            raise
        finally:
            distrust(informer.store.get(key))
        if drifted and drifted.meta.uid == reply.meta.uid:
            if repair := describe_repair(drifted, reply, managers, self._controller.field_manager):
                PassLog(self._handle).info("Repaired %s %s: %s", kind.kind, key, repair)
        elif (kind, key) in self._lost:
            PassLog(self._handle).info(
                "Repaired %s %s: somebody had deleted it, or removed its labels", kind.kind, key
            )
        if initial and not reply.meta.deleting:
            await CarriedValues(self._scope, kind, key).clear()
        if not once:
            version, entry = reply.meta.resource_version, informer.store.get(key)
            cached = entry if entry and entry.version == version else None
            applied[kind, key] = Applied(wanted, cached or fingerprint(reply.body, compared))
        return reply.body

    async def _is_converged(self, check: ConvergedCheck, entry: Entry, wanted: int) -> bool:
        """Records a child as applied, if it already is as the apply would leave it."""
        target, applied = (check.kind, check.key), self._state.applied
        if (last := applied.get(target)) and last.intent == wanted and last.made is entry:
            return True
        # A child that is wrongly taken for retained would be deleted with its owner.
        found = await (check.on_server() if check.tie == "retained" else check.in_cache())
        if found is None:
            return False
        self._owner.check_names()
        if check.initial:
            await CarriedValues(self._scope, *target).clear()
        applied[target] = Applied(wanted, found, sent=False)
        return True

    def _is_ours(self, kind: Kind, entry: Entry) -> bool:
        """Whether a cached object is a child of this owner.

        The index does not know under which name its cluster was reached, so with remote clusters
        the mark is checked too.
        """
        return self._term in entry.terms and (
            self._controller.remote_declared is None
            or self._owner_id.tie_to(kind, entry.document.meta) is not None
        )

    async def _is_retained(self, kind: Kind, key: Key) -> bool:
        live = await self._sources.cache.fetch(kind, key)
        return live is not None and self._owner_id.tie_to(kind, live.meta) == "retained"

    async def _record_far_child(self, kind: Kind, tie: Tie, *, new: bool = False) -> None:
        """Records on the owner where to look for a child that garbage collection cannot reach."""
        if tie == "finalizer":
            owner, cluster = self._owner, self._owner_id.cluster
            # Release 0.1.0 did not record the kinds that owns names, and its owners stay unchanged.
            named = kind in self._sources.declared.owns and not (new or owner.meta.deleting)
            clusters = frozenset([cluster] if cluster else ())
            await owner.record_far_children(FarChildren(True, () if named else (kind,), clusters))

    async def _write(
        self,
        kind: Kind,
        key: Key,
        known: Document | None,
        child: Json,
        tie: Tie,
        options: ChildOptions,
        initial: InitialFields | None,
    ) -> Document:
        inheritance = self._inheritance
        decided = () if known else await inheritance.settle(kind, key, asked=options.adopt)
        adopting = ""
        for attempts_left in reversed(range(ATTEMPTS)):
            self._owner.check_names()
            try:
                if known is None:
                    if initial and options.recreate:
                        carried = await CarriedValues(self._scope, kind, key).load()
                        child = initial.with_values(child, carried)
                    return await self._create(kind, key, child, tie)
                if self._is_left_orphaned(kind, known):
                    await self._adoption.follow(kind, known)
                    return known
                if not self._owner_id.tie_to(kind, known.meta):
                    if self._adoption.is_too_late(kind, known, tie):
                        return known
                    # It stays set, since a write whose reply is lost may still take effect.
                    adopting = known.meta.uid
                reply = await self._update_or_replace(kind, known, child, tie, options, initial)
                if reply.meta.uid == adopting:
                    self._adoption.report(kind, key)
                return reply
            except Conflict:
                if not attempts_left:
                    raise
            try:
                known = await self._fetch(kind, key, options)
            except NotOurs:
                inheritance.give_up(() if options.adopt else decided)
                raise
        raise AssertionError("unreachable")

    async def _fetch(self, kind: Kind, key: Key, options: ChildOptions) -> Document | None:
        """Raises if the name is taken by an object that is not this owner's, nor may become so."""
        found = await self._sources.cache.fetch(kind, key)
        if found is not None and not (
            self._owner_id.tie_to(kind, found.meta) or self._is_left_orphaned(kind, found)
        ):
            await self._adoption.check(kind, found, asked=options.adopt)
        return found

    def _is_left_orphaned(self, kind: Kind, child: Document) -> bool:
        return self._owner.leaves_orphaned(kind, child.meta, self._owner_id.cluster)

    async def _create(self, kind: Kind, key: Key, child: Json, tie: Tie) -> Document:
        """Creates a child, without leaking it if the owner is deleted at the same moment.

        Garbage collection never deletes a child that has no owner reference. The owner's watch may
        be far behind, so the owner is read live before such a child is created, and again
        afterwards.
        """
        if tie != "reference":
            await self._owner.check_alive()
            await self._record_far_child(kind, tie, new=True)
        made = await self._writer.apply(kind, key, None, child)
        if tie == "finalizer" and not await self._owner.exists():
            await self._writer.delete(kind, made, lambda live: live is made)
            raise Superseded(f"{self._owner} has gone")
        return made

    async def _update_or_replace(
        self,
        kind: Kind,
        known: Document,
        child: Json,
        tie: Tie,
        options: ChildOptions,
        initial: InitialFields | None,
    ) -> Document:
        if options.recreate and known.meta.deleting and not self._owner.meta.deleting:
            await Replacement(self._scope, kind, known, initial).wait()
        if initial:
            child = initial.with_values(child, initial.values_in(msgspec.json.decode(known.body)))
        try:
            return await self._update(kind, known, child, tie, options.once)
        except Immutable as refusal:
            replacement = Replacement(self._scope, kind, known, initial)
            await replacement.delete(child, refusal, options.recreate, retain=options.retain)
        return await self._create(kind, known.meta.key, child, tie)

    async def _update(
        self, kind: Kind, known: Document, child: Json, tie: Tie, once: bool
    ) -> Document:
        owner_id, key = self._owner_id, known.meta.key
        # Another replica may have retained the child, for a version of the owner that has yet to
        # arrive here.
        if (
            tie != "retained"
            and owner_id.tie_to(kind, known.meta) == "retained"
            and not await self._owner.confirm(f"Ending the retention of {kind.kind} {key}")
        ):
            raise Superseded(f"{self._owner} has changed, so {kind.kind} {key} stays retained")
        await self._record_far_child(kind, tie)
        if not once:
            known = await take_over_fields(self._scope, kind, known)
        # An apply removes only its own manager's owner reference, and any other would remain.
        if once or (tie != "reference" and refers_to(known.meta, owner_id.uid)):
            if marks := missing_marks(known, child):
                known = await self._writer.send(kind, key, known, marks, "merge")
            if once:
                return known
        return await self._writer.apply(kind, key, known, child)

    async def _place(self, kind: Kind, metadata: Json) -> Key:
        if metadata.get("generateName"):
            raise UsageError(
                f"generateName would make another {kind.kind} on every retry: use ctx.name(...)"
            )
        if any(map(metadata.get, ("uid", "resourceVersion", "managedFields"))):
            raise UsageError(
                f"this {kind.kind} was read from the server, and applying it would claim every "
                "field: build a new one with only what you want, or use ctx.patch"
            )
        if not isinstance(name := metadata.get("name"), str) or not name:
            raise UsageError(f"a {kind.kind} needs metadata.name")
        endpoint = await self._reads.endpoint(kind)
        key = self._reads.place(kind, endpoint, name, metadata.pop("namespace", None))
        self._sources.check_scope(kind, key.namespace)
        owner_id = self._owner_id
        itself = (kind.group, kind.kind, key) == (
            owner_id.kind.group,
            owner_id.kind.kind,
            owner_id.key,
        )
        if itself and not owner_id.cluster:
            raise UsageError(f"{self._handle} cannot be its own child: use ctx.patch")
        return key
