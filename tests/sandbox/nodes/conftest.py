import pytest


@pytest.fixture
def settled(nodes, kube):
    """`await settled(Pod, "web")` waits, and then gives an object, or without a name all of a kind.

    The tests then assert without waiting, so each also shows that `Nodes.settled` is not early.
    """

    async def settled(kind, name=None):
        await nodes.settled(namespaces=[kube.namespace], timeout=120)
        return await (kube.get(kind, name) if name else kube.list(kind))

    return settled
