"""Functions whose annotations name what only a type checker imports, as Python 3.14 allows."""

import sys
from typing import TYPE_CHECKING

import pytest

import caulk
from tests.support import ConfigMap

if TYPE_CHECKING:
    from collections.abc import AsyncIterator

    from caulk import Admission, Context

pytestmark = pytest.mark.skipif(
    sys.version_info < (3, 14), reason="older Pythons evaluate annotations at the `def`"
)


@pytest.mark.parametrize("role", ["reconcile", "finalize", "daemon"])
def test_a_handler_is_judged_by_its_arguments_and_not_their_annotations(role):
    async def fitting(obj, ctx: Context): ...
    async def misfit(ctx: Context): ...

    declare = getattr(caulk.Operator("lazy").controller(ConfigMap), role)
    with pytest.raises(caulk.UsageError, match="misfit must be written as"):
        declare(misfit)
    assert declare(fitting) is fitting


@pytest.mark.parametrize("role", ["validate", "default"])
def test_a_webhook_is_judged_by_its_arguments_and_not_their_annotations(role):
    def fitting(obj, admission: Admission): ...
    def misfit(admission: Admission): ...

    declare = getattr(caulk.Operator("lazy"), role)(ConfigMap)
    with pytest.raises(caulk.UsageError, match="misfit must be written as"):
        declare(misfit)
    assert declare(fitting) is fitting


def test_a_lifespan_is_judged_by_its_arguments_and_not_their_annotations():
    async def fitting() -> AsyncIterator[None]:
        yield

    async def misfit(ctx: Context):
        yield

    app = caulk.Operator("lazy")
    with pytest.raises(caulk.UsageError, match="without arguments"):
        app.lifespan(misfit)
    assert app.lifespan(fitting) is fitting
