import ssl
from contextlib import suppress
from datetime import timedelta
from typing import Any

import pytest
from cryptography import x509

import caulk
from caulk.kube.certificates import Authority, Identity, issue_peer
from caulk.kube.errors import UsageError

AUTHORITY = Authority("test")


def handshake(server: Identity, host: str, client: Identity | None = None) -> Any:
    """Connects two strict parties in memory. Returns the client's certificate as received."""
    serving = ssl.create_default_context(
        ssl.Purpose.CLIENT_AUTH, cadata=AUTHORITY.certificate.decode()
    )
    serving.verify_mode = ssl.CERT_OPTIONAL
    server.load_into(serving)
    calling = AUTHORITY.trust()
    if client:
        client.load_into(calling)
    for context in (serving, calling):
        context.verify_flags |= ssl.VERIFY_X509_STRICT

    there, back = ssl.MemoryBIO(), ssl.MemoryBIO()
    caller = calling.wrap_bio(back, there, server_hostname=host)
    callee = serving.wrap_bio(there, back, server_side=True)
    for party in (caller, callee) * 2:
        with suppress(ssl.SSLWantReadError):
            party.do_handshake()
    return callee.getpeercert()


def test_a_server_is_trusted_under_its_own_names_only():
    hosts = f"{'long' * 15}.namespace.svc", "127.0.0.1", "::1"
    server = AUTHORITY.server(*hosts)
    for host in hosts:
        assert handshake(server, host) is None
    with pytest.raises(ssl.SSLCertVerificationError, match="mismatch"):
        handshake(server, "other")


def test_a_client_shows_its_user_and_groups():
    seen = handshake(AUTHORITY.server("a"), "a", AUTHORITY.client("ada", ["x", "y"]))
    assert [pair for (pair,) in seen["subject"]] == [
        ("organizationName", "x"),
        ("organizationName", "y"),
        ("commonName", "ada"),
    ]


def test_a_server_is_a_client_only_if_asked():
    server, peer = AUTHORITY.server("a"), issue_peer(AUTHORITY, "b")
    assert handshake(server, "a", peer)["subjectAltName"] == (("DNS", "b"),)
    with pytest.raises(ssl.SSLCertVerificationError, match="purpose"):
        handshake(server, "a", server)


def test_a_namesake_authority_is_not_trusted():
    with pytest.raises(ssl.SSLCertVerificationError):
        handshake(Authority("test").server("a"), "a")


def test_a_certificate_can_be_issued_already_expired():
    with pytest.raises(ssl.SSLCertVerificationError, match="expired"):
        handshake(AUTHORITY.server("a", lifetime=timedelta(days=-1)), "a")


def test_keys_are_not_printed():
    assert "PRIVATE" not in repr(AUTHORITY.client("ada"))


def test_impossible_names_are_refused():
    with pytest.raises(UsageError, match="at least one host"):
        AUTHORITY.server()
    with pytest.raises(UsageError, match="1 to 64 bytes"):
        AUTHORITY.client("a" * 65)


def test_a_saved_authority_goes_on_issuing():
    first = caulk.Authority("saved")
    again = caulk.Authority.load(first.identity.certificate, first.identity.key)
    issued = x509.load_pem_x509_certificate(again.client("admin").certificate)
    issued.verify_directly_issued_by(x509.load_pem_x509_certificate(first.certificate))


def test_an_authority_that_cannot_sign_is_refused():
    certificate = caulk.Authority().certificate
    with pytest.raises(caulk.ConfigError, match="as PEM"):
        caulk.Authority.load(certificate, b"nonsense")
    with pytest.raises(caulk.ConfigError, match="must be its certificate's"):
        caulk.Authority.load(certificate, caulk.Authority().identity.key)


def test_an_authority_saved_on_windows_can_be_trusted():
    saved = AUTHORITY.identity
    files = [
        b"\xef\xbb\xbf" + pem.replace(b"\n", b"\r\n") for pem in (saved.certificate, saved.key)
    ]
    assert caulk.Authority.load(*files).trust().get_ca_certs() == AUTHORITY.trust().get_ca_certs()
