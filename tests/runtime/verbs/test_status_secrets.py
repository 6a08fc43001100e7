"""What a pass takes from a Secret and puts in its status."""

import pytest

import caulk
from tests.support import Event, Secret, condition, widget, writes


async def reports(kube):
    return [each for each in await kube.list(Event) if each["reason"] == "SecretInStatus"]


async def start(rig, kube, reconcile, **values):
    async def reading(w, ctx):
        await ctx.get(Secret, "s")
        reconcile(w, ctx)

    await kube.create(Secret("s", stringData=values))
    await rig.start(reading, reads=[Secret])
    return await rig.create(widget())


async def test_ordinary_values_stay_whole_in_status_conditions_events_and_logs(rig, kube, caplog):
    said = 'IngressClass "nginx" is not for serviceaccounts on port 5432 of orders'

    def reconcile(w, ctx):
        w.status.seen = "cql://orders.svc"
        raise caulk.Fail(said)

    values = {"keyspace": "orders", "class": "nginx", "password": "account", "port": "5432"}
    w = await start(rig, kube, reconcile, **values)
    assert (w.status.seen, condition(w).message) == ("cql://orders.svc", said)
    assert [each["message"] for each in await kube.list(Event)] == [said]
    assert said in caplog.messages


async def test_a_change_to_status_data_is_reported_once_by_its_field(rig, kube, proxy, caplog):
    def reconcile(w, ctx):
        w.status.seen = "postgres://app:swordfish@db"

    w = await start(rig, kube, reconcile, url="postgres://app:swordfish@db")
    await rig.wake()
    assert (w.status.seen, writes(proxy)) == (
        "postgres://app:[secret]@db",
        ["patch widgets/w/status"],
    )
    (event,) = await reports(kube)
    assert (event["type"], event["count"]) == ("Warning", 1)
    assert "in status.seen." in event["message"]
    assert caplog.messages.count(event["message"]) == 1
    assert "swordfish" not in caplog.text + str(event)


async def test_a_revealed_text_stays_whole_and_the_credential_is_hidden_elsewhere(rig, kube):
    def reconcile(w, ctx):
        w.status.seen = ctx.reveal("postgres://db")
        ctx.condition("Tried", True, message="postgres://db refused postgres")

    w = await start(rig, kube, reconcile, password="postgres")
    assert w.status.seen == "postgres://db"
    assert condition(w, "Tried").message == "postgres://db refused [secret]"
    assert await reports(kube) == []


async def test_a_reason_that_holds_a_credential_stays_one_word(rig, kube):
    def reconcile(w, ctx):
        ctx.condition("Tried", True, "hunter22")
        ctx.event("hunter22", "tried")

    w = await start(rig, kube, reconcile, password="hunter22")
    assert (condition(w).status, condition(w, "Tried").reason) == ("True", "Hidden")
    assert [each["reason"] for each in await kube.list(Event)] == ["Hidden"]


@pytest.mark.parametrize("value", [None, 5432])
async def test_only_text_can_be_revealed(rig, kube, value):
    def reconcile(w, ctx):
        with pytest.raises(caulk.UsageError, match="takes a str or bytes"):
            ctx.reveal(value)

    assert condition(await start(rig, kube, reconcile, a="b")).status == "True"
