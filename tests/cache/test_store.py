import json
import random

import pytest

from caulk.cache import compact
from caulk.cache.compact import Packer
from caulk.cache.store import Query, Store
from caulk.kube.wire import Key, document
from tests.support import ConfigMap

KEYS = [Key(namespace, f"n{n}") for namespace in "ab" for n in range(12)]
COLOURS = ["red", "green", "blue"]
INDEXES = {
    "colour": lambda item: item.meta.labels.values(),  # none, one, or the same one twice
    "count": lambda item: [len(item.meta.labels)],
}


def made(key, text, version=0, colours=()):
    labels = {str(n): colour for n, colour in enumerate(colours)}
    metadata = {**key._asdict(), "resourceVersion": str(version), "labels": labels}
    return document(ConfigMap, json.dumps({"metadata": metadata, "data": {"a": text}}).encode())


def noise(chance, size):
    return chance.randbytes(size // 2).hex()


@pytest.fixture
def hasty(monkeypatch):
    """A packer that changes its dictionary within dozens of writes, not thousands."""
    for name, value in {"WORTH_PACKING": 4096, "_WINDOW": 8, "_SAMPLE_EVERY": 1}.items():
        monkeypatch.setattr(compact, name, value)


@pytest.mark.parametrize("seed", range(8))
def test_a_store_is_a_dict_through_new_indexes_lists_and_dictionaries(hasty, seed):
    chance = random.Random(seed)
    store, model, indexed, generations = Store(Packer()), {}, [], set()
    twin, listed = None, {}
    for step in range(700):
        if step % 70 == 0:
            fashion = noise(chance, 600)  # which the dictionary so far knows nothing of
        key, move = chance.choice(KEYS), chance.random()
        item = made(key, fashion, step, chance.choices(COLOURS, k=chance.randrange(3)))
        if move < 0.65:
            old = store.put(key, store.entry_for(item))
            assert (old and old.document) == model.get(key)
            model[key] = item
        elif move < 0.75:
            store.put(key, None)
            model.pop(key, None)
        elif move < 0.76 and (unused := sorted(INDEXES.keys() - indexed)):
            indexed.append(unused[0])
            for each in [store] if twin is None else [store, twin]:
                each.add_index(unused[0], INDEXES[unused[0]])
        elif twin is None:
            twin, listed = store.empty_copy(), {}
        elif move < 0.99:
            unchanged = key in model and chance.random() < 0.5
            twin.put(key, store.get(key) if unchanged else twin.entry_for(item))
            listed[key] = model[key] if unchanged else item
        else:
            for key in KEYS:
                store.put(key, twin.get(key))
            twin, model = None, listed

        assert len(store) == len(model)
        assert {key: store.get(key).body for key in store.keys()} == {  # noqa: SIM118
            key: item.body for key, item in model.items()
        }
        namespace = chance.choice(["", "a", "b"])
        wanted = sorted(key for key in model if namespace in ("", key.namespace))
        for snapshot in (store.snapshot(namespace), store.snapshot_of(reversed(wanted))):
            assert list(zip(*snapshot, strict=True)) == [(*key, store.get(key)) for key in wanted]
        for name in indexed:
            value = chance.choice(COLOURS if name == "colour" else range(3))
            assert set(store.keys(Query(namespace, (name, value)))) == {
                key
                for key, item in model.items()
                if namespace in ("", key.namespace) and value in INDEXES[name](item)
            }
        in_use = {entry.unpacker for entry in (*store, *(twin or ()))} - {None}
        assert len(in_use) <= 2
        generations |= in_use

    assert len(generations) > 3
    for key in KEYS:
        store.put(key, None)
    assert not store._entries and not store._by_term and not store._unsorted


def test_an_entry_that_is_never_written_again_does_not_keep_a_third_dictionary(hasty):
    chance, store, generations = random.Random(0), Store(Packer()), set()
    for step in range(1500):
        if step % 150 == 0:
            fashion = noise(chance, 600)
        key = Key("a", f"n{step}")
        store.put(key, store.entry_for(made(key, fashion)))
        in_use = {entry.unpacker for entry in store} - {None}
        assert len(in_use) <= 2
        generations |= in_use
    assert len(generations) > 3


def fill(packer, count):
    store, alike = Store(packer), noise(random.Random(0), 4000)
    for key in (Key("a", f"n{n}") for n in range(count)):
        store.put(key, store.entry_for(made(key, alike)))
    return store


def test_objects_that_are_alike_take_under_a_tenth_of_their_size():
    store = fill(Packer(), 300)
    assert sum(len(entry.blob) for entry in store) < sum(len(entry.body) for entry in store) / 10


def test_a_small_store_does_without_a_compressor():
    assert {entry.unpacker for entry in fill(Packer(), 20)} == {None}


def test_secrets_are_never_sampled():
    packer = Packer(secret=True)
    store = fill(packer, 300)
    assert {entry.unpacker for entry in store} == {None}
    assert not packer._samples


def test_only_the_first_small_views_of_a_store_stay_uncompressed(monkeypatch):
    monkeypatch.setattr(compact, "PLAIN_VIEWS", 200)
    monkeypatch.setattr(compact, "SMALL_VIEW", 5000)
    store = fill(Packer(views=True), 300)
    assert [entry.unpacker is None for entry in store] == [True] * 200 + [False] * 100
    monkeypatch.setattr(compact, "SMALL_VIEW", 3000)
    assert all(entry.unpacker for entry in fill(Packer(views=True), 200))
