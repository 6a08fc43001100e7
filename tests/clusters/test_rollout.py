from hypothesis import given
from hypothesis import strategies as st

from caulk.clusters.api.base import RollingUpdate
from caulk.clusters.core.rollout import Bounds, Size, step

amounts = st.one_of(st.none(), st.integers(0, 4), st.sampled_from(["0%", "25%", "100%"]))


@given(st.integers(1, 12), amounts, amounts, st.data())
def test_a_rollout_ends_and_stays_within_its_bounds(replicas, surge, unavailable, data):
    bounds = Bounds.of(replicas, RollingUpdate(max_surge=surge, max_unavailable=unavailable))
    new, old = Size(0, 0, 0), Size(replicas, replicas, replicas)
    for turn in range(40):
        grown, [shrunk] = step(bounds, new, [old])
        slow = turn < 8  # at first, Machines may take any time to start and to go
        started = data.draw(st.integers(new.available, grown)) if slow else grown
        lingering = data.draw(st.integers(shrunk, old.present)) if slow else shrunk
        assert grown + old.present <= bounds.most
        assert new.available + shrunk >= bounds.least
        new, old = Size(grown, grown, started), Size(shrunk, lingering, shrunk)
    assert (new, old) == ((replicas,) * 3, (0, 0, 0))


def test_machines_that_are_out_of_reach_are_not_all_deleted():
    bounds = Bounds.of(10, RollingUpdate())
    assert step(bounds, Size(1, 1, 0), [Size(10, 10, 0)]) == (1, [10])


def test_a_set_that_never_started_makes_way_for_its_remedy():
    bounds = Bounds.of(3, RollingUpdate())
    assert step(bounds, Size(0, 0, 0), [Size(3, 3, 3), Size(1, 1, 0)]) == (0, [3, 0])
