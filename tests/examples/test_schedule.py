import re
import subprocess
import sys

import pytest

import caulk
from examples import schedule
from tests.support import names

Old = caulk.Kind("example.com/v1alpha1", "Schedule")
New = caulk.Kind("example.com/v1", "Schedule")
Definition = caulk.Kind("apiextensions.k8s.io/v1", "CustomResourceDefinition")


async def test_a_schedule_is_checked_reconciled_and_read_at_either_version(operate, kube):
    running = await operate(schedule.app)
    with pytest.raises(caulk.Forbidden, match="no time zone 'Mars'"):
        await kube.create(Old("bad", spec={"at": "03:30", "image": "i", "zone": "Mars"}))
    await kube.apply(Old("backup", spec={"at": "03:30", "image": "i"}))
    await running.quiet()

    [job] = await kube.list(schedule.CronJob)
    old, new = await kube.get(Old, "backup"), await kube.get(New, "backup")
    task = {"image": "i", "command": [], "zone": "UTC"}
    assert job["spec"]["schedule"] == "30 3 * * *"
    assert (old["spec"], new["spec"]) == (task | {"at": "03:30"}, task | {"hour": 3, "minute": 30})
    assert (old["metadata"], old["status"]) == (new["metadata"], new["status"])
    assert old["metadata"]["annotations"] == {"example.com/author": "admin"}
    assert old["status"]["conditions"][0]["status"] == "True"

    await running.stop()
    await running.start()
    labelled = await kube.patch(old, {"metadata": {"labels": {"a": "b"}}})
    assert labelled["metadata"]["generation"] == 1

    # Its author applies it again, and then moves to the new version.
    await kube.apply(Old("backup", spec={"at": "04:00", "image": "i"}))
    moved = await kube.apply(New("backup", spec={"hour": 5, "image": "i"}))
    assert moved["spec"] == task | {"hour": 5, "minute": 0}

    # The same where somebody else has edited it, and where the new manifest is wrong.
    another = await kube.apply(Old("another", spec={"at": "01:00", "image": "i"}))
    await kube.patch(another, {"spec": {"command": ["true"]}})
    with pytest.raises(caulk.ApiError, match=r"spec\.hour"):
        await kube.apply(New("another", spec={"hour": 60, "image": "i"}))
    moved = await kube.apply(New("another", spec={"hour": 6, "image": "i"}))
    assert moved["spec"] == task | {"hour": 6, "minute": 0, "command": ["true"]}

    listed = await kube.list(Old)
    assert names(listed) == ["another", "backup"]
    assert [each["spec"]["at"] for each in listed] == ["06:00", "05:00"]

    assert await operate._inner.finish() == []
    assert await kube.get(Definition, "schedules.example.com") is None


@pytest.mark.long
def test_the_command_in_its_docstring_works():
    command = schedule.__doc__.strip().splitlines()[-1].split()
    ran = subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert re.findall(r"Schedule default/(\w+)  reconciled\n└─ CronJob", ran.stdout) == [
        "backup",
        "report",
    ]
