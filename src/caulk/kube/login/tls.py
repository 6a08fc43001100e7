"""TLS contexts that trust what Go would trust."""

import os
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn
from weakref import WeakValueDictionary

from caulk.kube.errors import ConfigError

_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[\sA-Za-z0-9+/=]+-----END CERTIFICATE-----")
_DESCRIPTORS = Path("/proc/self/fd")


@dataclass(frozen=True, slots=True)
class KeyPair:
    """A client certificate and its key, as PEM."""

    certificate: bytes = field(repr=False)
    key: bytes = field(repr=False)


_contexts = WeakValueDictionary[object, ssl.SSLContext]()


def client_context(
    authority: bytes | None, pair: KeyPair | None, *, verify: bool = True
) -> ssl.SSLContext:
    """Returns a TLS context. Equal ones are shared while in use, as they are slow and large.

    Sharing is safe, because Python resumes no TLS session unless it is asked to.
    """
    key = (authority or ssl.get_default_verify_paths(), authority is None, pair, verify)
    return _contexts.get(key) or _contexts.setdefault(key, _new_context(authority, pair, verify))


def _new_context(authority: bytes | None, pair: KeyPair | None, verify: bool) -> ssl.SSLContext:
    # This avoids `create_default_context`, which from Python 3.13 refuses the authorities of older
    # clusters because they lack key identifiers.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # Go trusts any certificate that it is given, root or not, and never reads a common name.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.hostname_checks_common_name = False
    if not verify:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    elif authority is None:
        context.load_default_certs()
    else:
        _trust(context, authority)
    if pair is not None:
        _present(context, pair)
    return context


def _trust(context: ssl.SSLContext, authority: bytes) -> None:
    # Python wants ASCII, and bundles often have comments that are not.
    certificates = b"\n".join(_CERTIFICATE.findall(authority)).decode()
    try:
        context.load_verify_locations(cadata=certificates)
    except (ssl.SSLError, ValueError):
        raise ConfigError(
            "the certificate-authority is not a PEM certificate: give the cluster's ca.crt"
        ) from None


def _present(context: ssl.SSLContext, pair: KeyPair) -> None:
    chain = b"\n".join(_CERTIFICATE.findall(pair.certificate))
    with private_file(chain + b"\n") as certificate, private_file(pair.key) as key:
        try:
            context.load_cert_chain(certificate, key, password=_refuse_to_prompt)
        except ssl.SSLError as error:
            if error.reason in ("KEY_VALUES_MISMATCH", "NO_CERTIFICATE_ASSIGNED"):
                raise ConfigError(
                    "the client-key is not the client-certificate's: give a matching pair"
                ) from None
            raise ConfigError(
                "the client-certificate or client-key is unusable "
                f"({error.reason or 'not PEM'}): replace it"
            ) from None


def _refuse_to_prompt() -> NoReturn:
    raise ConfigError("the client-key is encrypted: decrypt it with `openssl pkey`")


@contextmanager
def private_file(content: bytes) -> Iterator[str]:
    """A path to `content`, since `ssl` loads keys only from files. On Linux it is in memory."""
    if hasattr(os, "memfd_create") and _DESCRIPTORS.is_dir():
        with os.fdopen(os.memfd_create("caulk"), "wb") as memory:
            memory.write(content)
            memory.flush()
            yield str(_DESCRIPTORS / str(memory.fileno()))
    else:
        import tempfile  # It brings three compression libraries, which Linux is spared.

        with tempfile.NamedTemporaryFile() as file:
            file.write(content)
            file.flush()
            yield file.name
