"""A fleet as its author declares it. `members` is the same thing at work."""

from collections.abc import Iterable
from typing import Any

from caulk.fleet.attachment import Attachment
from caulk.fleet.connection import LIMITS
from caulk.fleet.health import Health, Probes
from caulk.fleet.members import Members
from caulk.fleet.sources.source import Source
from caulk.kube.errors import UsageError
from caulk.kube.kinds import KindLike
from caulk.kube.limits import Limits
from caulk.runtime.controller import Controller
from caulk.runtime.declarations import Declarations, Watch
from caulk.runtime.operator import Operator
from caulk.runtime.permissions import Need


class Fleet:
    """Keeps every cluster of a source connected for as long as the operator runs.

    `limits` bound each cluster's connection. To change one, start from `Fleet.LIMITS`.
    """

    LIMITS = LIMITS

    def __init__(
        self,
        app: Operator,
        source: Source,
        *,
        probes: Probes = Probes(),  # noqa: B008 (immutable)
        limits: Limits = LIMITS,
    ) -> None:
        if not isinstance(source, Source):
            raise UsageError(f"a fleet takes a source such as ClusterAPI(), not {source!r}")
        if app._directories:
            raise UsageError(f"operator {app.name} has a fleet already")
        self._app = app
        self._declared: dict[Controller[Any], Declarations] = {}
        app._declare(app._directories, lambda: Members(source, probes, limits, self._declared))
        app._allowances.extend(source._needs())

    def attach(
        self,
        controller: Controller[Any],
        *,
        owns: Iterable[KindLike] = (),
        reads: Iterable[KindLike] = (),
        watches: Iterable[Watch[Any] | KindLike] = (),
        edits: Iterable[KindLike] = (),
    ) -> Attachment:
        """Lets a controller's passes into the clusters, to use these kinds as they do at home."""
        app = self._app
        if controller not in app._controllers:
            raise UsageError(f"attach takes a controller of operator {app.name}")
        if controller in self._declared:
            raise UsageError(f"controller {controller.name} is attached already")
        if app._launch:
            raise UsageError(f"operator {app.name} is running, and can be given nothing new")
        declared = self._declared[controller] = Declarations.of(owns, reads, watches, edits)
        if declared.owns:  # for the finalizer
            app._allowances.append(Need(controller.kind, ("patch",)))
        controller._reach = attachment = Attachment(self, controller)
        return attachment

    def health(self) -> dict[str, Health]:
        """Every cluster's, by ``namespace/name``. Inside a pass, use `Attachment.health`."""
        members = self._members.by_name if self._app._launch else {}
        return {name: member.health for name, member in members.items()}

    @property
    def _members(self) -> Members:
        [members] = self._app._running.run.directories
        assert isinstance(members, Members)
        return members
