"""The verbs of one pass, and the status, gauges and retry that it has asked for so far."""

import re
import time
from collections.abc import Mapping

from caulk.kube.errors import UsageError
from caulk.kube.selectors import is_label_key
from caulk.kube.wire import Document
from caulk.runtime.spec.checks import check_reason, check_seconds
from caulk.runtime.spec.gauge import GaugeSpec, GaugeValues
from caulk.runtime.spec.outcomes import Wait
from caulk.runtime.state.controller import RunningController
from caulk.runtime.state.objects import ObjectState
from caulk.runtime.state.pools import Borrowed
from caulk.runtime.state.remote import RemoteAccess
from caulk.runtime.verbs.cluster_verbs import ClusterVerbs
from caulk.runtime.verbs.owner import Owner
from caulk.runtime.verbs.port_forwards import PortForwards
from caulk.runtime.verbs.scope import ClusterScope
from caulk.runtime.verbs.status import StatusChanges

MOST_SERIES = 1000
"""The most series that gauges may have for one object."""

_STATUSES = {True: "True", False: "False", None: "Unknown"}


class PassScope:
    def __init__(self, running: RunningController, state: ObjectState, document: Document) -> None:
        spec = running.spec
        self.running = running
        self.state = state
        self.began = time.monotonic()
        self.handle = handle = running.handle_for(state.key)
        handle.secrets.shared = running.shared_secrets
        self.owner = Owner(running, state, document, handle)
        self.home = ClusterVerbs(ClusterScope(running, state, self.owner, handle))
        self.remotes: dict[str, ClusterVerbs | Wait] = {}
        """The verbs of each remote cluster that the pass has asked for, or why it is down."""
        self.status = StatusChanges(
            document.meta.generation, handle.secrets, defined=spec.writes_ready
        )
        self.borrowed = Borrowed(running.resources.pools, handle.secrets)
        self.forwards = PortForwards()
        self.gauge_values: GaugeValues = {}
        self.again: float | None = None
        """The seconds within which the pass has asked to be repeated."""
        self._bindings: list[Binding] = []

    @property
    def clusters(self) -> list[ClusterVerbs]:
        """The verbs of each cluster that the pass has worked in."""
        return [self.home, *(v for v in self.remotes.values() if isinstance(v, ClusterVerbs))]

    def enter(self, remote: RemoteAccess) -> ClusterVerbs:
        home = self.home.scope
        scope = ClusterScope(self.running, self.state, self.owner, self.handle, remote, home)
        return ClusterVerbs(scope)

    def bind(self, verbs: ClusterVerbs) -> "Binding":
        self._bindings.append(binding := Binding(self, verbs))
        return binding

    def unbind_all(self) -> None:
        while self._bindings:
            self._bindings.pop().release()

    def set_condition(self, type: str, status: bool | None, reason: str, message: str) -> None:
        if not isinstance(status, bool | None):
            raise UsageError(f"a condition's status is True, False or None, not {status!r}")
        if not (isinstance(type, str) and is_label_key(type)):
            raise UsageError('a condition\'s type is a word such as "Available"')
        word = re.sub(r"\W", "", type.rpartition("/")[2])
        reason = check_reason(reason or {True: word, False: f"Not{word}", None: "Unknown"}[status])
        self.status.set_condition(type, _STATUSES[status], reason, str(message))

    def event(self, reason: str, message: str, *, warning: bool) -> None:
        secrets = self.handle.secrets
        reason, message = secrets.hide_in_reason(reason), secrets.hide(message)
        self.running.resources.recorder.record(self.owner.id, reason, message, warning=warning)

    def repeat_within(self, after: float) -> None:
        check_seconds("after", after, zero=True)
        self.again = after if self.again is None else min(self.again, after)

    def set_gauge(self, gauge: GaugeSpec, value: float, labels: Mapping[str, str]) -> None:
        if labels.keys() != {*gauge.labels}:
            raise UsageError(
                f"{gauge.name} takes the labels {list(gauge.labels)}, not {list(labels)}"
            )
        series = gauge, tuple(self.handle.secrets.hide(str(labels[name])) for name in gauge.labels)
        if len(self.gauge_values) >= MOST_SERIES and series not in self.gauge_values:
            raise UsageError(f"one object can have at most {MOST_SERIES} series")
        self.gauge_values[series] = float(value)


class Binding:
    """The link from a `Context` to its pass, and to that pass's verbs in one cluster.

    The link is cut when the user's function returns, so that a context which the user keeps does
    not keep the pass alive.
    """

    __slots__ = ("_bound", "handle")

    def __init__(self, scope: PassScope, verbs: ClusterVerbs) -> None:
        self.handle = scope.handle
        self._bound: tuple[PassScope, ClusterVerbs] | None = scope, verbs

    @property
    def scope(self) -> PassScope:
        return self._while_bound()[0]

    @property
    def verbs(self) -> ClusterVerbs:
        return self._while_bound()[1]

    def release(self) -> None:
        self._bound = None

    def _while_bound(self) -> tuple[PassScope, ClusterVerbs]:
        if self._bound is None:
            raise self.handle.too_late()
        return self._bound
