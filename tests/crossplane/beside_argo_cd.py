"""A real Argo CD beside the real Crossplane, and what a provider sends to it and to Kubernetes."""

import asyncio
import time
from collections import Counter
from contextlib import ExitStack, asynccontextmanager
from typing import NamedTuple

import aiohttp

from caulk import Kind
from caulk.kube.certificates import Authority
from caulk.sandbox import prometheus
from tests.argocd import real as argo_cd
from tests.argocd.front import serving
from tests.argocd.support import ProviderConfig
from tests.argocd.targets import make_repository, targets
from tests.crossplane import compositions
from tests.crossplane.compositions import CONFIG, Registration, twin
from tests.crossplane.real import given
from tests.managed.support import annotate, put_secret
from tests.support import Secret

POLL = 1
"""Seconds. Providers must be told the same."""

_READING = ("Get", "List", "CanI", "Version")
_POLLS_BETWEEN_EDITS = 10


class Traffic(NamedTuple):
    argo_cd_reads: int
    argo_cd_writes: dict[str, int]
    kubernetes_writes: dict[str, int]


@asynccontextmanager
async def argo_cd_beside(crossplane):
    programs = given("CAULK_ARGOCD"), given("CAULK_REDIS")
    repository = make_repository(crossplane.folder / "repository")
    with ExitStack() as stack:
        running = argo_cd.running(crossplane.plane, *programs)
        server = await asyncio.to_thread(stack.enter_context, running)
        async with serving(targets(repository)) as target:
            yield Platform(crossplane, server, f"http://{target}")


class Platform:
    def __init__(self, crossplane, server, target):
        self.crossplane, self.client, self.server = crossplane, crossplane.client, server
        self.target = target
        """Any path under this URL answers as a cluster, and as a Git repository."""
        self.composites = []

    async def configure(self, *, namespaced=False):
        secret = await put_secret(self.client, "argocd-credentials", self.server.token)
        spec = {"serverAddr": self.server.url.removeprefix("http://"), "plainText": True}
        spec["credentials"] = {"source": "Secret", "secretRef": secret}
        config = twin(ProviderConfig) if namespaced else ProviderConfig
        await self.client.apply(config(CONFIG, spec=spec))

    async def register(self, count, *, namespaced=False, with_project=False):
        """Makes a ProviderConfig, a Composition and composites, and waits until those are ready."""
        crossplane, major = self.crossplane, self.crossplane.major
        await self.configure(namespaced=namespaced)
        if major > 1:
            await crossplane.install_function()
        await crossplane.define(
            compositions.definition(major, namespaced=namespaced),
            compositions.composition(major, namespaced=namespaced, with_project=with_project),
        )
        for name in (f"cluster-{number}" for number in range(count)):
            await put_secret(self.client, name, Authority(name).certificate.decode(), "clusterCA")
            spec = {"endpoint": f"{self.target}/{name}"}
            self.composites.append(await self.client.create(Registration(name, spec=spec)))
        for each in self.composites:
            await crossplane.with_conditions(each, "Ready", "Synced")

    async def stored(self):
        """The objects in which Argo CD keeps its resources."""
        found = await self.client.list(Secret, labels="argocd.argoproj.io/secret-type")
        for kind in argo_cd.KINDS:
            found += await self.client.list(Kind("argoproj.io/v1alpha1", kind))
        return [each for each in found if each["metadata"]["name"] != "default"]

    async def traffic(self, polls, **resources):
        """What the provider sends during so many polls.

        `resources` says how many there are for each of Argo CD's services, as in ``cluster=3``.
        Counting ends once the time of the polls has passed, and each service has had that many
        reads for each resource. A provider that loops would get to the second sooner.

        Crossplane composes again only when something changes, so the composites get a new
        annotation at the start and after every ten polls.
        """
        before, began, edited = await self._calls(), time.monotonic(), -_POLLS_BETWEEN_EDITS
        self.crossplane.proxy.clear()
        for poll in range(1, polls + 1):
            if poll - edited >= _POLLS_BETWEEN_EDITS:
                edited = poll
                for each in self.composites:
                    await self.client.patch(each, annotate("example.com/at", str(time.time())))

            async def is_done(poll=poll):
                if time.monotonic() < began + poll * POLL:
                    return False
                reads = _reads(await self._calls() - before)
                return all(reads[each] >= poll * count for each, count in resources.items())

            await self.crossplane.until(f"poll {poll} of {resources}", is_done)
        calls, writes = await self._calls() - before, self.crossplane.proxy.writes
        return Traffic(
            _reads(calls).total(),
            {" ".join(call): n for call, n in calls.items() if not call[1].startswith(_READING)},
            dict(Counter(f"{each.verb} {each.resource}/{each.subresource}" for each in writes)),
        )

    async def _calls(self):
        """Argo CD's own count by service and method. It includes REST, which it turns into gRPC."""
        async with aiohttp.request("GET", self.server.metrics_url) as reply:
            series = prometheus.samples(await reply.text())["grpc_server_started_total"]
        calls = Counter()
        for written, count in series.items():
            labels = prometheus.labels(written)
            calls[labels["grpc_service"].partition(".")[0], labels["grpc_method"]] += int(count)
        return calls


def _reads(calls):
    reads = Counter()
    for (service, method), count in calls.items():
        reads[service] += count * method.startswith(_READING)
    return reads
