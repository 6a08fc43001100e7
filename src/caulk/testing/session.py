"""What the fixtures keep for a whole pytest run: the control plane, and the redirect to it."""

import fnmatch
import glob
import os
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext, suppress
from functools import cached_property, partial
from pathlib import Path

import pytest

from caulk.sandbox.control_plane import ControlPlane
from caulk.sandbox.redirect import Redirect

_ASKS_FOR_FIXTURES = re.compile(
    rb"\bdef \w+\([^)]{0,2000}?\b(?:operate|control_plane)\b|\bproxy\.kubeconfig"
)
_NODES = 3
_CLIENT_LIBRARIES = ("kr8s", "kubernetes", "kubernetes_asyncio", "lightkube", "pykube")


class Session:
    """Starts nothing until it is needed, since every pytest run beside caulk has a session."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._stack = ExitStack()
        config.add_cleanup(self._stack.close)

    @cached_property
    def redirect(self) -> Redirect:
        redirect = Redirect(lambda: self._stack.enter_context(ControlPlane()))
        return self._stack.enter_context(closing(redirect))

    @cached_property
    def with_nodes(self) -> ControlPlane:
        """A second control plane, since controllers would overwrite a status written by hand."""
        if self.redirect.read_early:
            message = (
                "a module read the kubeconfig while it was imported, so its client leads to the "
                "control plane without nodes. For tests that use `nodes`, make the client when it "
                "is needed"
            )
            warnings.warn(message, pytest.PytestWarning, stacklevel=1)
        return self._stack.enter_context(ControlPlane(nodes=_NODES))

    def importing(self) -> AbstractContextManager[None]:
        """Wraps the import of conftests and tests, and so of the operator that they test."""
        return self.redirect.applied(start_on_use=True) if self._uses_fixtures else nullcontext()

    def check_imports(self, items: Sequence[pytest.Item]) -> None:
        """Warns if an operator is to run, and another client may have been made too early."""
        operates = any("operate" in getattr(item, "fixturenames", ()) for item in items)
        clients = ", ".join(name for name in _CLIENT_LIBRARIES if name in sys.modules)
        if operates and clients and not self._uses_fixtures:
            message = (
                f"caulk learnt only after importing {clients} that these tests use `operate`, so a "
                "client that was made on import still leads to your own cluster. To have it reach "
                "the sandbox, define a fixture that takes `operate` in conftest.py"
            )
            warnings.warn(message, pytest.PytestWarning, stacklevel=1)

    @cached_property
    def _uses_fixtures(self) -> bool:
        """Whether the tests use our fixtures.

        It reads their source, because pytest knows only after importing them. Other runs must be
        left alone, as their tests may be meant for a real cluster.
        """
        for path in _python_files(self._config):
            with suppress(OSError):
                if _ASKS_FOR_FIXTURES.search(path.read_bytes()):
                    return True
        return False


def _python_files(config: pytest.Config) -> Iterator[Path]:
    """The Python files that pytest will collect from, and the conftests and helpers above them."""
    here, root = config.invocation_params.dir, config.rootpath
    # An option that a conftest will add is not known yet, so its value looks like a path.
    given = [here / each.partition("::")[0] for each in config.known_args_namespace.file_or_dir]
    starts = [path for path in given if os.path.exists(path)]  # noqa: PTH110 (never raises)
    if not starts and here == root:
        matches = partial(glob.glob, root_dir=root, recursive=True)
        patterns = config.getini("testpaths")
        starts = [root / name for each in patterns for name in matches(each)]
    skipped = [*config.getini("norecursedirs"), "__pycache__", "site-packages"]
    tests = config.getini("python_files")
    for start in starts or [here]:
        for above in (each for each in start.parents if each.is_relative_to(root)):
            yield from (path for path in above.glob("*.py") if not any(map(path.match, tests)))
        if start.suffix == ".py":
            yield start
        for folder, folders, files in os.walk(start):
            folders[:] = [f for f in folders if not any(fnmatch.fnmatch(f, s) for s in skipped)]
            yield from (Path(folder, name) for name in files if name.endswith(".py"))
