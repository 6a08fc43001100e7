import caulk
from caulk.sandbox.programs import find_series
from examples.welcome import ConfigMap, Deployment, Welcome, WelcomeSpec, app
from tests.support import Event


async def test_the_page_follows_the_guest_list_until_the_welcome_is_over(
    operate, kube, monkeypatch
):
    monkeypatch.setenv("PATH", str(find_series("helm", "4").parent), prepend=":")
    operator = await operate(app)
    party = Welcome(metadata=caulk.ObjectMeta(name="party"), spec=WelcomeSpec(guest_list="guests"))
    await kube.create(party)
    await kube.create(ConfigMap("guests", data={"Ada": ""}))
    await operator.quiet(timeout=80)
    await kube.patch(ConfigMap("guests"), {"data": {"Grace": ""}})
    await operator.quiet(timeout=80)

    party = await kube.get(Welcome, "party")
    assert (await kube.get(ConfigMap, "party"))["data"] == {"index.html": "Welcome, Ada and Grace"}
    assert (party.status.revision, party.status.notes) == (
        2,
        f"Visit http://party.{kube.namespace}.svc",
    )
    assert sorted(event["message"] for event in await kube.list(Event)) == [
        "About to install, for 1 guests",
        "About to upgrade, for 2 guests",
    ]

    await kube.delete(party)
    await operator.quiet(timeout=80)
    assert (await kube.get(Welcome, "party"), await kube.get(Deployment, "party")) == (None, None)
