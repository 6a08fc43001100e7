import base64
import json
from urllib.parse import quote

import pytest

from caulk.kube import secrecy
from caulk.runtime.state.secrets import SeenSecrets


def body(**values):
    data = {key: base64.b64encode(value.encode()).decode() for key, value in values.items()}
    return json.dumps({"data": data}).encode()


@pytest.mark.parametrize("value", ["plain", 'a "b"/é', "two\nlines", "50%\\"])
def test_every_spelling_is_hidden_whatever_was_said_before(value):
    secrets = SeenSecrets([body(other="hunter2")])
    assert secrets.hide("hunter2") == secrets.hide("hunter2") == "[secret]"
    assert secrets.hide("100%") == secrets.hide_credentials("100%") == "100%"
    secrets.bodies.append(body(password=value))
    escapes = repr(value)[1:-1], repr(value.encode())[2:-1], json.dumps(value)[1:-1]
    for spelling in (value, *escapes, quote(value, safe="")):
        assert secrets.hide(f"<{spelling}> hunter2") == "<[secret]> [secret]"
        assert secrets.hide_credentials(f"{spelling} hunter2") == "[secret] hunter2"


def test_a_value_is_hidden_without_its_byte_order_mark():
    assert SeenSecrets([body(password="\ufeffhunter2\r\n")]).hide("hunter2") == "[secret]"


def test_only_what_the_text_needs_is_spelt_and_only_once(monkeypatch):
    spelt, spell = [], secrecy._spell
    monkeypatch.setattr(secrecy, "_spell", lambda *given: spelt.append(given) or spell(*given))
    secrets = SeenSecrets([body(password="hunter2")] * 3)
    secrets.hide("")
    assert spelt == []
    for text in ("Available", "ReconcileSuccess"):
        secrets.hide(text)
    assert sorted(spelt) == [("aHVudGVyMg==", False), ("hunter2", False)]


def test_a_copy_outlasts_forgetting():
    secrets = SeenSecrets([body(password="hunter2")])
    secrets.hide("hunter2")
    copy = secrets.copy()
    secrets.forget()
    assert (secrets.hide("hunter2"), copy.hide("hunter2")) == ("hunter2", "[secret]")
