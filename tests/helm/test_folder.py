import tempfile
import threading

from caulk.helm.library import _private_folder


async def test_helms_folder_is_removed_off_the_event_loop(monkeypatch):
    cleanup, threads = tempfile.TemporaryDirectory.cleanup, []

    def noted(folder):
        threads.append(threading.current_thread())
        cleanup(folder)

    monkeypatch.setattr(tempfile.TemporaryDirectory, "cleanup", noted)
    async with _private_folder() as folder:
        (folder / "cache").touch()
    assert not folder.exists()
    assert threads and threading.current_thread() not in threads
