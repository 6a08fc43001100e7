"""Authorities that other tools made. OpenSSL makes them here, and judges what caulk issues."""

import hashlib
import shutil
import subprocess

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

import caulk

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl command")

# Cluster API's: RSA, serial number 0, a PrintableString for a name, and these extensions.
CONFIG = """
[req]
prompt = no
string_mask = default
distinguished_name = name
x509_extensions = extensions
[name]
CN = kubernetes
[extensions]
basicConstraints = critical, CA:true, pathlen:0
keyUsage = critical, keyEncipherment, digitalSignature, keyCertSign
subjectKeyIdentifier = {identifier}
"""


@pytest.fixture(scope="module")
def key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def openssl(folder, line):
    done = subprocess.run(["openssl", *line.split()], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("derived_by", ["sha256", "sha1", "nothing"])
def test_openssl_accepts_what_a_loaded_authority_issues(tmp_path, key, derived_by):
    """Go has cut the identifier from a SHA-256 of the key since 1.25, and used SHA-1 before."""
    public = key.public_key().public_bytes(
        serialization.Encoding.DER, serialization.PublicFormat.PKCS1
    )
    identified = derived_by != "nothing"
    identifier = hashlib.new(derived_by, public).hexdigest()[:40] if identified else "none"
    pem = key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.TraditionalOpenSSL,
        serialization.NoEncryption(),
    )
    (tmp_path / "ca.key").write_bytes(pem)
    (tmp_path / "config").write_text(CONFIG.format(identifier=identifier))
    openssl(tmp_path, "req -x509 -config config -key ca.key -set_serial 0 -out ca.crt")
    assert ("Key Identifier" in openssl(tmp_path, "x509 -in ca.crt -text")) == identified

    authority = caulk.Authority.load((tmp_path / "ca.crt").read_bytes(), pem)
    strict = "-x509_strict" if identified else ""  # which refuses the authority itself otherwise
    issued = {"sslserver": authority.server("a.test"), "sslclient": authority.client("admin")}
    for purpose, identity in issued.items():
        (tmp_path / "issued.crt").write_bytes(identity.certificate)
        verdict = openssl(tmp_path, f"verify {strict} -purpose {purpose} -CAfile ca.crt issued.crt")
        assert verdict == "issued.crt: OK\n"
