"""The order of events here is one that a real server gives only now and then."""

import asyncio
from types import SimpleNamespace
from unittest import mock

from caulk.kube.errors import Forbidden
from caulk.runtime.process import watch_monitor
from caulk.testing import eventually


async def test_a_namespace_is_served_again_if_its_list_ends_after_its_watch_recovers(monkeypatch):
    monkeypatch.setattr(watch_monitor, "INTERVAL", 0)
    watcher = mock.Mock(error=Forbidden(403, "Forbidden", "no"))
    watcher.selection.namespace = "b"
    source = SimpleNamespace(on_idle=None, watchers=[watcher], forbidden={"b"})
    cache, restored = mock.MagicMock(watch_failed=asyncio.Event()), mock.Mock()
    cache.__iter__.side_effect = lambda: iter([source])
    cache.watch_failed.set()
    monitor = asyncio.create_task(watch_monitor.WatchMonitor(cache, restored).run())
    try:
        await eventually(lambda: cache.__iter__.called)
        watcher.error = None
        cache.__iter__.reset_mock()
        await eventually(lambda: cache.__iter__.called)
        assert not restored.called
        source.forbidden.clear()
        await eventually(lambda: restored.called)
    finally:
        monitor.cancel()
