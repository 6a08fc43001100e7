import inspect

import pytest

from caulk.soak.phase_order import PHASES, phase_function


@pytest.mark.parametrize("name", PHASES)
def test_every_listed_phase_has_its_function(name):
    assert inspect.iscoroutinefunction(phase_function(name))
