"""The part of a dry run that the engine and the libraries see."""

import abc
from typing import cast

from caulk.kube.http.dry_run import DryRun
from caulk.kube.http.transport import Transport
from caulk.kube.wire import Key
from caulk.runtime.spec.outcomes import Outcome
from caulk.runtime.state.handle import PassHandle


class DryPasses(DryRun):
    @abc.abstractmethod
    def is_due(self, controller: str, key: Key, uid: str) -> bool:
        """Whether the object has yet to have its one pass."""

    @abc.abstractmethod
    def passed(self, handle: PassHandle, outcome: Outcome) -> None: ...

    @abc.abstractmethod
    def note(self, message: str) -> None:
        """Adds a line to the report about the current pass."""


def current_dry_run() -> DryPasses | None:
    return cast(DryPasses | None, Transport.dry_run)
