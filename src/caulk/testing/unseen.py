"""Telling the author of mistakes that a passing test would hide, since it shows no log."""

from caulk.runtime.state.mistakes import Mistakes

_MOST = 100
"""No more different errors than this are kept for one operator."""


class Unseen:
    def __init__(self) -> None:
        self.errors: dict[str, None] = {}
        self.warnings: dict[str, None] = {}

    def listen_to(self, mistakes: Mistakes) -> None:
        mistakes.on_warning, mistakes.on_exception = self.warnings.setdefault, self._raised

    def take_errors(self) -> list[str]:
        errors, self.errors = self.errors, {}
        return list(errors)

    def _raised(self, message: str) -> None:
        if len(self.errors) < _MOST:
            self.errors[message] = None
