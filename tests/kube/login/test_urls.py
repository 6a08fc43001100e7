"""A URL that is read without yarl means what it would with it."""

import itertools
import re

from caulk.kube.errors import ConfigError
from caulk.kube.login import urls

SCHEMES = "https", "http", "HTTPS", "ftp"
HOSTS = "a", "A.b", "a.b.", "-a-", "a..b", "a_b", "10.0.0.1", "010.1", "[::1]", "ß.de", "a" * 64, ""
ENDINGS = "", "/", ":80", ":443/", ":0", ":080", ":65535", ":65536", ":", "//", "/a b", "?a", "\n"


def read(text):
    try:
        return urls.parse_server_url(text)
    except ConfigError as error:
        return str(error)


def test_plain_urls_are_read_as_yarl_reads_them(monkeypatch):
    texts = [f"{a}://{b}{c}" for a, b, c in itertools.product(SCHEMES, HOSTS, ENDINGS)]
    ours = {text: read(text) for text in texts}
    assert ours["https://10.0.0.1:443/"] == ("https", "10.0.0.1", 443, "10.0.0.1", "")
    assert ours["http://[::1]:443/"] == ("http", "::1", 443, "[::1]:443", "")
    monkeypatch.setattr(urls, "_PLAIN", re.compile("(?!)"))
    assert ours == {text: read(text) for text in texts}
