"""The one door through which `fleet`, `helm` and `managed` use the runtime.

A library is written against the public faces in `caulk.runtime.api`, like any operator. This module
adds the little that it needs beyond them, and the layer check allows it no other import from the
runtime. Nothing here is public.

While declaring
    `operator_spec` and `controller_spec` give what the author has declared, to read or to add to.
    `provide_remote_clusters` plugs in a way to reach other clusters.
In a pass
    `CurrentPass` gives the owner, notes kept for an object, the secrets to hide, subscriptions,
    the pass's worker and its borrowed connections. `current_dry_run` tells whether the process
    runs under ``--dry-run``.

The other names in `__all__` are the types that those use, and helpers that a library shares with
the runtime so that both check, count and report alike.
"""

from collections.abc import Callable
from typing import Any, Self, TypeVar, cast

from caulk.cache.cache import Cache
from caulk.cache.source import Topic
from caulk.kube.discovery import Endpoint
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind
from caulk.runtime.engine.dry_passes import current_dry_run
from caulk.runtime.engine.remote_clusters import HomeCluster, RemoteClusters
from caulk.runtime.process.allocator import trim
from caulk.runtime.process.descriptors import raise_limit
from caulk.runtime.process.launch import Launcher
from caulk.runtime.spec.checks import check_count, check_seconds
from caulk.runtime.spec.controller import ControllerSpec
from caulk.runtime.spec.faces import Face, unwrap
from caulk.runtime.spec.gauge import InfoSpec
from caulk.runtime.spec.kinds import DeclaredKinds, PodVerb
from caulk.runtime.spec.operator import operator_spec
from caulk.runtime.spec.outcomes import RetryAfter, Superseded, Undecided, Wait, outcome_of
from caulk.runtime.spec.pool import PoolSpec
from caulk.runtime.spec.rbac_rule import RbacRule
from caulk.runtime.state import metrics
from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.logs import PassLog
from caulk.runtime.state.namespaces import Namespaces
from caulk.runtime.state.objects import Note, Subscribable
from caulk.runtime.state.ownership import OWNER_LABEL, OwnerId
from caulk.runtime.state.remote import RemoteAccess
from caulk.runtime.state.secrets import SeenSecrets
from caulk.runtime.state.write_history import read_managers
from caulk.runtime.verbs.blockers.dry_runs import DryRuns, TooManyDryRuns
from caulk.runtime.verbs.cluster_verbs import ClusterVerbs
from caulk.runtime.verbs.drift import describe_repair
from caulk.runtime.verbs.owner import Owner
from caulk.runtime.verbs.pass_scope import Binding, PassScope
from caulk.runtime.verbs.status import LONGEST_MESSAGE
from caulk.runtime.verbs.status_writer import StatusNote

__all__ = [
    "LONGEST_MESSAGE",
    "OWNER_LABEL",
    "ClusterVerbs",
    "ControllerSpec",
    "CurrentPass",
    "DeclaredKinds",
    "DryRuns",
    "HomeCluster",
    "InfoSpec",
    "Owner",
    "OwnerId",
    "PassScope",
    "PodVerb",
    "RbacRule",
    "RemoteAccess",
    "RetryAfter",
    "RunningController",
    "Superseded",
    "TooManyDryRuns",
    "Undecided",
    "check_count",
    "check_seconds",
    "controller_spec",
    "current_dry_run",
    "describe_repair",
    "metrics",
    "operator_spec",
    "outcome_of",
    "provide_remote_clusters",
    "raise_limit",
    "read_managers",
    "remote_clusters",
    "secrets_of",
    "trim",
    "unwrap",
]

N = TypeVar("N", bound=Note)


def controller_spec(controller: Face[ControllerSpec]) -> ControllerSpec:
    return unwrap(controller)


def provide_remote_clusters(app: Face[Launcher], make: Callable[[], RemoteClusters]) -> None:
    """Registers the provider of remote clusters, of which an operator can have only one.

    `make` is called once for each run.
    """
    launcher = unwrap(app)
    if launcher.make_remote_clusters:
        raise UsageError(f"operator {launcher.spec.name} has a fleet already")
    launcher.spec.check_not_frozen()
    launcher.make_remote_clusters = make


def remote_clusters(app: Face[Launcher]) -> RemoteClusters | None:
    """Returns the remote clusters of the current run, or `None` if the operator is not running."""
    launch = unwrap(app).current
    return launch.run.remote_clusters if launch else None


def secrets_of(ctx: Face[Binding]) -> SeenSecrets:
    """Returns the secrets that the pass hides in its messages.

    A library adds to them any Secret that it reads without the runtime.
    """
    return unwrap(ctx).handle.secrets


class CurrentPass:
    """A pass that is under way. Like a `Context`, this must not be kept beyond it."""

    def __init__(self, scope: PassScope) -> None:
        self._scope = scope
        self.controller: ControllerSpec = scope.running.spec
        self.owner: Owner = scope.owner
        """The pass's object: its latest version, its identity and the writing of its metadata."""
        self.cache: Cache = scope.running.resources.cache
        self.namespaces: Namespaces = scope.running.sources.namespaces
        self.began = scope.began
        self.remotes: dict[str, ClusterVerbs | Wait] = scope.remotes
        """The verbs of each remote cluster that the pass has asked for, or the reason why it is
        down. A cluster is looked up only once in a pass.
        """

    @classmethod
    def of(cls, ctx: Face[Binding]) -> Self:
        """Raises `UsageError` if the pass has ended."""
        return cls(unwrap(ctx).scope)

    @property
    def log(self) -> PassLog:
        return PassLog(self._scope.handle)

    # What is remembered of the object

    def note(self, key: object, make: Callable[[], N]) -> N:
        """Returns the note that a library keeps for this object under a key of its own.

        The note is made on first use, and dropped when the object is gone.
        """
        state = self._scope.state
        notes = state.notes = state.notes or {}
        return cast(N, notes[key] if key in notes else notes.setdefault(key, make()))

    @property
    def orphaning(self) -> bool:
        """Whether the object is being deleted with ``--cascade=orphan``."""
        return self._scope.state.orphaning

    @property
    def seen_in_foreground(self) -> bool:
        """Whether this replica has seen the object being deleted with ``--cascade=foreground``."""
        deletion = self._scope.state.deletion
        return deletion is not None and deletion.foreground

    @property
    def last_status_failed(self) -> bool:
        """Whether some of what the object's last pass changed in the status was not stored."""
        note = StatusNote.find(self._scope.state)
        return note is not None and note.failed

    # What brings the next pass

    async def endpoint(self, kind: Kind) -> Endpoint:
        """Looks a kind up in discovery.

        Raises if the pass has ended meanwhile, so it is safe to call `subscribe` afterwards.
        """
        return await self._scope.home.reads.endpoint(kind)

    def subscribe(self, publisher: Subscribable, topic: Topic) -> None:
        """Wakes the object when the topic changes, until a pass succeeds without subscribing."""
        self._scope.home.reads.subscribe(publisher, topic)

    def repeat_within(self, seconds: float) -> None:
        self._scope.repeat_within(seconds)

    # What the pass has borrowed

    def free_worker(self) -> None:
        """Lets another pass start while this one goes on.

        The library must then limit the number of such passes itself.
        """
        self._scope.running.workers.free(self._scope.state.key)

    def return_connections(self) -> None:
        """Returns the borrowed connections as healthy, so a later error does not close them."""
        self._scope.borrowed.end(suspect=False)

    def retire_connections(self, pool: Face[PoolSpec], outdated: Callable[[Any], bool]) -> None:
        """Closes the pool's connections whose arguments are outdated, once each is returned."""
        self._scope.running.resources.pools[unwrap(pool)].retire(outdated)

    # Other clusters

    def enter(self, remote: RemoteAccess) -> ClusterVerbs:
        return self._scope.enter(remote)

    def context(self, verbs: ClusterVerbs) -> Any:
        """Returns a `Context` that works in the cluster to which `verbs` belongs."""
        return self.controller.make_context(self._scope.bind(verbs))

    @staticmethod
    def is_remote(ctx: Face[Binding]) -> bool:
        return unwrap(ctx).verbs.scope.remote is not None

    @property
    def incomplete_listing(self) -> str | None:
        """The reason why a listing may have left objects out. If there is one, do not prune."""
        return self._scope.handle.incomplete_listing

    def note_unlisted(self, namespace: str) -> None:
        """Records that a listing has left out a namespace that may still exist."""
        self._scope.handle.unlisted = namespace
