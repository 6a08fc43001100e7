import aiohttp
import pytest
from cryptography.hazmat.primitives import serialization

from caulk.kube.certificates import Authority, Identity
from caulk.kube.errors import ConfigError
from caulk.runtime.serving.certificates import serving_context
from tests.runtime.serving.support import ask, mount


async def trusted_by(authority, address):
    try:
        return (await ask(f"127.0.0.1:{address.port}", "/", tls=authority.trust())).status == 200
    except aiohttp.ClientConnectorCertificateError:
        return False


@pytest.mark.both_loops
async def test_a_swapped_secret_is_served_at_the_next_handshake(listening, tmp_path):
    old, new = Authority("old"), Authority("new")
    mount(tmp_path, old.server("127.0.0.1"))
    async with listening(tls=serving_context(tmp_path, "tls.crt", "tls.key")) as address:
        assert await trusted_by(old, address)
        mount(tmp_path, new.server("127.0.0.1"))
        assert await trusted_by(new, address)
        assert not await trusted_by(old, address)


async def test_the_last_good_pair_is_served_until_a_new_one_is_whole(listening, tmp_path, caplog):
    old, new = Authority("old"), Authority("new")
    mount(tmp_path, old.server("127.0.0.1"))
    certificate, key, coming = tmp_path / "tls.crt", tmp_path / "tls.key", new.server("127.0.0.1")
    async with listening(tls=serving_context(tmp_path, "tls.crt", "tls.key")) as address:
        for step in (
            lambda: certificate.write_bytes(coming.certificate[:200]),
            lambda: certificate.write_bytes(coming.certificate),
            key.unlink,
        ):
            step()
            assert await trusted_by(old, address)
            assert await trusted_by(old, address)
        key.write_bytes(coming.key)
        assert await trusted_by(new, address)
    assert caplog.text.count("Keeping the last good certificate") == 3


def test_what_is_wrong_at_the_start_is_named(tmp_path):
    good, other = Authority().server("a"), Authority().server("b")
    encrypted = serialization.load_pem_private_key(good.key, None).private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(b"password"),
    )
    with pytest.raises(ConfigError, match=r"cannot read .*tls\.crt: No such file"):
        serving_context(tmp_path, "tls.crt", "tls.key")
    for identity, complaint in (
        (Identity(good.certificate, other.key), r"tls\.key is not the key of .*tls\.crt"),
        (Identity(good.certificate, encrypted), r"tls\.key is encrypted"),
        (Identity(b"", good.key), "not a usable certificate and key in PEM format"),
    ):
        mount(tmp_path, identity)
        with pytest.raises(ConfigError, match=complaint):
            serving_context(tmp_path, "tls.crt", "tls.key")


@pytest.mark.parametrize(("start", "newline"), [(b"", b"\r\n"), (b"\xef\xbb\xbf", b"\n")])
async def test_files_saved_on_windows_are_read(listening, tmp_path, start, newline):
    made = (authority := Authority()).server("127.0.0.1")
    saved = (start + pem.replace(b"\n", newline) for pem in (made.certificate, made.key))
    mount(tmp_path, Identity(*saved))
    async with listening(tls=serving_context(tmp_path, "tls.crt", "tls.key")) as address:
        assert await trusted_by(authority, address)
