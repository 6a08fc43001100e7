"""Reading the small files that configure a connection."""

from pathlib import Path

from caulk.formats.errors import FormatError
from caulk.formats.text import decode
from caulk.kube.errors import ConfigError
from caulk.kube.limits import MIB

LARGEST_FILE = 16 * MIB


def read_file(path: Path, what: str) -> bytes:
    """The bytes of a file, which errors call `what`."""
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise ConfigError(f"cannot read the {what} {path}: {error.strerror}") from None
    if len(content) > LARGEST_FILE:
        raise ConfigError(f"the {what} {path} is over {LARGEST_FILE // MIB} MiB: check the path")
    return content


def read_word(path: Path, what: str) -> str:
    """Reads a file that holds one value, without the byte order mark or line end around it.

    Bytes that are not text are refused, since replacing them would change a credential.
    """
    try:
        word = decode(read_file(path, what), source=f"the {what} {path}").strip()
    except FormatError as error:
        raise ConfigError(str(error)) from None
    if not word:
        raise ConfigError(f"the {what} {path} is empty")
    return word
