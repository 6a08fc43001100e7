"""The scope that the verbs of one pass are given in order to work in one cluster."""

from collections.abc import Callable
from functools import partial
from typing import Self

import msgspec

from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.handle import PassHandle
from caulk.runtime.state.objects import ClusterState, ObjectState
from caulk.runtime.state.remote import RemoteAccess
from caulk.runtime.verbs.owner import Owner
from caulk.runtime.verbs.reads import Reads
from caulk.runtime.verbs.writer import Writer


class ClusterScope:
    """The reader, writer and state that one pass uses in one cluster.

    That is the operator's own cluster unless `remote` is given, and then `home` is the scope in the
    operator's own.
    """

    def __init__(
        self,
        running: RunningController,
        state: ObjectState,
        owner: Owner,
        handle: PassHandle,
        remote: RemoteAccess | None = None,
        home: Self | None = None,
    ) -> None:
        self.controller = running.spec
        self.counters = running.counters
        self.merge_rules = running.merge_rules
        self.has_cluster: Callable[[str], bool] = running.resources.has_cluster
        self.owner = owner
        self.handle = handle
        self.remote = remote
        self.state: ClusterState = remote.state_of(state) if remote else state
        self.sources = remote.sources if remote else running.sources
        self.reads = Reads(self.sources, None if remote else running.informer, self.state, handle)
        self.home_sources = running.sources
        self.home_reads: Reads = home.reads if home else self.reads
        self.owner_id = owner.id
        self.writer: Writer = owner.writer
        if remote:
            self.owner_id = msgspec.structs.replace(owner.id, cluster=remote.name)
            self.writer = Writer(self.sources.cache, self.state, self.controller.field_manager)
        self.writer.on_removal = partial(owner.reporter.warn, "FieldsRemoved")
