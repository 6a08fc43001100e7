"""Telling the user what caulk itself has done or left undone for an object."""

from typing import NamedTuple

from caulk.runtime.state.events import Recorder
from caulk.runtime.state.handle import PassHandle
from caulk.runtime.state.logs import PassLog
from caulk.runtime.state.ownership import OwnerId


class Reporter(NamedTuple):
    """Reports each message twice: as a line in the log, and as an Event about the object."""

    recorder: Recorder
    about: OwnerId
    handle: PassHandle

    def info(self, reason: str, message: str) -> None:
        PassLog(self.handle).info("%s", message)
        self.recorder.record(self.about, reason, self.handle.secrets.hide(message), warning=False)

    def warn(self, reason: str, message: str) -> None:
        PassLog(self.handle).warning("%s", message)
        self.recorder.record(self.about, reason, self.handle.secrets.hide(message), warning=True)
