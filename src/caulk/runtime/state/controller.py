"""The state of one controller while its operator runs."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from caulk.cache.cache import Cache
from caulk.cache.informer import Informer, StoreChange
from caulk.kube.kinds import Kind
from caulk.kube.wire import Key
from caulk.runtime.spec.controller import ControllerSpec
from caulk.runtime.spec.pool import PoolSpec
from caulk.runtime.state.counters import PassCounters
from caulk.runtime.state.daemons import Daemon
from caulk.runtime.state.deletions import Deletions
from caulk.runtime.state.events import Recorder
from caulk.runtime.state.handle import PassHandle
from caulk.runtime.state.merge_rules import KnownMergeRules
from caulk.runtime.state.mistakes import Mistakes
from caulk.runtime.state.objects import ObjectState
from caulk.runtime.state.pass_records import PassRecord
from caulk.runtime.state.pools import RunningPool
from caulk.runtime.state.queue import Queue
from caulk.runtime.state.shared_secrets import SharedSecrets
from caulk.runtime.state.sources import DeclaredSources
from caulk.runtime.state.threads import Threads
from caulk.runtime.state.workers import WorkerSlots


@dataclass(frozen=True, slots=True)
class RunResources:
    """The resources that all the controllers of one run share."""

    cache: Cache
    recorder: Recorder
    pools: Mapping[PoolSpec, RunningPool]
    threads: Threads
    has_cluster: Callable[[str], bool]
    """Whether a remote cluster of that name exists, connected or not."""
    mistakes: Mistakes
    config_secret: bytes | None
    """The credentials in the operator's configuration, as the JSON of a Secret."""
    passes: deque[PassRecord] | None


class RunningController:
    def __init__(
        self, spec: ControllerSpec, resources: RunResources, informer: Informer, *, namespaced: bool
    ) -> None:
        self.spec = spec
        self.resources = resources
        self.informer = informer
        """The informer that holds the objects which the controller reconciles."""
        self.sources = DeclaredSources(
            resources.cache, spec, spec.declared, self, recorder=resources.recorder
        )
        self.remote_sources: dict[str, DeclaredSources] = {}
        """The sources of each connected remote cluster, by the cluster's name."""
        self.objects: dict[Key, ObjectState] = {}
        self.daemons: dict[Key, Daemon] = {}
        self.merge_rules = KnownMergeRules()
        self.shared_secrets = SharedSecrets()
        self.reported_dropped_edit = False
        self.queue = Queue[Key]()
        self.workers = WorkerSlots(spec.workers)
        self.counters = PassCounters()
        finalizers = (*spec.finalizers, spec.children_finalizer)
        self.deletions = Deletions(
            resources.cache.api, informer, finalizers, spec.field_manager, self._wake_if_known
        )
        self._namespaced = namespaced

    @property
    def stuck(self) -> Key | None:
        """The key of an object whose pass is still running well after its time-out, if any.

        The margin allows for the writes with which a pass ends.
        """
        limits = self.resources.cache.api.limits
        time_limit = self.spec.timeout + 2 * (limits.retries + 1) * limits.request_timeout
        now = asyncio.get_running_loop().time()
        return next((key for key, at in self.queue.active.items() if now - at > time_limit), None)

    @property
    def live_daemons(self) -> int:
        return sum(each.task is not None for each in self.daemons.values())

    def handle_for(self, key: Key) -> PassHandle:
        """A new handle for a pass or a daemon, which hides the configuration's credentials."""
        handle = PassHandle(self.spec.name, self.spec.kind.kind, key)
        if self.resources.config_secret:
            handle.secrets.bodies.append(self.resources.config_secret)
        return handle

    def wake(self, key: Key, cause: str) -> None:
        """Queues an object, if it exists."""
        if not self._namespaced:
            key = Key("", key.name)
        if state := self.objects.get(key):
            state.wake(self.spec.kind, key, cause)
        elif self.informer.store.get(key) is not None:
            self.queue.add(key)

    def child_changed(self, owner: Key, kind: Kind, change: StoreChange) -> None:
        if state := self.objects.get(owner):
            state.child_changed(kind, change)

    def _wake_if_known(self, key: Key) -> None:
        """Wakes only an object that has had a pass.

        The others are queued already, and waking them would move them ahead of real changes.
        """
        if key in self.objects:
            self.wake(key, "it is being deleted")
