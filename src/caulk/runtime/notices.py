"""Telling the user what caulk itself has done or left undone for an object."""

from typing import NamedTuple

from caulk.runtime.current import Token
from caulk.runtime.events import Recorder
from caulk.runtime.logs import PassLog
from caulk.runtime.verbs.ownership import Parent


class Notices(NamedTuple):
    """Each is both a line in the log and an Event about the object."""

    recorder: Recorder
    about: Parent
    token: Token

    def tell(self, reason: str, message: str) -> None:
        PassLog(self.token).info("%s", message)
        self.recorder.record(self.about, reason, self.token.secrets.hide(message), warning=False)

    def warn(self, reason: str, message: str) -> None:
        PassLog(self.token).warning("%s", message)
        self.recorder.record(self.about, reason, self.token.secrets.hide(message), warning=True)
