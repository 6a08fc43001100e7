"""Which regular expressions Python and the server can share."""

import pytest

from caulk.kube.errors import Invalid
from caulk.kube.schemas.patterns import unshared

DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


SHARED = [
    r"^(?P<a>x|\d{2,1000}?)\b$",
    r"(?i)[]\]^-]\.\\1",
    r"(?:a{10}){100}",
    r"[(?=]\++",
    r"\x41{}",
    r"(?s:.)a{2,}",
]
UNSHARED = [
    r"(?=a)",
    r"(?<!a)",
    r"(a)\1",
    r"(?P<a>.)(?P=a)",
    r"a\Z",
    r"a++",
    r"a{2}+",
    r"(?>a)",
    r"(?x)a",
    r"(?#a)",
    r"\u00e9",
    r"[\b]",
    r"a{1001}",
    r"((a{10})b){101}",
    r"\é",
]


@pytest.mark.parametrize("pattern", SHARED + UNSHARED)
def test_the_server_agrees_on_which_patterns_it_can_use(send, definition, pattern):
    crd = definition(str)
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]["pattern"] = (
        pattern
    )
    if pattern in SHARED:
        assert unshared(pattern) is None
        send(DEFINITIONS, crd)
    else:
        assert unshared(pattern)
        with pytest.raises(Invalid, match="must be a valid regular expression"):
            send(DEFINITIONS, crd)


@pytest.mark.parametrize(("pattern", "part"), [("a{,3}", "{,3}"), ("[[:alpha:]]", "[:alpha:]")])
def test_a_pattern_that_go_reads_another_way_is_found(pattern, part):
    assert unshared(pattern) == part
