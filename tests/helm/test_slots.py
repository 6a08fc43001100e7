import asyncio

from caulk.helm.process import slots
from caulk.kube.limits import MIB
from caulk.testing import eventually


async def test_a_waiting_helm_keeps_its_slot_until_there_is_memory_for_another(
    tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(slots, "IDLE_FOR", 0.01)
    monkeypatch.setattr(slots, "CGROUP", tmp_path)
    (tmp_path / "memory.max").write_text(f"{128 * MIB}\n")
    (tmp_path / "memory.stat").write_text(f"anon {120 * MIB}\nfile 4096\n")
    limit = slots.ProcessSlots(1)

    async def another():
        async with limit.slot(lambda: False):
            pass

    async with limit.slot(lambda: True):
        second = asyncio.create_task(another())
        await eventually(lambda: "raise the memory limit" in caplog.text)
        assert not second.done()
        (tmp_path / "memory.max").write_text(f"{256 * MIB}\n")
        await eventually(second.done)
