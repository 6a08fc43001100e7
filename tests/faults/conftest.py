import pytest

from tests.faults.town import Town
from tests.kube.support import impatient  # noqa: F401
from tests.support import Namespace


@pytest.fixture
async def town(kube, impatient):  # noqa: F811
    street = await kube.create(Namespace(f"{kube.namespace}-street"))
    yield Town(kube, street["metadata"]["name"])
    await kube.delete(street)
