"""The sandbox's own requests carry any text, and list objects of any size."""

import asyncio

from caulk.sandbox import census
from tests.kube.support import CRD, definition, installed, new_kind, through


async def test_a_crd_is_installed_with_any_text_in_it(control_plane, kube):
    crd, text = definition(new_kind()), "a\x85b \U0001f600"
    crd["metadata"]["annotations"] = {"note": text}
    await asyncio.to_thread(control_plane.install, [crd])
    stored = await kube.get(CRD, crd["metadata"]["name"])
    await kube.delete(stored)
    assert stored["metadata"]["annotations"] == {"note": text}


async def test_a_census_takes_smaller_pages_of_large_objects(proxy, kube):
    async with installed(kube) as kind:
        for name in "abc":
            await kube.create(kind(name, spec="x" * 25_000))
        async with through(proxy, kube, max_reply=64_000) as client:
            resources = [each for each in await census.resources(kube) if each.kind == kind]
            found = await census.take(client, resources)
    assert sorted(each.name for each in found) == list("abc")
