"""Asking the server what it would say to an object, without changing anything."""

import re
from collections.abc import Sequence

import msgspec

from caulk.formats.merge_patch import difference
from caulk.kube.api import Api
from caulk.kube.codec import Json
from caulk.kube.errors import ApiError, Cause, Invalid
from caulk.kube.kinds import SECRET, Kind
from caulk.kube.secrecy import hide_in_refusal
from caulk.kube.wire import Document

MOST_DRY_RUNS = 200

_DENIALS = (400, 403)
"""The statuses with which admission refuses an object, besides `Invalid`.

Any other error says nothing about the object.
"""
_INDEX = re.compile(r"\[\d+\]")
_SERVICE = Kind("v1", "Service")


class TooManyDryRuns(Exception):
    pass


class DryRuns:
    """Makes a limited number of dry runs for one version of one object."""

    def __init__(self, api: Api, kind: Kind, known: Document, manager: str) -> None:
        self.live: Json = msgspec.json.decode(known.body)
        self._api = api
        self._kind = kind
        self._key = known.meta.key
        self._manager = manager
        self._made = 0

    async def update(self, obj: Json) -> Sequence[Cause]:
        """Returns the reasons why the object may not be changed to `obj`.

        The request names no version, so a change of status meanwhile causes no conflict.
        """
        self._count()
        patch = difference(self.live, obj)
        try:
            await self._api.patch(self._kind, self._key, patch, manager=self._manager, dry_run=True)
        except ApiError as error:
            if not isinstance(error, Invalid) and error.status not in _DENIALS:
                raise
            return error.causes or [Cause(error.reason, error.message)]
        return []

    async def create(self, obj: Json) -> Sequence[Cause]:
        """Returns the reasons why `obj` would be invalid as a new object.

        This works though the object exists, because the server validates before it checks the name.
        """
        metadata = {part: obj["metadata"].get(part) for part in ("labels", "annotations")}
        try:
            await self.create_exactly({**obj, "metadata": {**metadata, "name": self._key.name}})
        except Invalid as error:
            return error.causes or [Cause(error.reason, error.message)]
        except ApiError as error:
            if error.status not in (*_DENIALS, 409):
                raise
        return []

    async def create_exactly(self, new: Json) -> None:
        """Raises unless `new` would be accepted in place of the object.

        The name is checked last, so "already exists" means that permission, validation, admission
        and quota have all passed.
        """
        self._count()
        if self._kind == _SERVICE:
            new = _without_node_ports(new, self.live)
        path = (await self._api.endpoint(self._kind)).path(self._key.namespace)
        query = {"fieldManager": self._manager, "dryRun": "All"}
        try:
            await self._api.transport.request(
                "POST", path, query=query, body=msgspec.json.encode(new), repeatable=True
            )
        except ApiError as error:
            if self._kind == SECRET:
                hide_in_refusal(error, new)
            if error.reason != "AlreadyExists":
                raise

    def _count(self) -> None:
        self._made += 1
        if self._made > MOST_DRY_RUNS:
            raise TooManyDryRuns


def share_a_cause(some: Sequence[Cause], others: Sequence[Cause]) -> bool:
    """Whether two refusals have a cause in common.

    List indexes are ignored, since the same item may be elsewhere in another object's list.
    """

    def spelt(causes: Sequence[Cause]) -> set[tuple[str, str, str]]:
        return {(each.reason, each.message, _INDEX.sub("", each.field)) for each in causes}

    return not spelt(some).isdisjoint(spelt(others))


def blamed(causes: Sequence[Cause]) -> set[tuple[str, str]]:
    """Returns the reasons and fields of a refusal, without list indexes."""
    return {(each.reason, _INDEX.sub("", each.field)) for each in causes}


def _without_node_ports(service: Json, live: Json) -> Json:
    """Leaves out the node ports that `live` holds, which a dry run would refuse as taken.

    A second use of one stays, so that it is still refused.
    """
    held = {(each.get("nodePort"), each["protocol"]) for each in live["spec"].get("ports", ())}
    spec, ports = dict(service.get("spec") or {}), []
    for port in spec.get("ports") or ():
        use = port.get("nodePort"), port.get("protocol", "TCP")
        ports.append({**port, "nodePort": None} if use in held else port)
        held.discard(use)
    if spec.get("healthCheckNodePort") == live["spec"].get("healthCheckNodePort"):
        spec["healthCheckNodePort"] = None
    return {**service, "spec": {**spec, "ports": ports}}
