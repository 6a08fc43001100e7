import asyncio
import signal

import pytest
from aiohttp import web

from caulk import managed
from caulk.testing import eventually
from tests.cli.commands import EXAMPLES, started
from tests.managed.support import (
    FINALIZER,
    annotate,
    conditions,
    edit,
    events,
    fresh,
    gone,
    put_secret,
    ready,
    reasons,
    secret_data,
    troubled,
    until,
)
from tests.support import Secret

NAME = "crossplane.io/external-name"
PENDING = "crossplane.io/external-create-pending"


async def test_the_example_from_creation_to_deletion(mail, kube, example):
    running = await mail.start(app=example.app)
    box = await mail.make(writeConnectionSecretToRef={"name": "out", "namespace": kube.namespace})
    box = await ready(kube, box)
    assert box["metadata"]["annotations"][NAME] == "id-1"
    assert box["spec"]["forProvider"]["quota"] == 100
    assert await secret_data(kube, "out") == {"host": "imap.example.com"}

    await put_secret(kube, "password", "rotated!")
    await eventually(lambda: mail.boxes["id-1"]["password"] == "rotated!")
    await kube.delete(box)
    await gone(kube, box)
    await running.quiet()
    assert mail.writes == ["POST", "PUT", "DELETE"]
    assert await reasons(kube, box) == {
        f"{verb}ExternalResource" for verb in ("Created", "Updated", "Deleted")
    }
    await eventually(lambda: _is_absent(kube, "out"))


async def _is_absent(kube, name):
    return await kube.get(Secret, name) is None


@pytest.mark.parametrize("how", ["cancelled", "killed"])
async def test_a_kill_between_create_and_record_makes_no_second(mail, kube, control_plane, how):
    running = await mail.start()
    mail.after_create = asyncio.Future
    if how == "cancelled":
        box = await mail.make()
        await eventually(lambda: mail.boxes)
        await running.stop()
    else:
        await running.stop()
        box = await mail.make()
        flags = "--kubeconfig", control_plane.kubeconfig, "--health-probe-bind-address=0"
        async with started("run", EXAMPLES / "mailboxes.py", *flags) as process:
            await eventually(lambda: mail.boxes, timeout=150)
        assert process.returncode == -signal.SIGKILL
    await running.start()
    await troubled(kube, box, "its result is unknown")

    await kube.delete(box)
    await running.quiet()
    assert FINALIZER in (await fresh(kube, box))["metadata"]["finalizers"]
    await kube.patch(box, {"metadata": {"annotations": {NAME: "id-1", PENDING: None}}})
    await gone(kube, box)
    assert mail.writes == ["POST", "DELETE"]


async def test_a_create_is_tried_again_only_if_it_was_refused(mail, kube):
    await mail.start()
    box = await mail.make(given={"address": "ann"})
    await troubled(kube, box, "not an address")
    mail.after_create = lambda: asyncio.sleep(0, web.Response(status=502, text="Bad Gateway"))
    await kube.patch(box, edit(address="ann@example.com"))
    await troubled(kube, box, "its result is unknown")
    assert list(mail.boxes) == ["id-1"]


async def test_the_name_is_recorded_though_the_api_server_fails(mail, kube, proxy):
    await mail.start()

    async def fail():
        proxy.reject(403, verb="patch", resource="mailboxes", times=2)

    mail.after_create = fail
    assert (await ready(kube, await mail.make()))["metadata"]["annotations"][NAME] == "id-1"
    assert mail.writes == ["POST"]


async def test_an_event_names_what_was_created(mail, kube):
    await mail.start()
    box = await mail.make()
    [event] = await eventually(lambda: events(kube, box))
    assert event["message"] == "Created the outside resource id-1"


async def test_a_stale_cache_creates_nothing(mail, kube, proxy):
    await mail.start()
    with proxy.hold(verb="patch", resource="mailboxes", subresource="") as held:
        box = await mail.make()
        await held.hit()
        await kube.patch(box, annotate(PENDING, "2020-01-01T00:00:00Z"))  # as another replica would
    await troubled(kube, box, "its result is unknown")
    assert mail.writes == []


async def test_one_that_is_slow_to_appear_is_waited_for(mail, kube):
    await mail.start()
    hidden = {}

    async def hide():
        hidden.update(mail.boxes)
        mail.boxes.clear()
        return web.json_response({"id": "id-1"})

    mail.after_create = hide
    box = await mail.make()
    await mail.polls()
    mail.boxes |= hidden
    await ready(kube, box)
    assert mail.writes == ["POST"]


@pytest.mark.parametrize(
    ("spec", "writes"),
    [
        ({"deletionPolicy": "Orphan"}, ["PUT"]),
        ({"managementPolicies": ["Observe"]}, []),
        ({"managementPolicies": ["Observe", "Update"]}, ["PUT"]),
        ({"managementPolicies": ["Observe", "Delete"], "deletionPolicy": "Orphan"}, ["DELETE"]),
    ],
)
async def test_policies(mail, kube, spec, writes):
    await mail.start()
    mail.boxes["old"] = {"address": "old@example.com", "quota": 5}
    box = await ready(kube, await mail.make(annotations={NAME: "old"}, **spec))
    assert ("quota" in box["spec"]["forProvider"]) == ("managementPolicies" not in spec)
    assert mail.boxes["old"]["quota"] == 5
    await kube.delete(box)
    await gone(kube, box)
    assert mail.writes == writes


async def test_wrong_policies_and_intervals_are_named(mail, kube):
    await mail.start()
    box = await mail.make(managementPolicies=["Create"])
    await troubled(kube, box, "managementPolicies ['Create'] is not supported")
    await kube.patch(box, {"spec": {"managementPolicies": ["Observe"]}})
    await troubled(kube, box, "does not exist")
    await kube.patch(box, annotate("crossplane.io/poll-interval", "soon"))
    await troubled(kube, box, "'soon' is not a duration")
    assert mail.writes == []


async def test_an_annotation_sets_the_poll(mail, kube):
    await mail.start(poll=3600)
    await ready(kube, await mail.make(annotations={"crossplane.io/poll-interval": "1s"}))
    mail.boxes["id-1"]["quota"] = 1
    await eventually(lambda: mail.boxes["id-1"]["quota"] == 100)


async def test_a_pause_and_other_finalizers_hold_back_deletion(mail, kube):
    running = await mail.start()
    box = await ready(kube, await mail.make())
    await kube.patch(box, {"metadata": {"finalizers": [FINALIZER, "example.com/backup"]}})
    await kube.patch(box, annotate("crossplane.io/paused", "true"))
    paused = await troubled(kube, box, "paused")
    assert conditions(paused)["Ready"]["status"] == "True"
    mail.methods.clear()
    await kube.delete(box)
    await running.quiet()
    await kube.patch(box, annotate("crossplane.io/paused", None))
    await until(kube, box, lambda now: conditions(now)["Ready"]["reason"] == "Deleting")
    assert mail.methods == []
    await kube.patch(box, {"metadata": {"finalizers": [FINALIZER]}})
    await gone(kube, box)
    assert mail.boxes == {}


async def test_orphaning_at_the_last_moment_is_heeded(mail, kube, example):
    class Slow(example.Mailboxes):
        async def observe(self):
            if self.resource.metadata.deletion_timestamp:
                await kube.patch(box, {"spec": {"deletionPolicy": "Orphan"}})
            return await super().observe()

    await mail.start(external=Slow)
    box = await ready(kube, await mail.make())
    await kube.delete(box)
    await gone(kube, box)
    assert mail.writes == ["POST"]


@pytest.mark.parametrize("skip", [False, True], ids=["mended", "skipped"])
async def test_an_object_that_no_longer_fits_keeps_its_finalizer(mail, kube, control_plane, skip):
    running = await mail.start()
    box = await ready(kube, await mail.make())
    schema = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/forProvider"
    crd = "crd/mailboxes.mail.example.com"
    loosen = f'[{{"op": "replace", "path": "{schema}/required", "value": ["passwordRef"]}}]'
    flags = "--type=json", "--field-manager=test", "-p", loosen
    await asyncio.to_thread(control_plane.kubectl, "patch", crd, *flags)

    async def misfit():
        try:
            return await kube.patch(box, edit(address=None))
        except Exception:  # until the server has taken up the schema
            return None

    await eventually(misfit)
    await kube.delete(box)
    await running.quiet()
    held = await fresh(kube, box)
    assert FINALIZER in held["metadata"]["finalizers"]
    (synced,) = (each for each in held["status"]["conditions"] if each["type"] == "Synced")
    assert (synced["status"], synced["reason"]) == ("False", "Misfit")
    annotation, _, value = synced["message"].rpartition(" ")[2].partition("=")
    skipping = {"metadata": {"annotations": {annotation: value}}}
    await kube.patch(box, skipping if skip else edit(address="ann@example.com"))
    await gone(kube, box)
    assert len(mail.boxes) == skip


async def test_what_a_refused_status_lacked_is_observed_again(mail, kube, proxy):
    class Telling(mail.example.Mailboxes):
        async def observe(self):
            seen = await super().observe()
            return seen and managed.Observation(seen.state, status={"seen": True})

    running = await mail.start(poll=1000, external=Telling)
    box = await ready(kube, await mail.make())
    await running.quiet()
    await kube.patch(box, {"status": {"atProvider": None}}, subresource="status")
    await running.quiet()

    async def status():
        return (await fresh(kube, box))["status"]

    async def says_so():
        conditions = (await status())["conditions"]
        return ("Synced", "StatusTooLarge") in [(c["type"], c["reason"]) for c in conditions]

    async def observed():
        return (await status()).get("atProvider")

    with proxy.reject(status=413, times=None, where=lambda r: b"atProvider" in (r.body or b"")):
        asked = {"crossplane.io/reconcile-requested-at": "now"}
        await kube.patch(box, {"metadata": {"annotations": asked}})
        await eventually(says_so)
    await eventually(observed)
    assert not await says_so()


async def test_only_the_credentials_among_connection_details_are_hidden(mail, kube):
    class Telling(mail.example.Mailboxes):
        async def observe(self):
            seen = await super().observe()
            details = {"host": "imap.example.com", "port": "993", "password": "imap"}
            host = self.reveal(details["host"])
            status = {"host": host, "port": "993", "login": "ann:imap@example.com"}
            return seen and managed.Observation(seen.state, status=status, details=details)

    await mail.start(poll=1000, external=Telling)
    box = await ready(kube, await mail.make())
    assert box["status"]["atProvider"] == {
        "host": "imap.example.com",
        "login": "ann:[secret]@example.com",
        "port": "993",
    }
