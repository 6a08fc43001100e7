"""Finding the line of the user's code in a stack."""

import site
import sysconfig
from functools import lru_cache
from pathlib import Path
from types import FrameType
from typing import NamedTuple

_CAULK = str(Path(__file__).parents[2])
_LOOPS = ("BaseEventLoop.run_forever", "Runner.run")
"""The frames that run an event loop: asyncio's own, and the last Python frame before uvloop."""
_LIBRARIES = (
    _CAULK,
    "<frozen",
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
    *site.getsitepackages(),
    site.getusersitepackages(),
)


class CodeLocation(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def package_of(function: object) -> str:
    return str(getattr(function, "__module__", "")).partition(".")[0]


def user_location(frame: FrameType | None, package: str) -> CodeLocation | None:
    """Returns the innermost line that is outside any library, or in the operator's `package`."""
    while frame is not None:
        file = frame.f_code.co_filename
        if _is_users(file, frame.f_globals.get("__name__"), package):
            return CodeLocation(file, frame.f_lineno)
        if frame.f_code.co_qualname in _LOOPS:
            # The frames beyond belong to the code that started the loop, which is not to blame.
            return None
        frame = frame.f_back
    return None


@lru_cache(maxsize=4096)
def _is_users(file: str, module: object, package: str) -> bool:
    return not file.startswith(_LIBRARIES) or str(module).partition(".")[0] == package
