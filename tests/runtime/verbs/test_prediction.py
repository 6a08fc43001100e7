"""The prediction of an apply is what the real server makes of it."""

import random
from contextlib import suppress

import msgspec
import pytest

import caulk
from caulk.formats.merge_patch import difference
from caulk.kube.wire import Key, document
from caulk.runtime.verbs.blockers.prediction import predict_apply
from caulk.runtime.verbs.blockers.schema import fetch_schema
from tests.runtime.verbs.blocked import Backup, backup, backups, workload
from tests.support import Deployment

__all__ = ["backups"]


def some(chance, *items):
    return [each for each in items if chance.random() < 0.5]


def some_fields(chance, **fields):
    return {name: value for name, value in some(chance, *fields.items()) if value}


def random_deployment(chance):
    def container():
        port = {"containerPort": 53, **some_fields(chance, name="dns")}
        return some_fields(
            chance,
            env=[{"name": name, "value": chance.choice("12")} for name in some(chance, *"AB", "<")],
            args=some(chance, "a", "b"),
            ports=some(chance, port, {"containerPort": 53, "protocol": "UDP"}),
            resources={"limits": some_fields(chance, cpu="1", memory="1Gi") or {"cpu": "2"}},
            livenessProbe={"tcpSocket": {"port": 1}, **some_fields(chance, periodSeconds=3)},
        )

    pod = some_fields(
        chance,
        nodeSelector=some_fields(chance, a="1", b="2"),
        initContainers=[
            {"name": n, "image": "i", "restartPolicy": "Always", **container()}
            for n in some(chance, *"yz")
        ],
    )
    strategy = {"rollingUpdate": some_fields(chance, maxSurge=2) or {"maxUnavailable": 2}}
    return workload(main=container(), pod=pod, **some_fields(chance, replicas=3, strategy=strategy))


def random_backup(chance):
    hooks = some(chance, {"name": "a"}, {"name": "a", "phase": "post"}, {"name": "b"})
    return backup(
        size=chance.randrange(3),
        **some_fields(
            chance,
            hooks=[each | some_fields(chance, run=chance.choice("12")) for each in hooks],
            tags=some(chance, *"abc"),
            target={"s3": {"bucket": "a"}, **some_fields(chance, note="n")},
        ),
    )


def unordered(value):
    """Where new items go among others' is the one freedom that the prediction has."""
    if isinstance(value, dict):
        return {name: unordered(each) for name, each in value.items() if each not in ([], {})}
    return sorted(map(unordered, value), key=repr) if isinstance(value, list) else value


@pytest.mark.parametrize(
    ("kind", "make"),
    [(Deployment, random_deployment), (Backup, random_backup)],
    ids=["apps", "crd"],
)
async def test_a_prediction_equals_the_servers_dry_run(kube, backups, kind, make):
    chance, api, key = random.Random(1), kube._api, Key(kube.namespace, "x")
    schema = await caulk.testing.eventually(lambda: fetch_schema(api, kind))

    async def send(body, manager, how, **options):
        reply = await api.patch(
            kind, key, body, manager=manager, how=how, force=how == "apply", **options
        )
        return msgspec.json.decode(reply.body)["spec"]

    await send(make(chance), "ours", "apply")
    compared = 0
    for _ in range(60):
        for manager, how in some(chance, ("theirs", "apply"), ("editor", "merge")):
            with suppress(caulk.Invalid):
                await send(make(chance), manager, how)
        whole, intent = await api.get_whole(kind, key), make(chance)
        live = msgspec.json.decode(document(kind, whole).body)
        entries = msgspec.json.decode(whole)["metadata"]["managedFields"]
        patch = difference(live, predict_apply(schema, live, entries, intent, "ours"))
        try:
            real = await send(intent, "ours", "apply", dry_run=True)
        except caulk.Invalid as error:
            if not error.caused_by("FieldValueTypeInvalid"):  # null, where we leave an empty list
                with pytest.raises(caulk.Invalid):
                    await send(patch, "ours", "merge", dry_run=True)
            continue
        compared += 1
        assert unordered(await send(patch, "ours", "merge", dry_run=True)) == unordered(real)
        await send(intent, "ours", "apply")
    assert compared >= 30
