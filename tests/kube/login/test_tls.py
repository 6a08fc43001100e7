import os
import ssl
import tempfile
import weakref
from datetime import timedelta

import pytest
from cryptography.hazmat.primitives import serialization

from caulk.kube.certificates import Authority
from caulk.kube.errors import ConfigError, Unreachable
from caulk.kube.login.config import Config
from caulk.kube.login.credentials import CERTIFICATE_FILE_INTERVAL
from caulk.kube.login.tls import KeyPair, client_context
from tests.kube.peers import Clock, cut_after, listening, opened, reply, scripted, serving_as

AUTHORITY = Authority()
SERVER = AUTHORITY.server("127.0.0.1")
CLIENT = AUTHORITY.client("ann")


@pytest.mark.parametrize(
    "trust",
    [
        {"certificate_authority": "\ufeff# Főtanúsítvány\r\n".encode() + AUTHORITY.certificate},
        {"certificate_authority": AUTHORITY.certificate.replace(b"\n", b"\r\n")},
        {"certificate_authority": Authority("other").certificate + AUTHORITY.certificate},
        {"certificate_authority": SERVER.certificate},
        {"insecure_skip_tls_verify": True},
    ],
    ids=["commented", "windows", "bundle", "pinned", "insecure"],
)
async def test_what_go_trusts_is_trusted(trust):
    async with (
        scripted(reply(), tls=serving_as(SERVER)) as peer,
        opened(Config(server=peer.url, **trust)) as transport,
    ):
        assert (await transport.request("GET", "/")).status == 200


@pytest.mark.parametrize(
    ("server", "authority", "why"),
    [
        (SERVER, None, "unable to get local issuer"),
        (SERVER, Authority("other").certificate, "unable to get local issuer"),
        (AUTHORITY.server("elsewhere"), AUTHORITY.certificate, "mismatch"),
        (AUTHORITY.server("127.0.0.1", lifetime=-timedelta(1)), AUTHORITY.certificate, "expired"),
    ],
    ids=["system", "stranger", "name", "expired"],
)
async def test_chain_name_and_expiry_are_checked(server, authority, why):
    async with (
        scripted(reply(), tls=serving_as(server)) as peer,
        opened(Config(server=peer.url, certificate_authority=authority)) as transport,
    ):
        with pytest.raises(Unreachable, match=f"its certificate is not trusted .*{why}"):
            await transport.request("GET", "/")
        assert transport.statistics().requests == 1


async def test_https_to_a_plain_server_is_explained():
    async def answer_in_the_clear(reader, writer):
        await reader.read(4096)
        writer.write(reply(400))

    async with (
        listening(answer_in_the_clear) as port,
        opened(Config(server=f"https://127.0.0.1:{port}", insecure_skip_tls_verify=True)) as plain,
    ):
        with pytest.raises(Unreachable, match=r"TLS failed .* http against https"):
            await plain.request("GET", "/")


async def test_a_handshake_that_is_cut_is_tried_again():
    async with listening(cut_after()) as port:
        config = Config(server=f"https://127.0.0.1:{port}", insecure_skip_tls_verify=True)
        async with opened(config, retries=1) as transport:
            with pytest.raises(Unreachable, match="the connection broke"):
                await transport.request("POST", "/")
            assert transport.statistics().requests == 2


async def test_a_new_authority_takes_over_on_new_connections(tmp_path):
    file, clock = tmp_path / "ca.crt", Clock()
    file.write_bytes(AUTHORITY.certificate)
    async with (
        scripted(reply(), tls=serving_as(SERVER)) as peer,
        opened(Config(server=peer.url, certificate_authority=file), clock) as transport,
    ):
        for _ in range(2):
            await transport.request("GET", "/")
            clock.now += CERTIFICATE_FILE_INTERVAL
        assert peer.connections == 1
        file.write_bytes(Authority("next").certificate)
        with pytest.raises(Unreachable, match="not trusted"):
            await transport.request("GET", "/")


def test_a_context_is_lenient_and_holds_only_the_given_authority():
    context = client_context(AUTHORITY.certificate, None)
    assert not context.verify_flags & ssl.VERIFY_X509_STRICT
    assert context.cert_store_stats()["x509"] == 1


def test_only_equal_contexts_are_shared_and_only_while_they_are_held():
    public = client_context(None, None)
    assert client_context(None, None) is public
    assert client_context(None, KeyPair(CLIENT.certificate, CLIENT.key)) is not public
    assert client_context(None, None, verify=False) is not public
    assert client_context(AUTHORITY.certificate, None) is not public
    assert public.verify_mode == ssl.CERT_REQUIRED
    unheld = weakref.ref(client_context(AUTHORITY.certificate, None, verify=False))
    assert unheld() is None


ENCRYPTED = serialization.load_pem_private_key(CLIENT.key, None).private_bytes(
    serialization.Encoding.PEM,
    serialization.PrivateFormat.PKCS8,
    serialization.BestAvailableEncryption(b"x"),
)


@pytest.mark.parametrize(
    ("authority", "certificate", "key", "complaint"),
    [
        (b"", CLIENT.certificate, CLIENT.key, "authority is not a PEM certificate"),
        (CLIENT.key, CLIENT.certificate, CLIENT.key, "authority is not a PEM certificate"),
        (AUTHORITY.certificate, CLIENT.certificate, SERVER.key, "give a matching pair"),
        (AUTHORITY.certificate, CLIENT.key, CLIENT.certificate, "unusable"),
        (AUTHORITY.certificate, CLIENT.certificate, ENCRYPTED, "encrypted"),
    ],
    ids=["empty", "key as authority", "mismatch", "swapped", "encrypted"],
)
def test_bad_material_is_explained(authority, certificate, key, complaint):
    with pytest.raises(ConfigError, match=complaint):
        client_context(authority, KeyPair(certificate, key))


def test_without_memory_files_no_key_is_left_on_disk(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "memfd_create", raising=False)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    client_context(AUTHORITY.certificate, KeyPair(CLIENT.certificate, CLIENT.key))
    with pytest.raises(ConfigError, match="matching pair"):
        client_context(AUTHORITY.certificate, KeyPair(CLIENT.certificate, SERVER.key))
    assert list(tmp_path.iterdir()) == []
