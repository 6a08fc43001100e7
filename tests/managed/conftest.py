"""The library is tested through the mailboxes example, against a small mail service."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

import caulk
from caulk import managed
from caulk.testing import eventually
from tests.argocd.front import serving
from tests.managed.mail import MailService
from tests.managed.support import put_secret

Config = caulk.Kind("mail.example.com/v1", "ProviderConfig")
Mailbox = caulk.Kind("mail.example.com/v1", "Mailbox")


class Mail(MailService):
    def __init__(self, kube, operate, example):
        super().__init__()
        self.kube, self.operate, self.example = kube, operate, example

    async def start(self, *, poll=0.2, external=None, app=None):
        rights = {} if app else {"admin": True, "check_permissions": False}  # which is quicker
        if app is None:
            example, app = self.example, caulk.Operator("mailboxes")
            provider = managed.Provider(app, example.ProviderConfig, example.connect, poll=poll)
            provider.manage(example.Mailbox, external or example.Mailboxes)
        running = await self.operate(app, namespaces=[], shutdown_grace=0.1, **rights)
        self.config = await self.configure()
        await running.quiet()  # or it may hear of a resource before its config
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
