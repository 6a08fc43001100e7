"""What can go wrong in setting a sandbox up."""

from collections.abc import Iterator
from contextlib import contextmanager

from caulk.kube.errors import Error


class SandboxError(Error):
    """A program of the sandbox could not be started, or failed."""


class NotInstalled(SandboxError):
    """A library or program that the sandbox needs is missing. The message says how to get it."""


@contextmanager
def needs_extra() -> Iterator[None]:
    """Explains how to install `caulk[sandbox]` when an import in the block fails."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise NotInstalled(
            f"the sandbox needs the Python module {error.name}: "
            "install caulk with its extra, as 'caulk[sandbox]'"
        ) from None
