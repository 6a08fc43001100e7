"""The recipes for packages, configuration, lifespans, daemons, pools and generated classes."""

import asyncio
import re
import shlex
import sqlite3
import sys
from contextlib import asynccontextmanager, closing

import pytest
from click.testing import CliRunner

import caulk
from caulk.cli.main import main
from caulk.formats.yaml import dump_all
from caulk.testing import eventually
from tests.cli import commands
from tests.docs.blocks import ROOT, runs
from tests.support import ConfigMap


class DatabaseSpec(caulk.Model):
    host: str = "a"


class DatabaseStatus(caulk.Model):
    primary: str = ""


class Database(caulk.Resource, api="program.caulk.dev/v1", define=True):
    spec: DatabaseSpec
    status: DatabaseStatus


@pytest.fixture
def database():
    return Database(metadata=caulk.ObjectMeta(name="db"), spec=DatabaseSpec())


@pytest.fixture
def app():
    return caulk.Operator("databases")


@runs("package", "class Database", "kinds")
@runs("package", "from .kinds")
async def test_a_package(kinds, block, tmp_path):
    (package := tmp_path / "databases").mkdir()
    for name, text in ("__init__", ""), ("kinds", kinds.text), ("main", block.text):
        (package / f"{name}.py").write_text(text)
    line = re.search("^caulk (manifests .*)", (ROOT / "docs/recipes/package.md").read_text(), re.M)
    ended = await commands.caulk(*shlex.split(line[1]), cwd=tmp_path)
    assert "name: databases.example.com" in ended.out, ended.err


@runs("configuration", "class Config")
@runs("configuration", "async def test_", "test")
async def test_configuration(block, test, operate, kube, database):
    names = await block.run(Database=Database, ConfigMap=ConfigMap)
    given = {"app": names.app, "Config": names.Config, "ConfigMap": ConfigMap}
    await (await test.run(database=database, **given)).test_backups_stay_in_the_region(
        operate, kube
    )


@runs("lifespan", "@app.lifespan")
async def test_a_lifespan(block, app, operate):
    names = await block.run(app=app)
    running = await operate(app)
    assert not names.http.closed
    await running.stop()
    assert names.http.closed


@runs("daemon", "@databases.daemon")
async def test_a_daemon(block, app, operate, kube, database):
    primary, failed_over = ["first"], asyncio.Event()

    @asynccontextmanager
    async def failovers(host):
        async def stream():
            yield await failed_over.wait()

        yield stream()

    async def primary_of(host):
        return primary[0]

    async def stored():
        return (await kube.get(Database, "db")).status.primary == primary[0]

    client = {"failovers": failovers, "primary_of": primary_of}
    await block.run(databases=app.controller(Database), Database=Database, **client)
    running = await operate(app)
    await kube.create(database)
    await running.quiet()
    assert await stored()
    primary[0] = "second"
    failed_over.set()
    await eventually(stored)


@runs("blocking-client", "@app.pool")
async def test_a_blocking_client(block, app, operate, kube, database, tmp_path):
    file = str(tmp_path / "catalog")
    with closing(sqlite3.connect(file)) as catalog:
        catalog.execute("create table databases (name primary key)")
        await block.run(
            app=app, databases=app.controller(Database), Database=Database, CATALOG_FILE=file
        )
        running = await operate(app)
        await kube.create(database)
        await running.quiet()
        assert catalog.execute("select * from databases").fetchall() == [("db",)]


class CertificateSpec(caulk.Model):
    secret_name: str
    dns_names: list[str] = []


class Certificate(caulk.Resource, api="program.caulk.dev/v1", define=True):
    spec: CertificateSpec


@runs("models", "from certificates")
async def test_generated_classes(
    block, app, operate, kube, database, control_plane, tmp_path, monkeypatch
):
    crds = caulk.crds([Certificate])
    await asyncio.to_thread(control_plane.install, crds)
    printed = CliRunner().invoke(main, ["models", "-"], input=dump_all(crds)).stdout
    (tmp_path / "certificates.py").write_text(printed)
    monkeypatch.syspath_prepend(tmp_path)
    await block.run(app=app, Database=Database)
    running = await operate(app)
    del sys.modules["certificates"]
    await kube.create(database)
    await running.quiet()
    assert [each.spec.dns_names for each in await kube.list(Certificate)] == [["a"]]
