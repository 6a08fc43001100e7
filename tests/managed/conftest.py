"""The library is tested through the mailboxes example, against a small mail service."""

import itertools
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from aiohttp import web

import caulk
from caulk import managed
from caulk.testing import eventually
from tests.argocd.front import serving
from tests.managed.support import put_secret

Config = caulk.Kind("mail.example.com/v1", "ProviderConfig")
Mailbox = caulk.Kind("mail.example.com/v1", "Mailbox")


class Mail:
    def __init__(self, kube, operate, example):
        self.kube, self.operate, self.example = kube, operate, example
        self.boxes, self.methods, self.transports = {}, [], set()
        self.token = "first-token"
        self.after_create = None
        self._ids = (f"id-{number}" for number in itertools.count(1))

    @property
    def writes(self):
        return [each for each in self.methods if each != "GET"]

    async def handle(self, request):
        self.transports.add(request.transport)
        self.methods.append(request.method)
        name = request.path.removeprefix("/mailboxes/")
        if request.headers["Authorization"] != f"Bearer {self.token}":
            return web.json_response({"error": "wrong token"}, status=401)
        if request.method == "POST":
            if "@" not in (given := await request.json())["address"]:
                return web.json_response({"error": "not an address"}, status=400)
            self.boxes[name := next(self._ids)] = {**given, "quota": given["quota"] or 100}
            if self.after_create and (reply := await self.after_create()) is not None:
                return reply
        elif name not in self.boxes:
            return web.json_response({"error": "no such mailbox"}, status=404)
        elif request.method == "PUT":
            self.boxes[name] = await request.json()
        box = self.boxes.pop(name) if request.method == "DELETE" else self.boxes[name]
        return web.json_response({**box, "id": name, "host": "imap.example.com", "password": ""})

    async def start(self, *, poll=0.2, external=None, app=None):
        rights = {} if app else {"admin": True, "check_permissions": False}  # which is quicker
        if app is None:
            example, app = self.example, caulk.Operator("mailboxes")
            provider = managed.Provider(app, example.ProviderConfig, example.connect, poll=poll)
            provider.manage(example.Mailbox, external or example.Mailboxes)
        running = await self.operate(app, namespaces=[], shutdown_grace=0.1, **rights)
        self.config = await self.configure()
        return running

    async def configure(self, name="default", **credentials):
        ref = await put_secret(self.kube, "token", self.token)
        spec = {
            "url": self.url,
            "credentials": credentials or {"source": "Secret", "secretRef": ref},
        }
        return await self.kube.apply(Config(name, spec=spec))

    async def make(self, name="ann", *, annotations=None, given=(), **spec):
        ref = await put_secret(self.kube, "password", "hunter22")
        spec["forProvider"] = {"address": "ann@example.com", "passwordRef": ref, **dict(given)}
        return await self.kube.create(Mailbox(name, annotations=annotations, spec=spec))

    async def polls(self, count=3):
        goal = self.methods.count("GET") + count
        await eventually(lambda: self.methods.count("GET") >= goal)


@pytest.fixture(scope="session")
def example():
    return SimpleNamespace(**runpy.run_path(Path(__file__).parents[2] / "examples/mailboxes.py"))


@pytest.fixture
async def mail(kube, operate, example):
    mail = Mail(kube, operate, example)
    async with serving(mail.handle) as address:
        mail.url = f"http://{address}"
        yield mail
