from hypothesis import given, settings
from hypothesis import strategies as st

from caulk.cache.groups import FEW, Groups

STEPS = st.tuples(st.booleans(), st.sampled_from("ab"), st.integers(0, 2 * FEW))


@settings(derandomize=True, database=None)
@given(st.integers(0, 2 * FEW), st.lists(STEPS, max_size=80))
def test_groups_are_sets_whether_small_or_large(first, steps):
    groups, pairs = Groups(), set()
    for adding, key, member in [*((True, "a", n) for n in range(first)), *steps]:
        if adding:
            groups.add(key, member)
            pairs.add((key, member))
        elif key in groups:
            groups.discard(key, member)
            pairs.discard((key, member))
        assert sorted(groups[key]) == sorted(m for k, m in pairs if k == key)
        assert (key in groups) == any(k == key for k, _ in pairs)
        assert groups.members == len(pairs)
    for pair in pairs:
        groups.discard(*pair)
    assert not groups
