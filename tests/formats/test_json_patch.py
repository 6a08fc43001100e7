import json

import jsonpatch
from hypothesis import given
from hypothesis import strategies as st

from caulk.formats.json_patch import difference

# Few keys and values, so that two documents overlap; and those that a pointer could mistake.
keys = st.sampled_from(["a", "b", "", "0", "/", "~", "~1", "a/b"])
values = st.recursive(
    st.sampled_from([None, True, False, 0, 1, "", "a"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=12,
)
documents = st.fixed_dictionaries({"list": st.lists(values, max_size=4), "any": values})


@given(documents, documents)
def test_another_implementation_gets_the_new_document_from_the_patch(old, new):
    patched = jsonpatch.apply_patch(old, difference(old, new))
    assert json.dumps(patched, sort_keys=True) == json.dumps(new, sort_keys=True)
    assert difference(new, patched) == []


@given(st.lists(values, max_size=5), values, st.integers(0, 5))
def test_one_insertion_or_removal_is_one_operation(items, item, index):
    longer = [*items[:index], item, *items[index:]]
    assert [each["op"] for each in difference(items, longer)] == ["add"]
    assert [each["op"] for each in difference(longer, items)] == ["remove"]


def test_keys_are_escaped_and_true_is_not_one():
    assert difference({"a/b~": 1}, {"a/b~": True}) == [
        {"op": "replace", "path": "/a~1b~0", "value": True}
    ]
