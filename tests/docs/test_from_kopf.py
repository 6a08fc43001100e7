"""The worked migration of from-kopf.md, from an operator that runs on real kopf."""

import asyncio
import os
import re
import sys
from contextlib import asynccontextmanager

import pytest

from caulk.kube.schemas.crd import crds
from caulk.testing import eventually
from tests.cli.commands import write
from tests.docs.blocks import ROOT, runs
from tests.support import Namespace, Secret, events, gone
from tests.takeover.support import below, dry_run

CLIENTS = ROOT / ".venv/clients"


@asynccontextmanager
async def kopf_running(file, control_plane, namespace):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "kopf", "run", file, "--standalone", "--namespace", namespace),
        env=os.environ | {"PYTHONPATH": str(CLIENTS), "KUBECONFIG": str(control_plane.kubeconfig)},
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


@pytest.mark.skipif(not (CLIENTS / "kopf").exists(), reason="`make clients` installs kopf")
@runs("from-kopf", "import kopf", "old")
@runs("from-kopf", "import caulk", "new")
async def test_the_port_takes_over(old, new, control_plane, operate, kube, proxy, tmp_path):
    port = await new.run()
    await asyncio.to_thread(control_plane.install, crds([port.Share]))
    shop, users = f"{kube.namespace}-shop", f"{kube.namespace}-users"
    for name in (shop, users):
        await kube.create(Namespace(name))
    bystander = await kube.create(Secret("login", namespace=users, stringData={"own": "mine"}))
    Share = port.caulk.Kind("example.com/v1", "Share")
    data = {"user": "ann", "password": "q8Zr2LmXv0Tb7KwPn4Yd"}
    await kube.create(Share("login", spec={"namespaces": [users, shop], "data": data}))
    await kube.create(Share("brief", spec={"namespaces": [shop], "data": data}))

    async def handled():
        assert kopf.returncode is None
        notes = [each["metadata"].get("annotations", {}) for each in await kube.list(Share)]
        return all("kopf.zalando.org/last-handled-configuration" in each for each in notes)

    file = write(tmp_path / "old.py", old.text)
    async with kopf_running(file, control_plane, kube.namespace) as kopf:
        await eventually(handled, timeout=120)
    copies = await kube.list(Secret, namespace=shop)
    assert [{*each["data"]} for each in copies] == [{"user", "password", "legacy"}] * 2

    namespaces = [kube.namespace, shop, users]
    command = "run", write(tmp_path / "shares.py", new.text), "-n", ",".join(namespaces)
    ended = await dry_run(kube, proxy, *command, kinds=[Share])
    assert ended.status == 0, ended.out
    assert await kube.list(Secret, namespace=shop) == copies
    assert "0 to create, 2 to adopt, 2 to change, 0 to replace, 0 to delete" in ended.out
    removed = [each for each in below(ended, f"adopt Secret {shop}/login") if each[0] in "-~"]
    assert removed == ["- data.legacy: [secret]"]
    assert data["password"] not in ended.out + ended.err
    page = (ROOT / "docs/from-kopf.md").read_text()
    shown = re.search(r"```text\n(.*?)```", page, re.DOTALL)[1]
    shown = shown.replace("team/", "").replace("shop/", f"{shop}/")
    assert {*shown.splitlines()} <= {*ended.out.splitlines()}

    await kube.delete(Share("brief"))
    running = await operate(port.app, namespaces=namespaces)
    await eventually(gone(kube, Share, "brief"))
    await running.quiet()
    [copy] = await kube.list(Secret, namespace=shop)
    assert copy["metadata"]["uid"] == copies[1]["metadata"]["uid"]
    assert {*copy["data"]} == {"user", "password"}
    assert f"Adopted Secret {shop}/login" in await events(kube, "Adopted")

    await kube.patch(Share("login"), {"spec": {"data": {"user": None}}})
    await running.quiet()
    assert {*(await kube.get(Secret, "login", namespace=shop))["data"]} == {"password"}

    await kube.delete(Share("login"))
    await eventually(gone(kube, Share, "login"))
    assert await kube.list(Secret, namespace=shop) == []
    assert await kube.get(Secret, "login", namespace=users) == bystander
