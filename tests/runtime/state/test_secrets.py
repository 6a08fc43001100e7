import base64
import json
import weakref
from urllib.parse import quote

import pytest
from lightkube.resources import core_v1

import caulk
from caulk.kube import secrecy
from caulk.runtime.state import shared_secrets
from caulk.runtime.state.secrets import SeenSecrets
from caulk.runtime.state.shared_secrets import RECENT_PASSES, SharedSecrets
from tests.support import Secret, widget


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


@pytest.fixture
def searched(monkeypatch):
    """The texts of the values that have been searched."""
    texts, search = [], shared_secrets.credentials_of
    monkeypatch.setattr(
        shared_secrets, "credentials_of", lambda value: texts.append(value.text) or search(value)
    )
    return texts


def one_pass(shared, text, *bodies, public=()):
    secrets = SeenSecrets([*bodies], {*public}, shared)
    hidden = secrets.hide(text)
    secrets.forget()
    return hidden


def test_passes_share_a_search_but_not_what_they_have_read_or_revealed(searched):
    shared, secret = SharedSecrets(), body(password="hunter2")
    assert one_pass(shared, "hunter2", secret, public=["hunter2"]) == "hunter2"
    assert one_pass(shared, "hunter2", secret) == "[secret]"
    assert one_pass(shared, "hunter2", body(token="hunter2")) == "[secret]"
    assert len(searched) == 1
    assert one_pass(shared, "hunter2", body(username="hunter2")) == "hunter2"


def test_a_search_is_dropped_soon_after_its_last_use():
    shared = SharedSecrets()
    one_pass(shared, "text", body(password="hunter2"))
    for _ in range(RECENT_PASSES):
        assert len(shared) == 1
        one_pass(shared, "text")
    assert len(shared) == 0


@pytest.mark.parametrize("length", [3, 31, 32, 33, 4096])
def test_a_text_that_is_nothing_but_a_credential_is_hidden_at_any_length(length):
    value = ("aB3" * length)[:length]
    secrets = SeenSecrets([body(password=value)])
    assert (secrets.hide("xyz"), secrets.hide(value)) == ("xyz", "[secret]")


class Doubling(caulk.Resource, api="v1", kind="Secret"):
    data: dict[str, str] = {}

    def __post_init__(self):
        self.data["value"] *= 2


@pytest.mark.parametrize("model", [Secret, core_v1.Secret, Doubling])
def test_each_pass_gets_its_own_copy_of_a_large_secret(model):
    shared, large = SharedSecrets(), json.dumps(Secret("s", data={"value": "QUJD" * 50_000}))
    for _ in range(3):
        secrets = SeenSecrets(shared=shared)
        found = secrets.read(model, large.encode())
        data = found["data"] if model is Secret else found.data
        assert len(data.pop("value")) == (400_000 if model is Doubling else 200_000)
        assert secrets.hide("ABC" * 50_000) == "[secret]"
        secrets.forget()


async def test_a_rotation_is_searched_once_and_forgotten_when_the_passes_end(
    rig, kube, searched, monkeypatch
):
    held = weakref.WeakSet()
    get = SharedSecrets.get
    monkeypatch.setattr(SharedSecrets, "get", lambda *a: held.add(found := get(*a)) or found)

    async def reconcile(w, ctx):
        password = base64.b64decode((await ctx.get(Secret, "s"))["data"]["password"]).decode()
        w.status.seen = f"{password} of {len(password)}"

    await kube.apply(Secret("s", stringData={"password": "hunter2"}))
    await rig.start(reconcile, reads=[Secret], workers=1)
    for name in "abc":
        await rig.create(widget(name))
    searched.clear()
    await kube.apply(Secret("s", stringData={"password": "swordfish"}))
    await rig.running.quiet()
    assert [(await rig.get(name)).status.seen for name in "abc"] == ["[secret] of 9"] * 3
    assert (len(searched), len(held)) == (1, 0)
