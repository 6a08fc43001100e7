"""Finding a kind whose version is no longer served. Its objects remain while any version is."""

import msgspec

from caulk.kube.api import Api
from caulk.kube.errors import NotFound, UnknownKind
from caulk.kube.kinds import Kind
from caulk.kube.wire import parse


class _GroupVersion(msgspec.Struct, rename="camel"):
    group_version: str


class _ApiGroup(msgspec.Struct):
    versions: list[_GroupVersion] = []


_group = msgspec.json.Decoder(_ApiGroup)


async def served_version(api: Api, kind: Kind) -> Kind | None:
    """The kind at the most preferred version that has it now, or `None` if there is none.

    It asks the server each time, and raises if the server cannot say.
    """
    api_versions = [kind.api_version]
    if kind.group:
        try:
            reply = await api.transport.request("GET", f"/apis/{kind.group}")
        except NotFound:
            return None
        api_versions = [each.group_version for each in parse(_group, reply.body).versions]
    for candidate in (Kind(api_version, kind.kind) for api_version in api_versions):
        api.discovery.forget(candidate)
        try:
            await api.endpoint(candidate)
        except UnknownKind:
            continue
        return candidate
    return None
