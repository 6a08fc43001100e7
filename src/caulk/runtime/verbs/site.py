"""One pass's work in one cluster: the operator's own, or a remote one."""

from collections.abc import Coroutine
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from caulk.runtime.current import Token
from caulk.runtime.subject import Presence, Subject
from caulk.runtime.verbs.children import Children
from caulk.runtime.verbs.edits import Edits
from caulk.runtime.verbs.owner import Owner
from caulk.runtime.verbs.reads import Reads
from caulk.runtime.verbs.writer import Writer

if TYPE_CHECKING:
    from caulk.runtime.engine import Engine
    from caulk.runtime.remotes import Remote

T = TypeVar("T")


class Site:
    def __init__(
        self,
        engine: "Engine",
        subject: Subject,
        owner: Owner,
        token: Token,
        remote: "Remote | None" = None,
        home: "Site | None" = None,
    ) -> None:
        """`remote` and `home` are given together, for a site that is not the operator's own."""
        self.controller = engine.controller
        self.tally = engine.tally
        self.owner = owner
        self.token = token
        self.remote = remote
        self.presence: Presence = remote.visit(subject) if remote else subject
        self.access = remote.access if remote else engine.access
        self.reads = Reads(self.access, None if remote else engine.informer, self.presence, token)
        self.home_access = engine.access
        self.home_reads: Reads = home.reads if home else self.reads
        self.parent = owner.parent
        self.writer: Writer = owner.writer
        if remote:
            self.parent = msgspec.structs.replace(owner.parent, cluster=remote.name)
            self.writer = Writer(self.access.cache, self.presence, self.controller._field_manager)
        self.writer.on_removal = partial(owner.notices.warn, "FieldsRemoved")

    @cached_property
    def children(self) -> Children:
        return Children(self)

    @cached_property
    def edits(self) -> Edits:
        return Edits(self)

    def do(self, verb: Coroutine[Any, Any, T]) -> Coroutine[Any, Any, T]:
        return self.remote.call(self.presence.key, verb) if self.remote else verb
