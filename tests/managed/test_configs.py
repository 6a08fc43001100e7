import caulk
from caulk.testing import eventually
from tests.managed.support import conditions, fresh, gone, put_secret, ready, troubled, until

Usage = caulk.Kind("mail.example.com/v1", "ProviderConfigUsage")


def open_connections(mail):
    return sum(not each.is_closing() for each in mail.transports)


async def test_a_config_outlives_its_resources_even_without_their_usages(mail, kube):
    running = await mail.start()
    box = await ready(kube, await mail.make())
    usage = await kube.get(Usage, box["metadata"]["uid"])
    assert usage["metadata"]["labels"]["crossplane.io/provider-config"] == "default"

    await running.stop()
    for each in (usage, mail.config):
        await kube.delete(each)
    await kube.patch(box, {"metadata": {"annotations": {"crossplane.io/paused": "true"}}})
    await running.start()
    held = await until(kube, mail.config, lambda now: "Terminating" in conditions(now))
    assert (held["status"]["users"], conditions(held)["Terminating"]["reason"]) == (1, "InUse")

    late = await mail.make("late")
    await troubled(kube, late, "takes no new resources")
    await kube.delete(late)
    await kube.delete(box, propagation="Foreground")
    await kube.patch(box, {"metadata": {"annotations": {"crossplane.io/paused": None}}})
    await gone(kube, mail.config)
    assert (mail.boxes, await fresh(kube, box)) == ({}, None)
    await eventually(
        lambda: not running.app.statistics().pools["connect"] and not open_connections(mail)
    )


async def test_a_config_asks_the_server_before_it_goes(mail, kube, proxy):
    await mail.start()
    await until(kube, mail.config, lambda now: now["metadata"].get("finalizers"))
    with proxy.delay_watches(resource="mailboxes"):
        await mail.make()
        await kube.delete(mail.config)
        await until(kube, mail.config, lambda now: "Terminating" in conditions(now))


async def test_a_resource_waits_for_its_config_and_can_move(mail, kube):
    await mail.start()
    box = await mail.make(providerConfigRef={"name": "other"})
    await troubled(kube, box, "ProviderConfig other does not exist")
    other = await mail.configure("other")
    await ready(kube, box)
    await kube.patch(box, {"spec": {"providerConfigRef": {"name": "default"}}})
    await kube.delete(other)
    await gone(kube, other)
    await ready(kube, box)
    assert (await kube.get(Usage, box["metadata"]["uid"]))["providerConfigRef"]["name"] == "default"


async def test_rotated_credentials_replace_the_connection(mail, kube, tmp_path, monkeypatch):
    await mail.start()
    box = await ready(kube, await mail.make())

    async def rotate(token):
        mail.token = token
        await troubled(kube, box, "wrong token")

    await rotate("from-a-secret")
    await put_secret(kube, "token", mail.token)
    await ready(kube, box)

    await rotate("from-a-file")
    await mail.configure(source="Filesystem", fs={"path": str(file := tmp_path / "token")})
    await troubled(kube, box, "No such file")
    file.write_text("from-a-file\r\n", encoding="utf-16")
    await ready(kube, box)

    await rotate("from-a-variable")
    monkeypatch.setenv("MAIL_TOKEN", mail.token)
    await mail.configure(source="Environment", env={"name": "MAIL_TOKEN"})
    await ready(kube, box)
    await eventually(lambda: open_connections(mail) == 1)
