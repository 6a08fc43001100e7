"""A server's certificate, read again whenever its files have changed."""

import logging
import os
import ssl
from pathlib import Path

from caulk.kube.errors import ConfigError

log = logging.getLogger("caulk")


def serving_context(
    folder: str | os.PathLike[str], cert_name: str, key_name: str
) -> ssl.SSLContext:
    """Returns a context that serves the files as they are at each handshake.

    While they are unusable, it serves the last pair that was good.
    """
    pair = _Pair(Path(folder, cert_name).absolute(), Path(folder, key_name).absolute())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.sni_callback = pair.choose
    return context


def _load(certificate: Path, key: Path) -> ssl.SSLContext:
    for path in (certificate, key):
        try:
            path.open("rb").close()  # OpenSSL's error would not say which file is unreadable.
        except OSError as error:
            raise ConfigError(f"cannot read {path}: {error.strerror}") from None

    # Without this callback, OpenSSL would ask for a password on the terminal.
    def no_password() -> bytes:
        raise ConfigError(f"{key} is encrypted: give a key without a password")

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(certificate, key, no_password)
    except OSError as error:
        reason = getattr(error, "reason", None)
        if reason in ("KEY_VALUES_MISMATCH", "KEY_TYPE_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
            raise ConfigError(f"{key} is not the key of {certificate}") from None
        raise ConfigError(
            f"{certificate} and {key} are not a usable certificate and key in PEM format"
            + (f" ({reason})" if reason else "")
        ) from None
    return context


class _Pair:
    def __init__(self, certificate: Path, key: Path) -> None:
        self._paths = certificate, key
        self._versions = self._look()
        self._context = _load(*self._paths)

    def choose(self, connection: ssl.SSLObject, *_: object) -> None:
        """OpenSSL calls this in every handshake, whether or not the client names a host."""
        if (versions := self._look()) != self._versions:
            self._versions = versions
            try:
                self._context = _load(*self._paths)
                log.info("Serving the new certificate in %s", self._paths[0])
            except ConfigError as error:
                log.warning("Keeping the last good certificate: %s", error)
        connection.context = self._context

    def _look(self) -> list[tuple[int, ...]]:
        """Identifies the files' versions.

        It follows links, which the kubelet swaps to update a Secret.
        """
        try:
            found = [path.stat() for path in self._paths]
        except OSError:
            return []
        return [(each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in found]
