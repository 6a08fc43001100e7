import logging
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Literal

import pytest

import caulk
from caulk.runtime.spec.config import OperatorConfigSpec
from caulk.runtime.state.logs import Formatter
from tests.runtime.support import NO_RETRY
from tests.support import Widget, condition, events, widget, writes


class Config(caulk.Model):
    region: str
    replicas: Annotated[int, caulk.Meta(ge=1)] = 1
    tier: Literal["free", "paid"] = "free"
    backups: bool = False
    zones: list[str] = []
    ports: tuple[int, ...] = ()
    labels: dict[str, str] = {}
    interval: timedelta = timedelta(minutes=1)
    folder: Path | None = None
    password: str = ""
    api_token: Literal["", "right"] = ""
    tokens: dict[str, str] = {}
    dsn: str = ""


@pytest.fixture
def resolve(monkeypatch):
    def resolve(given=None, **variables):
        for name, text in {"region": "eu", **variables}.items():
            monkeypatch.setenv(f"MY_DB_{name.upper()}", text)
        return OperatorConfigSpec("my-db", Config).resolve(given)

    return resolve


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("region", "null", "null"),
        ("region", "007", "007"),
        ("replicas", "3", 3),
        ("replicas", "", 1),
        ("backups", "True", True),
        ("zones", "a, b", ["a", "b"]),
        ("ports", "80,443", (80, 443)),
        ("labels", '{"a": "b,c"}', {"a": "b,c"}),
        ("interval", "1m30s", timedelta(seconds=90)),
        ("folder", "/data", Path("/data")),
    ],
)
def test_a_variable_is_read_by_its_fields_type(resolve, name, text, value):
    config = resolve(**{name: text})
    assert getattr(config, name) == value
    assert resolve(config) == config


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(("region", ""), ("replicas", "0"), ("replicas", "x"), ("tier", "gold"), ("backups", "2")),
        *(("ports", "80,x"), ("labels", "{"), ("labels", "a"), ("interval", "5 min")),
        *(("api_token", "hunter2"), ("tokens", "{a: *hunter2}")),
    ],
)
def test_a_bad_value_is_refused_by_name_and_no_credential_is_quoted(resolve, name, text):
    with pytest.raises(caulk.UsageError, match=f"MY_DB_{name.upper()}") as refusal:
        resolve(**{name: text})
    assert "hunter2" not in str(refusal.value)


def test_what_code_gives_comes_first_and_is_checked(resolve):
    assert resolve({"replicas": 2}, replicas="3").replicas == 2
    assert resolve(Config(region="us"), replicas="3") == Config(region="us")
    for given in {"replicas": "2"}, {"replicass": 2}, Config(region="us", replicas=0):
        with pytest.raises(caulk.UsageError, match="replicas"):
            resolve(given)


async def test_a_bad_value_stops_the_operator_before_it_writes(operate, proxy):
    app = caulk.Operator("widgets", config=Config)
    with pytest.raises(caulk.UsageError, match="give --region or WIDGETS_REGION"):
        await operate(app, leader_elect=True)
    assert writes(proxy) == []
    with pytest.raises(caulk.UsageError, match="only while the operator runs"):
        _ = app.config


async def test_credentials_are_hidden_wherever_the_operator_speaks(operate, kube, caplog):
    app = caulk.Operator("widgets", config=Config)
    caplog.handler.setFormatter(Formatter("text"))

    @app.lifespan
    async def announce():
        logging.getLogger("mine").warning("starting with %r", app.config)
        yield
        raise OSError(f"cannot log out of {app.config.dsn}")

    @app.controller(Widget, backoff=NO_RETRY).reconcile
    async def reconcile(w, ctx):
        w.status.seen = app.config.region
        raise caulk.Error(f"refused {app.config.password} in {app.config.region}")

    config = {"region": "north", "password": "hunter2", "dsn": "postgres://app:swordfish@db"}
    running = await operate(app, config=config)
    await kube.create(widget())
    await running.quiet()
    w = await kube.get(Widget, "w")
    assert (w.status.seen, condition(w).message) == ("north", "refused [secret] in north")
    with pytest.raises(caulk.Error, match=r"app:\[secret\]@db") as ended:
        await running.stop()
    said = f"{caplog.text} {await events(kube, 'Error')} {running.settings} {ended.value}"
    assert "region='north'" in said
    assert "hunter2" not in said and "swordfish" not in said
