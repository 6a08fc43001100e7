"""Overrides that operator-sdk reads as ``--set-string`` does."""

import json

import pytest

from caulk.formats.errors import FormatError
from caulk.helm.operator.overrides import Overrides
from tests.helm.support import KIT, Kit, entry, program

ODD = [
    *(r"a\,b", "x,o.three=y", "{a,b}", "{}", r"{a\,b,\}},z=1", "{a}z=1", "a,", "a\\", "a=b", ""),
    *(r"C:\dir", "a{b}", "{a,}", r"x,l[1].k=\\,m={1}"),
]


def parsed(text):
    overrides = Overrides(parse=True, suppress=False)
    overrides.add_text("o.v", text)
    return overrides.in_force


def test_the_flag_reads_each_as_helm_does(tmp_path):
    (tmp_path / "templates").mkdir()
    (tmp_path / "Chart.yaml").write_text("{apiVersion: v2, name: echo, version: 1.0.0}")
    (tmp_path / "templates" / "values.yaml").write_text("{{ toJson .Values }}")
    for text in ODD:
        echoed = program("3").output("template", str(tmp_path), f"--set-string=o.v={text}")
        assert parsed(text) == json.loads(echoed.strip().splitlines()[-1]), text


@pytest.mark.parametrize("text", ["a,b", "{a", "a,,b=c"])
def test_what_operator_sdk_refuses_is_refused_with_the_flag_and_is_text_without(text, caplog):
    with pytest.raises(FormatError, match="a comma must be followed by path=value"):
        parsed(text)
    (overrides := Overrides(parse=False, suppress=False)).add_text("v", text)
    assert (overrides.in_force, overrides.parsed, caplog.text) == ({"v": text}, {"v": text}, "")


def test_without_the_flag_a_warning_shows_both_readings_unless_suppressed(caplog):
    for suppress in (False, True):
        Overrides(parse=False, suppress=suppress).add_text("v", "{a,b}")
    shown, hidden = caplog.messages
    assert 'as {"v": "{a,b}"}, but operator-sdk reads it as {"v": ["a", "b"]}' in shown
    assert "as ****, but operator-sdk reads it as ****" in hidden


async def test_a_release_keeps_the_reading_that_it_was_made_with_until_the_flag(rig, kube):
    await rig.helm("install", "k", KIT, r"--set-string=text=a\,b")
    await rig.start(entry(overrideValues={"text": r"a\,b"}))
    await rig.create()
    await rig.create("new")
    assert (await rig.data(), await rig.revisions()) == ({"text": "a,b"}, {1: "deployed"})
    assert await rig.data("new") == {"text": r"a\,b"}

    await rig.running.stop()
    await kube.patch(Kit("k"), {"spec": {"other": "value"}})
    await rig.start(changed := entry(overrideValues={"text": r"c\,d"}))
    assert [await rig.data(name) for name in ("k", "new")] == [{"text": "c,d"}, {"text": r"c\,d"}]

    await rig.running.stop()
    await rig.start(changed, parse=True)
    assert (await rig.data("new"), await rig.revisions()) == ({"text": "c,d"}, {2: "deployed"})
