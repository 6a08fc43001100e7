"""A small certificate authority, for servers and clients that only have to trust each other.

Importing this costs about 9 MiB for `cryptography`, so import it where it is used.
"""

import codecs
import ipaddress
import ssl
import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Self, TypeAlias

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.utils import CryptographyDeprecationWarning
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from caulk.kube.errors import ConfigError, UsageError

_YEAR = timedelta(days=365)
_CLOCK_SKEW = timedelta(hours=1)
_LONGEST_COMMON_NAME = 64

_SigningKey: TypeAlias = ec.EllipticCurvePrivateKey | rsa.RSAPrivateKey


@dataclass(frozen=True, slots=True)
class Identity:
    """A certificate and its private key, as PEM."""

    certificate: bytes
    key: bytes = field(repr=False)

    def load_into(self, context: ssl.SSLContext) -> None:
        # The ssl module reads keys only from files. This one is private and short-lived.
        with tempfile.NamedTemporaryFile() as file:
            file.write(self.certificate + self.key)
            file.flush()
            context.load_cert_chain(file.name)


class Authority:
    """Issues certificates. Its own key stays in memory, unless you save its `identity`."""

    def __init__(self, name: str = "caulk", *, lifetime: timedelta = 10 * _YEAR) -> None:
        self._key: _SigningKey = _new_key()
        self._name = _subject(name)
        self._key_id = x509.SubjectKeyIdentifier.from_public_key(self._key.public_key())
        self.certificate: bytes = self._sign(
            self._draft(self._name, self._key, lifetime)
            .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
            .add_extension(_key_usage(signs_certificates=True), critical=True)
        )
        """The authority's certificate as PEM, which the other side must trust."""

    @classmethod
    def load(cls, certificate: bytes, key: bytes) -> Self:
        """Loads an authority from PEM, such as ``tls.crt`` and ``tls.key`` in a Secret.

        Raises `ConfigError` if they are not a certificate and its key.
        """
        certificate = certificate.removeprefix(codecs.BOM_UTF8)
        try:
            # Cluster API gives its authorities the serial number 0, which draws a warning.
            with warnings.catch_warnings(action="ignore", category=CryptographyDeprecationWarning):
                own = x509.load_pem_x509_certificate(certificate)
            key_identifier = _key_identifier(own)
            signer = serialization.load_pem_private_key(key, password=None)
        except (ValueError, TypeError, UnsupportedAlgorithm):
            raise ConfigError("an authority is a certificate and a plain key, as PEM") from None
        if not isinstance(signer, _SigningKey) or signer.public_key() != own.public_key():
            raise ConfigError("an authority's key must be its certificate's, and RSA or ECDSA")
        self = cls.__new__(cls)
        self._key, self._name, self.certificate = signer, own.subject, certificate
        self._key_id = key_identifier
        return self

    @property
    def identity(self) -> Identity:
        """The authority's certificate and key, in the form that `load` takes."""
        return Identity(self.certificate, _pem(self._key))

    def server(self, *hosts: str, lifetime: timedelta = _YEAR) -> Identity:
        """Issues a certificate for a server that is reached at these DNS names or addresses."""
        if not hosts:
            raise UsageError("a server certificate needs at least one host name or address")
        purposes = [ExtendedKeyUsageOID.SERVER_AUTH]
        return self._issue(_subject(hosts[0][:_LONGEST_COMMON_NAME]), purposes, hosts, lifetime)

    def client(
        self, user: str, groups: Sequence[str] = (), *, lifetime: timedelta = _YEAR
    ) -> Identity:
        """Issues a certificate with which an API server knows a client as this user and groups."""
        return self._issue(_subject(user, groups), [ExtendedKeyUsageOID.CLIENT_AUTH], (), lifetime)

    def trust(self) -> ssl.SSLContext:
        """A client's context that trusts this authority and no other."""
        return ssl.create_default_context(cadata=self.certificate.decode())

    def _issue(
        self,
        subject: x509.Name,
        purposes: Sequence[x509.ObjectIdentifier],
        hosts: Sequence[str],
        lifetime: timedelta,
    ) -> Identity:
        key = _new_key()
        draft = (
            self._draft(subject, key, lifetime)
            .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
            .add_extension(_key_usage(signs_certificates=False), critical=True)
            .add_extension(x509.ExtendedKeyUsage(purposes), critical=False)
        )
        if hosts:
            names = x509.SubjectAlternativeName([_host(host) for host in hosts])
            draft = draft.add_extension(names, critical=False)
        return Identity(self._sign(draft), _pem(key))

    def _draft(
        self, subject: x509.Name, key: _SigningKey, lifetime: timedelta
    ) -> x509.CertificateBuilder:
        now = datetime.now(UTC)
        # Python 3.13 and later refuse certificates that lack the two key identifiers.
        own = x509.SubjectKeyIdentifier.from_public_key(key.public_key())
        issuers = x509.AuthorityKeyIdentifier.from_issuer_subject_key_identifier(self._key_id)
        return (
            x509.CertificateBuilder()
            .subject_name(subject)
            .issuer_name(self._name)
            .public_key(key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(min(now, now + lifetime) - _CLOCK_SKEW)
            .not_valid_after(now + lifetime)
            .add_extension(own, critical=False)
            .add_extension(issuers, critical=False)
        )

    def _sign(self, draft: x509.CertificateBuilder) -> bytes:
        return draft.sign(self._key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


def private_key() -> bytes:
    """A new key without a certificate, as PEM: one to sign tokens with, for example."""
    return _pem(_new_key())


def _key_identifier(authority: x509.Certificate) -> x509.SubjectKeyIdentifier:
    """Returns the authority's stated key identifier, and derives one only if it has none.

    Tools derive it from the key in different ways, and OpenSSL looks an issuer up by it.
    """
    try:
        return authority.extensions.get_extension_for_class(x509.SubjectKeyIdentifier).value
    except x509.ExtensionNotFound:
        return x509.SubjectKeyIdentifier.from_public_key(authority.public_key())


def issue_peer(authority: Authority, host: str) -> Identity:
    """Issues a certificate for a server that is also its own client, as etcd is. Not public."""
    purposes = [ExtendedKeyUsageOID.SERVER_AUTH, ExtendedKeyUsageOID.CLIENT_AUTH]
    issue = authority._issue  # noqa: SLF001 (unwraps the public class)
    return issue(_subject(host), purposes, [host], _YEAR)


def _new_key() -> ec.EllipticCurvePrivateKey:
    return ec.generate_private_key(ec.SECP256R1())


def _pem(key: _SigningKey) -> bytes:
    # Kubernetes cannot derive a token verifier from a PKCS #8 key.
    return key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )


def _subject(name: str, groups: Sequence[str] = ()) -> x509.Name:
    if not 0 < len(name.encode()) <= _LONGEST_COMMON_NAME:
        raise UsageError(f"a certificate's name takes 1 to {_LONGEST_COMMON_NAME} bytes: {name!r}")
    organizations = [x509.NameAttribute(NameOID.ORGANIZATION_NAME, group) for group in groups]
    return x509.Name([*organizations, x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _host(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host)


def _key_usage(*, signs_certificates: bool) -> x509.KeyUsage:
    return x509.KeyUsage(
        digital_signature=True,
        key_cert_sign=signs_certificates,
        crl_sign=False,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )
