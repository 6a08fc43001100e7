"""The workload runs on simulated nodes, and one real PostgreSQL stands for every primary."""

import subprocess
from datetime import timedelta

import psycopg
import pytest
from psycopg.sql import SQL, Identifier

import caulk
from caulk.testing import eventually
from examples.postgres import app, workload
from examples.postgres.kinds import API, Claim, Pod, Secret, Server, ServerSpec, StatefulSet
from tests.examples import postgresql as real
from tests.sandbox.nodes.objects import gone, until
from tests.support import events

LoginRole, Database = caulk.Kind(API, "LoginRole"), caulk.Kind(API, "Database")
ODD = "x\"; drop database postgres; -- 'é' %s {} \\"


@pytest.fixture(scope="module")
def postgresql():
    with real.running() as server:
        yield server


class Site:
    """A running operator with a Server called main."""

    def __init__(self, operate, kube, postgresql):
        self.operate, self.kube, self.postgresql = operate, kube, postgresql

    async def start(self, spec=None, **config):
        config = {"host": "127.0.0.1", "port": self.postgresql.port, **config}
        self.running = await self.operate(app, config=config, shutdown_grace=0.1)
        await self.make(Server.__kind__, "main", **spec or {})
        # The image's entry point would do this.
        self.password = (await self.kube.get(Secret, "main-superuser")).data["password"].decode()
        self.postgresql.execute(SQL("alter role postgres password {}").format(self.password))

    async def make(self, kind, object_name, /, **spec):
        """Creates or changes an object, and returns its Ready condition."""
        on_server = {} if kind == Server.__kind__ else {"server": "main"}
        await self.kube.apply(kind(object_name, spec={**on_server, **spec}))
        await self.running.quiet()
        [ready] = (await self.kube.get(kind, object_name))["status"]["conditions"]
        return ready

    async def delete(self, kind, name):
        await self.kube.delete(await self.kube.get(kind, name))
        await gone(self.kube, kind, name)

    async def login(self, role):
        data = (await self.kube.get(Secret, f"{role}-login")).data
        return {k.replace("username", "user"): value.decode() for k, value in data.items()}

    def databases(self):
        return {name for (name,) in self.postgresql.execute("select datname from pg_database")}

    def can_log_in(self, login, dbname="postgres"):
        try:
            psycopg.connect(**login | {"port": self.postgresql.port}, dbname=dbname).close()
        except psycopg.OperationalError as error:
            assert "FATAL" in str(error)
            return False
        return True


@pytest.fixture
def site(nodes, operate, kube, postgresql):
    return Site(operate, kube, postgresql)


async def uids(kube, kind):
    return {each["metadata"]["name"]: each["metadata"]["uid"] for each in await kube.list(kind)}


@pytest.mark.long
async def test_settings_roll_one_replica_at_a_time_and_the_primary_last(site, kube, nodes):
    await site.start({"replicas": 3})
    before, claims = await uids(kube, Pod), await uids(kube, Claim)
    assert len(claims) == 3

    async def restarted():
        return [name for name, uid in (await uids(kube, Pod)).items() if uid != before[name]]

    # Each replica is held unready in turn as it comes back, which must stop the rollout there.
    changed = {"replicas": 3, "settings": {"work_mem": "8MB"}}
    revision = (await kube.get(StatefulSet, "main"))["status"]["currentRevision"]
    new = f"controller-revision-hash!={revision}"
    held = {n: nodes.simulate(labels=new, name=f"main-{n}", ready=False) for n in (2, 1, 0)}
    for n, rule in held.items():
        ready = await site.make(Server.__kind__, "main", **changed)
        assert ready["message"] == "StatefulSet main: 2 of 3 replicas ready"
        assert await restarted() == [f"main-{each}" for each in range(n, 3)]
        rule.remove()
    assert (await site.make(Server.__kind__, "main", **changed))["status"] == "True"
    assert await uids(kube, Claim) == claims


async def test_volumes_grow_under_running_pods_and_go_only_when_asked(site, kube):
    kind = Server.__kind__
    await site.start({"replicas": 2})
    pods, claims, old = [await uids(kube, each) for each in (Pod, Claim, StatefulSet)]
    await site.make(kind, "main", replicas=2, storage=5)
    await until(kube, StatefulSet, "main", lambda s: s["metadata"]["uid"] != old["main"])
    await site.running.quiet()
    assert await uids(kube, Pod) == pods
    assert [c["status"]["capacity"]["storage"] for c in await kube.list(Claim)] == ["5Gi"] * 2

    await site.delete(kind, "main")
    for name in pods:
        await gone(kube, Pod, name)
    for child in (StatefulSet, workload.Service, workload.ConfigMap):
        await gone(kube, child, "main")
    ready = await site.make(kind, "main", replicas=2, storage=5, deletionPolicy="Delete")
    assert ready["status"] == "True"
    assert await uids(kube, Claim) == claims
    assert (await kube.get(Secret, "main-superuser")).data["password"].decode() == site.password

    await site.delete(kind, "main")
    for name in claims:
        await gone(kube, Claim, name)
    await gone(kube, Secret, "main-superuser")


@pytest.mark.parametrize("port_forward", [False, True])
async def test_any_text_is_a_name_and_only_the_owner_gets_in(site, nodes, postgresql, port_forward):
    nodes.simulate(name="main-0", ports={5432: postgresql.port})
    await site.start(**{"port_forward": True, "port": 1} if port_forward else {})
    before = site.databases()
    await site.make(LoginRole, "owner", name=ODD)
    await site.make(LoginRole, "other")
    await site.make(Database, "odd", name=ODD, owner="owner", deletionPolicy="Delete")
    assert site.databases() == before | {ODD}
    assert site.can_log_in(await site.login("owner"), ODD)
    assert not site.can_log_in(await site.login("other"), ODD)

    for kind, name in (Database, "odd"), (LoginRole, "owner"), (LoginRole, "other"):
        await site.delete(kind, name)
    assert site.databases() == before
    assert not postgresql.execute("select from pg_roles where rolname in (%s, 'other')", ODD)


async def test_a_database_is_kept_by_default_and_taken_back(site):
    await site.start()
    await site.make(LoginRole, "keeper")
    await site.make(Database, "kept", owner="keeper")
    login = await site.login("keeper")
    with psycopg.connect(**login, dbname="kept") as connection:
        connection.execute("create table orders as select 42")

    await site.delete(Database, "kept")
    await site.delete(LoginRole, "keeper")
    await gone(site.kube, Secret, "keeper-login")
    assert not site.can_log_in(login, "kept")
    await eventually(lambda: events(site.kube, "RoleKept"))

    await site.make(LoginRole, "keeper")
    assert (await site.make(Database, "kept", owner="keeper"))["status"] == "True"
    with psycopg.connect(**await site.login("keeper"), dbname="kept") as connection:
        assert connection.execute("table orders").fetchall() == [(42,)]


async def test_what_it_did_not_make_is_neither_changed_nor_dropped(site, postgresql):
    long = "t" * 63
    for name in ("theirs", long):
        postgresql.execute(SQL("create database {}").format(Identifier(name)))
    await site.start()
    await site.make(LoginRole, "taker")
    await site.make(Database, "first", owner="taker")
    before = postgresql.execute("select oid, datdba from pg_database order by oid")

    for name, reason in {"theirs": "NameTaken", "first": "NameTaken", f"{long}x": "Failed"}.items():
        ready = await site.make(Database, "d", name=name, owner="taker", deletionPolicy="Delete")
        assert ready["reason"] == reason
        await site.delete(Database, "d")
    assert postgresql.execute("select oid, datdba from pg_database order by oid") == before

    assert (await site.make(LoginRole, "postgres"))["reason"] == "NameTaken"
    assert (await site.make(LoginRole, "public"))["reason"] == "Failed"
    await site.delete(LoginRole, "postgres")
    assert site.can_log_in({"host": "127.0.0.1", "user": "postgres", "password": site.password})


async def test_second_thoughts_that_the_cache_has_yet_to_see_keep_the_data(site, kube, proxy):
    await site.start()
    await site.make(LoginRole, "doubter")
    await site.make(Database, "spared", owner="doubter", deletionPolicy="Delete")
    with proxy.hold(verb="get", resource="servers") as held:
        await kube.delete(Database("spared"))
        await held.hit()
        late = proxy.delay_watches(resource="databases")
        await kube.patch(Database("spared"), {"spec": {"deletionPolicy": "Retain"}})
    await gone(kube, Database, "spared")
    late.remove()
    assert "spared" in site.databases()


async def test_a_database_that_was_left_half_made_is_finished(site, kube, postgresql):
    await site.start()
    await site.make(Database, "half", owner="finisher")
    draft = f"draft {(await kube.get(Database, 'half'))['metadata']['uid']}"
    postgresql.execute(SQL("create database {}").format(Identifier(draft)))
    await site.make(LoginRole, "finisher")
    assert site.databases() & {draft, "half"} == {"half"}


async def test_a_rotation_outlasts_a_restart_and_a_broken_connection(site, kube, proxy, postgresql):
    await site.start()
    await site.make(LoginRole, "rotated")
    first = await site.login("rotated")
    with proxy.hold(reply=True, verb="apply", resource="secrets") as held:
        await kube.patch(LoginRole("rotated"), {"spec": {"passwordVersion": 2}})
        await held.hit()
        second = await eventually(lambda: other_than(site, "rotated", first))
        await site.running.stop()
    await site.running.start()
    await site.running.quiet()
    assert await site.login("rotated") == second
    assert (site.can_log_in(first), site.can_log_in(second)) == (False, True)

    ended = postgresql.execute(
        "select pg_terminate_backend(pid, 60000) from pg_stat_activity"
        " where usename = 'postgres' and client_addr is not null"
    )
    assert ended == [(True,)]
    await kube.patch(LoginRole("rotated"), {"spec": {"passwordVersion": 3}})
    await site.running.quiet()
    assert (site.can_log_in(second), site.can_log_in(await site.login("rotated"))) == (False, True)
    assert site.running.errors() == []


async def other_than(site, role, old):
    return (new := await site.login(role)) != old and new


async def test_a_password_is_rotated_when_its_time_is_up(site, kube):
    await site.start(password_lifetime=timedelta(seconds=1))
    await kube.create(LoginRole("brief", spec={"server": "main"}))
    await eventually(lambda: kube.get(Secret, "brief-login"))
    first = await site.login("brief")

    async def has_a_new_one():
        return (new := await other_than(site, "brief", first)) and site.can_log_in(new)

    await eventually(has_a_new_one)
    assert not site.can_log_in(first)


def test_postgresql_reads_any_setting_as_it_was_written(postgresql):
    value = "a'b\\n\nport = 1 # c"
    spec = ServerSpec(settings={"example.note": value})
    files = workload.configuration(Server(metadata=caulk.ObjectMeta(name="a"), spec=spec))["data"]
    included = postgresql.folder / "data" / "postgresql.conf"
    original = included.read_text()
    try:
        included.write_text(files["postgresql.conf"])
        read = dict(
            postgresql.execute("select name, setting from pg_file_settings where sourceline > 0")
        )
    finally:
        included.write_text(original)
    assert (read["example.note"], read["port"], len(read)) == (value, "5432", 4)

    spec.settings = {"a = 1\nb": ""}
    with pytest.raises(caulk.Fail, match="not the name of a setting"):
        workload.configuration(Server(metadata=caulk.ObjectMeta(name="a"), spec=spec))


def test_only_a_standby_without_data_is_cloned(postgresql, tmp_path):
    def clone(ordinal):
        variables = {
            "PATH": f"{postgresql.programs}:/usr/bin:/bin",
            "ORDINAL": str(ordinal),
            "PGDATA": str(data),
            "PGHOST": "127.0.0.1",
            "PGPORT": str(postgresql.port),
            "PGUSER": "postgres",
            "PGPASSWORD": "for cloning",
        }
        subprocess.run(["sh", "-ec", workload.CLONE], env=variables, check=True)

    postgresql.execute("alter role postgres password 'for cloning'")
    data = tmp_path / "data"
    clone(0)
    assert not data.exists()
    (tmp_path / "data.partial" / "base").mkdir(parents=True)
    clone(1)
    (data / "standby.signal").unlink()
    clone(1)
    assert {each.name for each in data.iterdir()} & {"PG_VERSION", "standby.signal"} == {
        "PG_VERSION"
    }
