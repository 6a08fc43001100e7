"""The Python on the page about managed resources."""

import asyncio
from types import SimpleNamespace

import caulk
from caulk.runtime.manifests import definitions
from caulk.testing import eventually
from tests.docs.blocks import runs
from tests.managed.support import edit, gone, put_secret, ready

Config = caulk.Kind("broker.example.com/v1", "ProviderConfig")
Queue = caulk.Kind("broker.example.com/v1", "Queue")


class Broker:
    def __init__(self):
        self.queues, self.history = {}, []

    async def __aenter__(self):
        return self

    async def __aexit__(self, *error):
        self.history.append("closed")

    async def find(self, name):
        return self.queues.get(name)

    async def put(self, name, settings):
        self.history.append(settings)
        self.queues[name] = settings

    async def remove(self, name):
        del self.queues[name]


@runs("managed", "class Queues(")
async def test_a_provider(block, operate, kube, control_plane):
    broker = Broker()

    class Client:
        def __new__(cls, url, token):
            broker.history.append((url, token))
            return broker

    names = await block.run(broker=SimpleNamespace(Client=Client))
    await operate(names.app, namespaces=[])
    login = {"source": "Secret", "secretRef": await put_secret(kube, "login", "a-token")}
    config = await kube.create(Config("default", spec={"url": "here", "credentials": login}))
    queue = await kube.create(Queue("jobs", spec={"forProvider": {"maxLength": 5}}))
    await ready(kube, queue)
    await kube.patch(queue, edit(maxLength=6))
    await ready(kube, queue)
    assert broker.queues == {"jobs": {"maxLength": 6}}

    table = await asyncio.to_thread(control_plane.kubectl, "get", "queues.broker.example.com")
    headings, row = (line.split() for line in table.splitlines())
    assert headings == ["NAME", "READY", "SYNCED", "EXTERNAL-NAME", "AGE"]
    assert row[:4] == ["jobs", "True", "True", "jobs"]

    for each in (config, queue):
        await kube.delete(each)
    await gone(kube, config)
    await eventually(lambda: "closed" in broker.history)
    assert broker.queues == {}
    assert broker.history == [("here", "a-token"), {"maxLength": 5}, {"maxLength": 6}, "closed"]


@runs("managed", "class Queues(", "whole")
@runs("managed-namespaces", "namespaced=")
async def test_one_argument_gives_a_kind_its_namespaced_twin(whole, block):
    app = caulk.Operator("broker")
    names = await whole.run(broker=SimpleNamespace(Client=Broker))
    await block.run(**{**vars(names), "app": app})
    scopes = {each["metadata"]["name"]: each["spec"]["scope"] for each in definitions(app)}
    assert scopes["queues.broker.example.com"] == "Cluster"
    assert scopes["queues.m.broker.example.com"] == "Namespaced"
