import random

import pytest

from caulk.soak.growth import Trend, climbs, student

FLOOR = 0.5


def verdict(signal, seed):
    """Both looks, at a signal whose noise is 1."""
    noise = random.Random(seed)
    values = [signal(number, noise) + noise.gauss(0, 1) for number in range(4 + 24 + 48)]
    first, second = Trend.of(values[4:28]), Trend.of(values[28:])
    if first.clean(FLOOR):
        return "clean"
    if first.suspect(FLOOR) and second.leaks(FLOOR, 1):
        return "leak"
    return "clean" if second.clean(FLOOR) else "inconclusive"


def verdicts(signal):
    return [verdict(signal, seed) for seed in range(200)]


@pytest.mark.parametrize(("level", "tabled"), [(0.05, 1.943), (0.01, 3.143), (0.001, 5.208)])
def test_students_quantiles_are_the_tabled_ones(level, tabled):
    assert student(level) == pytest.approx(tabled, abs=0.001)


@pytest.mark.parametrize(
    "signal",
    [
        pytest.param(lambda n, noise: 0, id="noise"),
        pytest.param(lambda n, noise: 50 * (noise.random() < 0.05), id="spikes"),
        pytest.param(lambda n, noise: 40 * (n > 15), id="a step"),
        pytest.param(lambda n, noise: 30 * (1 - 0.8**n), id="warming up"),
        pytest.param(lambda n, noise: 2 * min(n, 25), id="a cache that fills"),
    ],
)
def test_a_harmless_signal_is_no_leak(signal):
    found = verdicts(signal)
    assert "leak" not in found
    assert found.count("clean") >= 190


def test_a_cache_that_fills_during_the_second_look_is_no_leak():
    assert "leak" not in verdicts(lambda n, noise: 3 * min(n, 55))


def test_growth_of_twice_the_floor_is_always_found():
    assert set(verdicts(lambda n, noise: n)) == {"leak"}


def test_the_rate_is_per_round_and_early_values_that_fill_no_block_are_left_out():
    assert Trend.of([99, 99, *range(0, 72, 3)]).mean == 3


def test_an_exact_count_must_rise_in_each_of_three_spans():
    assert climbs([5, 6, 8, 9])
    assert not climbs([5, 9, 9, 14])
    assert not climbs([5, 6, 7])
    assert not climbs([5, 6, 8, 9], least=2)


def test_a_count_that_may_be_late_must_still_rise_from_then_on():
    assert climbs([0, 0, 11, 27], late=True) and not climbs([0, 0, 11, 27])
    assert not climbs([0, 0, 11, 11], late=True)
