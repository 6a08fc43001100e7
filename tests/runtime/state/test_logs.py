import base64
import io
import json
import logging
from urllib.parse import quote

import pytest

import caulk
from caulk.runtime.state.logs import Formatter
from tests.runtime.support import NO_RETRY
from tests.support import Event, Secret, widget

PASSWORD = "c0rrect/horse 'battery'"


@pytest.fixture
def output():
    """What `caulk run` would print, in the style that the test asks for."""
    stream, root = io.StringIO(), logging.getLogger()
    handler, level = logging.StreamHandler(stream), root.level
    root.addHandler(handler)
    root.setLevel(logging.INFO)

    def in_style(style):
        handler.setFormatter(Formatter(style))
        return stream

    yield in_style
    root.removeHandler(handler)
    root.setLevel(level)


async def test_every_record_in_a_pass_names_its_object(rig, kube, output):
    async def reconcile(w, ctx):
        ctx.log.info("size is %d", w.spec.size, extra={"step": 1})
        logging.getLogger("library").warning("elsewhere")

    stream = output("json")
    await rig.start(reconcile)
    await rig.create(widget())
    ours, theirs = [json.loads(line) for line in stream.getvalue().splitlines()][-2:]
    about = {"controller": "widget", "kind": "Widget", "namespace": kube.namespace, "name": "w"}
    assert ours.items() >= {**about, "level": "info", "msg": "size is 1", "step": 1}.items()
    assert theirs.items() >= {**about, "logger": "library", "msg": "elsewhere"}.items()


async def test_an_objects_text_cannot_pass_for_a_record(rig, kube, output):
    async def reconcile(w, ctx):
        ctx.log.info("%s", w.spec.text)

    stream = output("text")
    await rig.start(reconcile)
    await rig.create(widget(text="a\n00:00:00 ERROR forged"))
    assert stream.getvalue().endswith(f"Widget {kube.namespace}/w: a\n    00:00:00 ERROR forged\n")


@pytest.mark.parametrize("how", ["get", "list", "apply"])
@pytest.mark.parametrize("error", [RuntimeError, caulk.Fail])
async def test_a_secrets_value_reaches_no_log_event_or_status(
    rig, kube, output, caplog, how, error
):
    async def reconcile(w, ctx):
        if how == "apply":
            secret = await ctx.apply(Secret("made", stringData={"p": PASSWORD}))
        else:
            secret = await ctx.get(Secret, "s") if how == "get" else (await ctx.list(Secret))[0]
        raw = base64.b64decode(secret["data"]["p"])
        said = f"{raw.decode()} {raw!r} {raw.decode()!r} {secret['data']}"
        said += f" db://u:{quote(raw, safe='')}@h"
        ctx.log.warning("%s", said, extra={"dsn": said})
        ctx.event("Tried", said)
        ctx.condition("Tried", True, message=said)
        try:
            raise ValueError(said)
        except ValueError as cause:
            logging.getLogger("library").exception(said)
            raise error(said) from cause

    await kube.create(Secret("s", stringData={"p": PASSWORD}))
    stream = output("json")
    await rig.start(reconcile, owns=[Secret], watches=[Secret], backoff=NO_RETRY)
    w = await rig.create(widget())
    ours = [caplog.handler.format(r) for r in caplog.records if r.name.startswith("caulk")]
    for text in (stream.getvalue(), str(ours), str(w), str(await kube.list(Event))):
        assert "[secret]" in text
        assert "c0rrect" not in text
        assert base64.b64encode(PASSWORD.encode()).decode() not in text


async def test_a_password_stays_out_of_a_pools_logs_and_of_status_fields(rig, kube, output):
    @rig.app.pool
    async def database(password):
        logging.getLogger("driver").warning("connecting with %s", password)
        yield

    async def reconcile(w, ctx):
        data = (await ctx.get(Secret, "s"))["data"]
        host, password = (base64.b64decode(data[key]).decode() for key in ("host", "password"))
        await ctx.use(database, password)
        w.status.seen = f"{host} refused {password}"

    await kube.create(Secret("s", stringData={"host": "db.example", "password": PASSWORD}))
    stream = output("text")
    await rig.start(reconcile, reads=[Secret])
    assert (await rig.create(widget())).status.seen == "db.example refused [secret]"
    assert "Pool database: connecting with [secret]" in stream.getvalue()
