"""Rules as data, and the parts of the kubelet that need no server."""

import ipaddress
import math

import msgspec
import pytest

import caulk
from caulk.sandbox.nodes.addresses import Addresses
from caulk.sandbox.nodes.containers import Timers
from caulk.sandbox.nodes.lifecycle import PodLifecycle
from caulk.sandbox.nodes.rules import ExecAnswer, PodRule, behaviour_of
from caulk.sandbox.nodes.storage import is_too_small
from caulk.testing import ControlPlane
from tests.sandbox.nodes.objects import container, pod, states


def stored(**spec):
    made = pod(restartPolicy="Always", **spec)
    made["metadata"] |= {"namespace": "shop", "uid": "1"}
    return made | {"status": {"phase": "Pending"}}


def behaviour(*rules, of=0):
    web = stored(initContainers=[container("prepare", "busybox")])
    containers = [*web["spec"]["containers"], *web["spec"]["initContainers"]]
    return behaviour_of(msgspec.convert(rules, list[PodRule]), web, containers[of])


@pytest.mark.parametrize(
    ("pattern", "image", "matches"),
    [
        ("postgres", "postgres", True),
        ("postgres", "localhost:5000/library/postgres:17@sha256:ab", True),
        ("postgres:17", "docker.io/library/postgres:17@sha256:ab", True),
        ("postgres:1*", "postgres:17", True),
        ("ghcr.io/*", "ghcr.io/a/b:1", True),
        ("postgres", "postgres-exporter:1", False),
        ("postgres", "my-postgres:1", False),
        ("postgres:16", "postgres:17", False),
        ("localhost", "localhost:5000/postgres", False),
    ],
)
def test_images_are_matched_as_people_name_them(pattern, image, matches):
    assert PodRule(image=pattern).covers(stored(), container(image=image)) == matches


def test_a_later_rule_overrides_only_what_it_says():
    first = {"crash": True, "logs": "a", "exec": {"ls*": "first", "id": "root"}}
    merged = behaviour(
        first,
        {"crash": False, "exec": {"ls -l": {"exit_code": 2}}},
        {"namespace": "other", "logs": "b"},
    )
    assert (merged.exit_code, merged.logs) == (None, "a")
    assert merged.answer(["ls", "-l"]) == ExecAnswer(exit_code=2)
    assert merged.answer(["ls", "/"]) == ExecAnswer(stdout="first")
    assert merged.answer(["true"]) is None


def test_a_rule_reaches_init_containers_only_by_image_or_name():
    assert behaviour({"labels": "app=web", "crash": True}, of=1).exit_code is None
    assert behaviour({"image": "busybox", "crash": True}, of=1).exit_code == 1
    assert behaviour({"image": "busybox", "crash": True}, of=0).exit_code is None


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [
        ({"labels": "app in web"}, "is not a label selector"),
        ({"start_after": -1}, "-1.0 is not a time"),
        ({"run_for": math.nan}, "nan is not a time"),
        ({"run_for": "soon"}, "'soon' is not a duration"),
        ({"exit_code": 256}, "<= 255 - at `exit_code`"),
        ({"crash": True, "exit_code": 0}, "a crash cannot have the exit code 0"),
        ({"exec": {"ls": {"output": "a"}}}, "unknown field `output`"),
        ({"ports": {80: 0}}, ">= 1 - at `ports"),
        ({"logs": ["a"]}, "got `array` - at `logs`"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(nodes, rule, complaint):
    with pytest.raises(caulk.UsageError, match=complaint):
        nodes.simulate(**rule)


@pytest.mark.parametrize("count", [-1, 1001, True, "3"])
def test_a_bad_number_of_nodes_is_refused(count):
    with pytest.raises(caulk.UsageError, match="from 0 to 1000 nodes"):
        ControlPlane(nodes=count)


def test_a_crashing_container_backs_off_as_under_a_real_kubelet():
    web, timers, now, delays = stored(), Timers(0), 0, []
    for _ in range(8):
        timers.set(now)
        web["status"] = PodLifecycle(web).advance([PodRule(exit_code=7)], {}, timers, "127.128.0.1")
        assert states(web) == ["CrashLoopBackOff"]
        delays.append(timers.due)
        now += timers.due
    assert delays == [10, 20, 40, 80, 160, 300, 300, 300]
    (status,) = web["status"]["containerStatuses"]
    assert (status["restartCount"], status["lastState"]["terminated"]["exitCode"]) == (8, 7)


def test_addresses_are_not_shared_and_come_back():
    addresses = Addresses(ipaddress.IPv4Network("127.128.0.0/29"))
    given = [addresses.take(str(uid)) for uid in range(6)]
    assert sorted(given) == [f"127.128.0.{n}" for n in range(1, 7)]
    addresses.release("2")
    assert addresses.take("new") == given[2]


@pytest.mark.parametrize(
    ("has", "wants", "grows"),
    [
        ("1Gi", "1073741824", False),
        ("1G", "1Gi", True),
        ("2Gi", "2e9", False),
        ("1E", "1Ei", True),
        ("1500m", "2", True),
    ],
)
def test_sizes_are_compared_by_value(has, wants, grows):
    claim = {"spec": {"resources": {"requests": {"storage": wants}}}}
    assert is_too_small(claim | {"status": {"capacity": {"storage": has}}}) == grows
