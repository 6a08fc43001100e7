"""The recipes for dry runs, for adopting, and for finding out why a pass ran."""

import asyncio
import copy

import caulk
from caulk.kube.schemas.crd import crds
from tests.docs.blocks import runs
from tests.docs.test_code import Database, database
from tests.runtime.serving.support import nothing
from tests.support import Secret, Widget, widget
from tests.takeover.support import HEAD, dry_run

USER = """
@app.controller(Widget).reconcile
async def reconcile(w, ctx):
    w.status.seen = type(await ctx.use(catalogue)).__name__
"""


@runs("dry-run", "dry_run=True")
async def test_a_pool_that_is_safe_in_a_dry_run(block, control_plane, kube, proxy, tmp_path):
    await asyncio.to_thread(control_plane.install, crds([Widget]))
    await kube.create(widget())
    (file := tmp_path / "databases.py").write_text(HEAD + block.text + USER)
    ended = await dry_run(kube, proxy, "run", file, "-n", kube.namespace)
    assert '+ status.seen: "ClientSession"' in ended.out


@runs("adopt", "previous_managers")
async def test_adopting(block, control_plane, operate, kube):
    options = {"namespace": kube.namespace, "field_manager": "OpenAPI-Generator"}
    async with caulk.Client(control_plane.kubeconfig, **options) as old:
        labels = {"example.com/database": "db"}
        await old.create(Secret("db", labels=labels, stringData={"dropped": "a"}))
    app = caulk.Operator("databases")
    await block.run(app=app, Database=Database, Secret=Secret)
    running = await operate(app)
    await kube.create(database())
    await running.quiet()
    assert {*(await kube.get(Secret, "db"))["data"]} == {"tier"}


@runs("why", "/debug/passes")
async def test_asking_why(block, operate, kube, capsys):
    app = caulk.Operator("databases")
    app.controller(Database).reconcile(nothing)
    running = await operate(app, debug_address=":0")
    await kube.create(database())
    await running.quiet()
    block = copy.copy(block)
    block.text = block.text.replace("127.0.0.1:8082", running.addresses["debug"])
    await block.run()
    assert "/db ran because: this operator has not seen it before" in capsys.readouterr().out
