"""Replies and events in every order: random histories, and then the subtle ones by name."""

from collections import Counter

import pytest

from caulk.cache.reader import Reader
from caulk.cache.store import Query
from caulk.kube.wire import Document, Key
from tests.cache.simulation import CHOSEN, Sleeper, World

KEYS = [Key("a", "x"), Key("b", "x")]
X = KEYS[0]
SEEDS = range(300)
STEPS = 120

both_sources = pytest.mark.parametrize("reader", [False, True], ids=["informer", "reader"])


class Play:
    """One random history. `writer` and `onlooker` both read; only the first writes."""

    def __init__(self, seed, *, reader, others=True, lost_replies=True, relists=True):
        self.world = world = World(reader=reader, seed=seed, namespaces=["a", "b"] * (seed % 2))
        self.chance, self.server, self.source = world.chance, world.server, world.source
        self.writer, self.onlooker = Sleeper(), Sleeper()
        self.seen = {}
        """What each subscriber believes, until it is woken."""
        self.floor = {}
        """The place in history of the last own write, than which nothing older may show."""
        self.wakes = Counter()
        self._reader, self._lost_replies, self._relists = reader, lost_replies, relists
        if not relists:
            world.settle()
        moves = [self.deliver, self.advance, self.write, self.read, self.fetch, self.check_doubt]
        moves += [self.interfere] * others + [self.relist] * relists + [self.leave] * reader
        # Each history has its own mix, so that some have slow watches and others slow replies.
        weights = [self.chance.choice([1, 3, 9]) for _ in moves]
        weights[:2] = [3 * weight for weight in weights[:2]]
        self._moves = self.chance.choices(moves, weights, k=STEPS)

    def run(self):
        for move in self._moves:
            move(self.chance.choice(KEYS))
            self.take_wakes()
            for key, floor in self.floor.items():
                version = self.world.version(key)
                assert version is None or self.server.born[version] >= floor, "a write regressed"
        self.world.settle()
        self.take_wakes()

    def take_wakes(self):
        for subscriber in (self.writer, self.onlooker):
            while subscriber.woken:
                self.wakes[subscriber] += 1
                self.seen.pop((subscriber, subscriber.woken.pop()), None)

    def visible(self, item):
        chosen = item and (self._reader or CHOSEN.matches(item.meta.labels))
        return item.meta.resource_version if chosen else None

    def deliver(self, key):
        self.chance.choice(self.world.streams).step()

    def relist(self, key):
        self.chance.choice(self.world.streams).relist()

    def advance(self, key):
        if key in self.world.requests:
            self.world.advance(key)

    def interfere(self, key):
        if self.chance.random() < 0.4:
            self.server.delete(key)
        else:
            self.server.put(key, chosen=self.chance.random() < 0.75)

    def fetch(self, key):
        if key not in self.world.requests:
            self.world.begin(key, self.world.fetch(key))

    def check_doubt(self, key):
        if key in self.source._unverified:
            self.fetch(key)

    def leave(self, key):
        subscriber = self.chance.choice([self.writer, self.onlooker])
        if subscriber in self.source._subscribers[key] and key not in self.world.requests:
            self.source.unsubscribe(key, subscriber)
            self.seen.pop((subscriber, key), None)

    def read(self, key):
        subscriber = self.chance.choice([self.writer, self.onlooker])
        by_query = not self._reader and subscriber is self.onlooker
        self.source.subscribe(Query(key.namespace) if by_query else key, subscriber)
        if not self.source.synced:
            return
        if not self._reader or key in self.source.known:
            self.seen.setdefault((subscriber, key), self.world.version(key))
        elif key not in self.world.requests:
            self.world.begin(key, self._read(subscriber, key))

    async def _read(self, subscriber, key):
        found = await self.world.cache.read(self.source, key)
        self.seen.setdefault((subscriber, key), self.visible(found))

    def write(self, key):
        if key not in self.world.requests:
            self.world.begin(key, self._write(key))

    async def _write(self, key):
        """As the runtime's writes are, it is tied to the version that it was decided on."""
        known = self.world.version(key)
        if known is None and self.chance.random() < 0.5:
            found = await self.world.fetch(key)
            known = found and found.meta.resource_version
        shown, reply, place = self.world.version(key), None, None

        def change():
            nonlocal reply, place
            live = self.server.objects.get(key)
            if (live and live.meta.resource_version) != known:
                raise ConnectionError  # a conflict, which tells the cache nothing
            place = len(self.server.history)
            if live and self.chance.random() < 0.4:
                self.server.delete(key)
            else:
                reply = self.server.put(key, chosen=self.chance.random() < 0.85)
            return reply

        lost = self._lost_replies and self.chance.random() < 0.15
        await self.world.write(key, self.writer, change, lost=lost)
        if (self.writer, key) in self.seen:
            self.seen[self.writer, key] = self.visible(reply)
        # The informer's docstring says when an absence is promised.
        if self.visible(reply) or self._reader or (known and shown == known and not self._relists):
            self.floor[key] = place
            if place == len(self.server.history) - 1 and not (self._reader or self._relists):
                assert self.world.version(key) == self.visible(reply), "a write is not visible"


def plays(**options):
    for seed in SEEDS:
        play = Play(seed, **options)
        try:
            play.run()
        except AssertionError as error:
            error.add_note(f"seed {seed}")
            raise
        yield seed, play


@both_sources
@pytest.mark.parametrize("relists", [False, True], ids=["unbroken", "relisting"])
def test_any_history_ends_with_the_truth_known_to_all_and_nothing_left_over(reader, relists):
    beliefs = 0
    for seed, play in plays(reader=reader, relists=relists):
        truth = {key: play.visible(play.server.objects.get(key)) for key in KEYS}
        kept = play.source.known if isinstance(play.source, Reader) else KEYS
        assert {k: play.world.version(k) for k in kept} == {k: truth[k] for k in kept}, seed
        assert not play.world.leftovers(), seed
        for (_, key), belief in play.seen.items():
            assert belief == truth[key], f"seed {seed}: a wake was missed"
        beliefs += len(play.seen)
    assert beliefs > len(SEEDS) / 4


def test_a_lone_writer_is_never_woken_by_an_informer_though_onlookers_are():
    woken = Counter()
    for seed in SEEDS:
        play = Play(seed, reader=False, others=False, lost_replies=False, relists=False)
        play.run()
        assert play.wakes[play.writer] == 0, seed
        woken[play.wakes[play.onlooker] > 0] += 1
    assert woken[True] > woken[False]


def test_a_lone_writer_is_never_woken_by_a_reader_though_onlookers_are():
    woken = Counter()
    for seed in SEEDS:
        play = Play(seed, reader=True, others=False, lost_replies=False, relists=False)
        for key in KEYS:
            play.source.subscribe(key, Sleeper())  # so that it is never forgotten
            play.world.do(key, play.world.fetch(key))
        play.run()
        assert play.wakes[play.writer] == 0, seed
        woken[play.wakes[play.onlooker] > 0] += 1
    assert woken[True] > woken[False]


def watching(*, reader=False):
    world, me = World(reader=reader), Sleeper()
    world.settle()
    world.source.subscribe(X, me)
    return world, me


def put(world, writer):
    return world.write(X, writer, lambda: world.server.put(X))


def delete(world, writer):
    return world.write(X, writer, lambda: world.server.delete(X))


@both_sources
def test_a_write_shows_at_once_and_its_echo_changes_nothing(reader):
    world, me = watching(reader=reader)
    for _ in range(3):
        world.do(X, put(world, me))
        assert world.version(X) == world.server.objects[X].meta.resource_version
    world.deliver()
    assert world.version(X) == world.server.objects[X].meta.resource_version
    assert not me.woken and not world.leftovers()


@both_sources
def test_an_object_that_came_and_went_within_one_request_and_one_list_leaves_no_ghost(reader):
    world, me = watching(reader=reader)
    world.begin(X, put(world, me))
    world.advance(X)
    world.server.delete(X)
    world.streams[0].relist()
    world.deliver()
    world.settle()
    assert world.version(X) is None
    assert me.woken and not world.leftovers()


def test_a_list_after_a_restore_brings_other_content_under_the_same_version():
    world, me = watching()
    world.do(X, put(world, me))
    world.deliver()
    lost = world.server.objects[X]
    restored = Document(lost.meta, lost.body.replace(b'"metadata"', b'"data":{},"metadata"'))
    for stored, wakes in ((lost, []), (restored, [X])):
        world.server.objects[X] = stored
        world.streams[0].relist()
        world.settle()
        assert (world.source.peek(X).body, me.woken) == (stored.body, wakes)
    assert not world.leftovers()


@both_sources
@pytest.mark.parametrize("existed", [False, True])
def test_a_write_that_a_restore_undid_before_its_echo_is_forgotten(reader, existed):
    world, me = watching(reader=reader)
    if existed:
        world.do(X, put(world, me))
        world.deliver()
    backup, version = dict(world.server.objects), world.version(X)
    world.do(X, put(world, me))
    world.server.objects = backup
    world.streams[0].relist()
    world.settle()
    assert world.version(X) == version
    assert me.woken == [X] and not world.leftovers()


def test_an_older_deletion_is_not_taken_for_the_echo_of_our_own():
    world, me = watching()
    world.server.put(X)
    world.deliver()
    world.server.delete(X)
    world.do(X, put(world, me))
    world.streams[0].step()
    world.do(X, delete(world, me))
    world.streams[0].step()
    assert world.version(X) is None


def test_absence_from_a_list_is_not_taken_for_the_echo_of_an_earlier_deletion():
    world, me = watching()
    world.server.put(X)
    world.deliver()
    world.streams[0].relist()
    world.streams[0].step()
    world.do(X, delete(world, me))
    world.do(X, put(world, me))
    world.server.delete(X)
    world.settle()
    assert world.version(X) is None
    assert me.woken and not world.leftovers()


def test_a_list_from_just_before_a_write_neither_undoes_it_nor_wakes_its_writer():
    world, me = watching()
    world.do(X, put(world, me))
    world.deliver()
    [stream] = world.streams
    stream.relist()
    stream.step(), stream.step()
    world.do(X, put(world, me))
    while stream.behind:
        stream.step()
        assert world.version(X) == world.server.objects[X].meta.resource_version
    assert not me.woken and not world.leftovers()


def test_deleting_what_had_already_gone_does_not_hide_the_next_deletion_from_a_reader():
    world, me = watching(reader=True)
    world.do(X, delete(world, me))
    world.server.put(X)
    world.deliver()
    world.do(X, world.fetch(X))
    me.woken.clear()
    world.server.delete(X)
    world.deliver()
    assert me.woken and world.version(X) is None


def test_a_reply_that_an_event_overtook_is_not_kept_for_a_reader_who_came_meanwhile():
    world = World(reader=True)
    world.server.put(X)
    world.settle()
    world.begin(X, world.fetch(X))
    world.advance(X)
    world.server.put(X)
    world.deliver()
    world.source.subscribe(X, Sleeper())
    world.settle()
    assert X not in world.source.known


def test_a_reply_from_before_a_readers_first_list_is_checked():
    world = World(reader=True)
    world.source.subscribe(X, Sleeper())
    world.begin(X, world.fetch(X))
    world.advance(X)
    made = world.server.put(X)
    world.deliver()
    world.settle()
    assert world.version(X) == made.meta.resource_version


@both_sources
def test_a_reply_from_a_namespace_that_is_not_watched_is_not_kept(reader):
    world = World(reader=reader, namespaces=["b"])
    world.settle()
    world.source.subscribe(X, me := Sleeper())
    world.do(X, put(world, me))
    assert world.version(X) is None
