"""A ProviderConfig's credentials, from a Secret, a file or the environment."""

import os
import stat
from pathlib import Path

from caulk.formats.errors import FormatError
from caulk.formats.text import decode
from caulk.kube.errors import ConfigError
from caulk.managed.models import CredentialsSpec
from caulk.managed.secrets import SecretReader

LARGEST_FILE = 1024 * 1024
"""As much as a Secret can hold."""

_FIELDS = {"Secret": "secretRef", "Filesystem": "fs", "Environment": "env"}


async def read(given: CredentialsSpec, secret_reader: SecretReader) -> str:
    """Returns the credentials as text, without a byte order mark or surrounding space.

    They are read again for each pass.
    """
    if given.source not in _FIELDS:
        raise ConfigError(
            f"credentials.source {given.source} is not supported: "
            "use Secret, Filesystem or Environment"
        )
    if given.source == "Secret" and (ref := given.secret_ref):
        where, data = f"Secret {ref.namespace}/{ref.name}", await secret_reader.value(ref)
    elif given.source == "Filesystem" and given.fs:
        where, data = f"the file {given.fs.path}", _file(Path(given.fs.path))
    elif given.source == "Environment" and given.env:
        where = f"the environment variable {given.env.name}"
        data = os.fsencode(os.environ.get(given.env.name, ""))
    else:
        raise ConfigError(
            f"credentials.source {given.source} needs credentials.{_FIELDS[given.source]}"
        )
    try:
        text = decode(data, source=where).strip()
    except FormatError:
        # The original error is dropped, because it may quote part of the credentials.
        raise ConfigError(f"{where} does not hold text") from None
    if not text:
        raise ConfigError(f"{where} holds no credentials")
    secret_reader.conceal(text)
    return text


def _file(path: Path) -> bytes:
    try:
        facts = path.stat()
        if not stat.S_ISREG(facts.st_mode):  # a pipe would block every pass
            raise ConfigError(f"{path} is not a regular file")
        if facts.st_size > LARGEST_FILE:
            raise ConfigError(f"the file {path} is larger than 1 MiB")
        return path.read_bytes()
    except OSError as error:
        raise ConfigError(f"cannot read the file {path}: {error.strerror}") from None
