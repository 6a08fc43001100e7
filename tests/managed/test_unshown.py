"""A server stops showing a field that the provider does not know to be hidden."""

import pytest

from caulk import managed
from caulk.testing import eventually
from tests.managed.support import annotate, conditions, edit, ready, reasons, troubled, until


def caveat(obj):
    return conditions(obj)["Synced"].get("message", "")


def hiding(mail, hidden):
    class Hiding(mail.example.Mailboxes):
        async def observe(self):
            if seen := await super().observe():
                return managed.Observation({k: v for k, v in seen.state.items() if k not in hidden})
            return None

    return Hiding


async def test_a_field_is_learnt_as_hidden_only_while_it_is(mail, kube):
    hidden = set()
    await mail.start(external=hiding(mail, hidden))
    box = await ready(kube, await mail.make())
    hidden.add("address")
    await until(kube, box, lambda now: "does not show address" in caveat(now))
    await mail.polls()
    assert mail.writes == ["POST", "PUT", "PUT"]
    assert "FieldsNotShown" in await reasons(kube, box)

    await kube.patch(box, annotate("crossplane.io/reconcile-requested-at", "now"))
    await eventually(lambda: len(mail.writes) == 4)

    hidden.clear()
    await until(kube, box, lambda now: not caveat(now))
    del mail.boxes["id-1"]["address"]
    await eventually(lambda: mail.boxes["id-1"].get("address"))


async def test_a_field_that_somebody_keeps_removing_is_not_taken_for_hidden(mail, kube):
    class Undone(mail.example.Mailboxes):
        async def desired(self):
            """This is called as each pass begins."""
            mail.boxes.get("id-1", {}).pop("address", None)
            return await super().desired()

    await mail.start(external=Undone)
    box = await troubled(kube, await mail.make(), "updates are slowed: address")
    assert "unshown" not in box["metadata"]["annotations"]["caulk.dev/external-written"]
    assert mail.writes == ["POST", "PUT", "PUT"]


@pytest.mark.parametrize("writes", [1, 2], ids=["by a create", "by an update"])
async def test_a_field_that_is_removed_before_it_is_learnt_is_cleared(mail, kube, writes):
    class Failing(hiding(mail, {"quota"})):
        late = ()

        async def update(self, wanted):
            if len(mail.writes) == writes and wanted.get("quota"):
                raise managed.Refused("not now")
            return await super().update(wanted)

    running = await mail.start(external=Failing)
    box = await ready(kube, await mail.make()) if writes == 2 else None
    box = await (kube.patch(box, edit(quota=7)) if box else mail.make(given={"quota": 7}))
    await troubled(kube, box, "not now")
    assert mail.boxes["id-1"]["quota"] == 7
    await running.stop()
    await kube.patch(box, edit(quota=None))
    await running.start()
    await ready(kube, box)
    assert not mail.boxes["id-1"].get("quota")
