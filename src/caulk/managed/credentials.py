"""A ProviderConfig's credentials, from a Secret, a file or the environment."""

import os
import stat
from pathlib import Path

from caulk.formats.errors import FormatError
from caulk.formats.text import decode
from caulk.kube.errors import ConfigError, Error
from caulk.managed.connections import ConfigKey
from caulk.managed.models import Config, CredentialsSpec
from caulk.managed.secrets import SecretReader
from caulk.managed.state import ResourceState
from caulk.runtime.api import Context, Wait
from caulk.runtime.library import secrets_of

LARGEST_FILE = 1024 * 1024
"""As much as a Secret can hold."""

_FIELDS = {"Secret": "secretRef", "Filesystem": "fs", "Environment": "env"}


async def read(ctx: Context, config: Config, *, shared: bool) -> str:
    """Returns the credentials as text, without a byte order mark or surrounding space.

    They are read again for each pass. The users of a `shared` config are not told where they are.
    """
    given, secret_reader = config.spec.credentials, SecretReader(ctx, config.metadata.namespace)
    if not shared:
        return await _read(given, secret_reader)
    seen = secrets_of(ctx).bodies
    before = len(seen)
    try:
        text = await _read(given, secret_reader)
    except (Error, Wait) as error:
        message = f"the credentials of {ConfigKey.of(config)} cannot be read"
        if message not in str(ResourceState.of(ctx).last_error):
            ctx.log.warning("%s: %s", message, error)
        raise ConfigError(f"{message}: the provider's log says why") from None
    # If the Secret's other values were hidden too, a tenant could test guesses at them by seeing
    # which parts of its own text come back hidden.
    del seen[before:]
    secret_reader.conceal(text)
    return text


async def _read(given: CredentialsSpec, secret_reader: SecretReader) -> str:
    if secret_reader.namespace and given.source != "Secret":
        raise ConfigError(
            f"credentials.source {given.source} is not allowed in a namespace, since the "
            "provider's files and variables are not that namespace's: use Secret"
        )
    if given.source not in _FIELDS:
        raise ConfigError(
            f"credentials.source {given.source} is not supported: "
            "use Secret, Filesystem or Environment"
        )
    if given.source == "Secret" and (ref := given.secret_ref):
        where = f"Secret {ref.namespace or secret_reader.namespace}/{ref.name}"
        data = await secret_reader.value(ref)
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
