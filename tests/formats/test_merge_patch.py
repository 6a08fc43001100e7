from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caulk.formats.merge_patch import difference, merged, same

keys = st.sampled_from("abc")  # few, so that documents overlap
values = st.recursive(
    st.sampled_from([None, True, False, 0, 1, "", "x"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner),
    max_leaves=8,
)
documents = st.dictionaries(keys, values)


def without_nulls(value):
    """Outside lists, where a patch cannot say them."""
    if not isinstance(value, dict):
        return value
    return {key: without_nulls(each) for key, each in value.items() if each is not None}


def with_one_part_less(patch):
    for key, value in patch.items():
        yield {other: each for other, each in patch.items() if other != key}
        if isinstance(value, dict):
            yield from ({**patch, key: less} for less in with_one_part_less(value))


@given(documents, documents)
def test_a_difference_leads_to_the_new_document_and_is_then_empty(old, new):
    before = deepcopy((old, new))
    result = merged(old, difference(old, new))
    assert same(without_nulls(result), without_nulls(new))
    assert difference(result, new) == {}
    assert (old, new) == before


@given(documents.map(without_nulls), documents.map(without_nulls))
def test_no_part_of_a_difference_can_be_spared(old, new):
    for less in with_one_part_less(difference(old, new)):
        assert not same(merged(old, less), new)


@given(values, documents)
def test_a_patch_that_lands_twice_does_no_more_than_once(target, patch):
    once = merged(target, patch)
    assert same(merged(once, patch), once)


@pytest.mark.parametrize(
    ("old", "new", "patch"),
    [
        ({"a": 1}, {"a": True}, {"a": True}),
        ({"a": [{"b": 0}]}, {"a": [{"b": False}]}, {"a": [{"b": False}]}),
        ({"a": 1}, {"a": 1.0}, {}),
        ({"a": {"b": 1}}, {"a": {}}, {"a": {"b": None}}),
        ({"a": [1, 2]}, {"a": [1]}, {"a": [1]}),
    ],
)
def test_values_differ_as_they_do_in_json(old, new, patch):
    assert repr(difference(old, new)) == repr(patch)
