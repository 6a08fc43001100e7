"""A server stops showing a field that the provider does not know to be hidden."""

from caulk import managed
from caulk.testing import eventually
from tests.managed.support import conditions, ready, troubled, until


def caveat(obj):
    return conditions(obj)["Synced"].get("message", "")


async def test_a_field_is_learnt_as_hidden_only_while_it_is(mail, kube):
    hidden = set()

    class Hiding(mail.example.Mailboxes):
        async def observe(self):
            if seen := await super().observe():
                return managed.Observation({k: v for k, v in seen.state.items() if k not in hidden})
            return None

    await mail.start(external=Hiding)
    box = await ready(kube, await mail.make())
    hidden.add("address")
    await until(kube, box, lambda now: "does not show address" in caveat(now))
    await mail.polls()
    assert mail.writes == ["POST", "PUT", "PUT"]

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
