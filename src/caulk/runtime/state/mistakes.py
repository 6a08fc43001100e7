"""Likely mistakes in the author's code that do not stop the operator."""

import logging
from collections.abc import Callable

log = logging.getLogger("caulk")


class Mistakes:
    """Passes an author's mistakes on to the test fixtures, since a passing test shows no log."""

    def __init__(self) -> None:
        self.on_warning: Callable[[str], None] | None = None
        self.on_exception: Callable[[str], None] | None = None

    def warn(self, message: str) -> None:
        log.warning("%s", message)
        if self.on_warning:
            self.on_warning(message)

    def raised(self, where: str, message: str) -> None:
        """Notes an unexpected exception, which has been logged already."""
        if self.on_exception:
            self.on_exception(f"{where}: {message}")
