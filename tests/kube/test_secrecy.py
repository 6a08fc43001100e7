"""The real server quotes what it refuses. None of that may reach an error."""

import base64
import enum
import traceback

import pytest

import caulk
from caulk.kube.secrecy import has_escapes, hide, spellings
from tests.support import Secret

SENT, KEPT, NUMBER = "hunter2-sent", "hunter2-kept", 80417735


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def assert_hidden(error):
    causes = getattr(error, "causes", ())
    said = f"{''.join(traceback.format_exception(error))} {error!r} {error.args} {causes}"
    for value in (SENT, KEPT, encoded(SENT), encoded(KEPT), str(NUMBER)):
        assert value not in said


WRONG = {
    "not base64": {"data": {"k": SENT}},
    "a number": {"data": {"k": NUMBER}},
    "a number as text": {"stringData": {"k": NUMBER, "other": SENT}},
    "nested": {"stringData": {"k": {"inner": SENT}}},
    "a list": {"data": {"k": [SENT]}},
    "no keys": {"stringData": SENT},
    "a list for keys": {"data": [encoded(SENT)]},
    "a bad key": {"stringData": {"bad key": SENT}},
    "wrong elsewhere": {"stringData": {"k": SENT}, "immutable": "yes"},
    "also a label": {"stringData": {"k": SENT}, "metadata": {"labels": {"k": f"{SENT}!"}}},
    "long": {"stringData": {"k": f"{SENT} " * 2000}, "immutable": "yes"},
}


@pytest.mark.parametrize("wrong", WRONG.values(), ids=WRONG)
async def test_no_value_of_a_secret_shows_in_the_refusal_of_any_write(kube, wrong):
    made = await kube.create(Secret("a", stringData={"kept": KEPT}))
    steps = [
        {"op": "add", "path": "/metadata/labels", "value": value["labels"]}
        if field == "metadata"
        else {"op": "add", "path": f"/{field}", "value": value}
        for field, value in wrong.items()
    ]
    path = f"/api/v1/namespaces/{kube.namespace}/secrets/a"
    for write in (
        lambda: kube.create(Secret("b", **wrong)),
        lambda: kube.apply(Secret("a", **wrong)),
        lambda: kube.replace(Secret("a", **wrong)),
        lambda: kube.patch(made, wrong),
        lambda: kube.patch(made, steps),
        lambda: kube.request("PATCH", path, wrong, content_type="application/merge-patch+json"),
    ):
        with pytest.raises(caulk.ApiError) as refusal:
            await write()
        assert_hidden(refusal.value)


async def test_a_refusal_still_says_what_is_wrong(kube):
    with pytest.raises(caulk.Invalid, match=r"data\[bad key\]"):
        await kube.create(Secret("a", stringData={"bad key": SENT}))


async def test_a_misfit_does_not_quote_the_value_that_does_not_fit(kube):
    class Choice(caulk.Resource, api="v1", kind="Secret"):
        data: dict[str, enum.Enum("Only", {"A": "a"})]

    await kube.create(Secret("a", stringData={"kept": KEPT}))
    with pytest.raises(caulk.Misfit) as misfit:
        await kube.get(Choice, "a")
    assert_hidden(misfit.value)


AWKWARD = 'hunter2<&>"pä s/\x1b'


@pytest.mark.parametrize(
    ("value", "logged"),
    [
        pytest.param(AWKWARD, r"hunter2\u003c\u0026\u003e\"pä s/\u001b", id="Go's JSON"),
        pytest.param(AWKWARD, r"hunter2<&>\"pä s/\u001b", id="plain JSON"),
        pytest.param(AWKWARD, r"hunter2<&>\"p\u00e4 s/\u001b", id="Python's JSON"),
        pytest.param(AWKWARD, r"hunter2<&>\"pä s/\x1b", id="%q"),
        pytest.param(AWKWARD, r"hunter2<&>\\\"pä s/\\x1b", id="%q in JSON"),
        pytest.param(AWKWARD, r"hunter2\\u003c\\u0026\\u003e\\\"pä s/\\u001b", id="JSON in JSON"),
        pytest.param(AWKWARD, "hunter2%3C%26%3E%22p%C3%A4+s%2F%1B", id="a query"),
        pytest.param("open sesame", "open+sesame", id="a query without a percent sign"),
    ],
)
def test_a_value_is_hidden_however_a_log_escapes_it(value, logged):
    for secret in ({"stringData": {"k": value}}, {"data": {"k": encoded(value)}}):
        spelt = spellings(secret, escaped=has_escapes(logged))
        assert hide(f'key="{logged}"', spelt) == 'key="[secret]"'
