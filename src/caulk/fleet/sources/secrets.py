"""Clusters from labelled kubeconfig Secrets."""

import asyncio
from collections.abc import Iterable, Sequence

import msgspec

from caulk.fleet.cluster import cluster_of
from caulk.fleet.kubeconfigs import INVALID, Login, Unavailable, read_untrusted
from caulk.fleet.sources.source import Roster, Source, rules_of
from caulk.kube.api import Selection
from caulk.kube.errors import UsageError
from caulk.kube.kinds import SECRET
from caulk.kube.selectors import Labels, LabelSelector
from caulk.kube.wire import Document, Key
from caulk.runtime.library import RbacRule, unwrap

READ = ("get", "list", "watch")


class Secrets(Source):
    """Each Secret with these labels is a cluster, with the Secret's name, namespace and labels.

    Its kubeconfig is under the key ``value`` or ``kubeconfig``.
    """

    def __init__(self, *, labels: Labels) -> None:
        self._labels = LabelSelector.of(labels)
        if not self._labels:
            raise UsageError("give labels=, or every Secret would be taken for a cluster")

    async def follow(self, roster: Roster) -> None:
        cache, selection = unwrap(roster).cache, Selection(SECRET, labels=self._labels)
        unwrap(roster).kind = SECRET
        secrets = cache.informer(selection, await cache.api.endpoint(SECRET), kept=True)

        def update(key: Key) -> None:
            if entry := secrets.store.get(key):
                secret = entry.document
                unwrap(roster).put(
                    cluster_of(secret.meta), login_in(secret, ("value", "kubeconfig"))
                )
            else:
                roster.remove(key.name, namespace=key.namespace)

        await secrets.ready()
        secrets.listeners[roster] = lambda change: update(change.key)
        for key in secrets.store.keys():  # noqa: SIM118 (not a dict)
            update(key)
            await asyncio.sleep(0)  # parsing hundreds would block the loop


@rules_of.register
def _rules(source: Secrets) -> Iterable[RbacRule]:
    return [RbacRule(SECRET, READ)]


class _SecretData(msgspec.Struct):
    data: dict[str, bytes] | None = None


def login_in(secret: Document, keys: Sequence[str]) -> Login:
    source, data = (
        f"Secret {secret.meta.key}",
        msgspec.json.decode(secret.body, type=_SecretData).data,
    )
    for key in keys:
        if data and key in data:
            return read_untrusted(data[key], source)
    return Unavailable.of(INVALID, f"{source} has no key {' or '.join(map(repr, keys))}")
