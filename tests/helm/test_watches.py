import shutil

import pytest

from caulk.formats.errors import FormatError
from caulk.formats.yaml import dump_all
from caulk.helm.operator.watches import read_watches
from caulk.helm.source import ChartSource
from caulk.helm.values import over
from tests.helm.support import KIT, Kit, both_helms, entry, program


@pytest.fixture
def read(tmp_path, series):
    def read(*entries):
        (file := tmp_path / "watches.yaml").write_text(dump_all([list(entries)]))
        return read_watches(file, program(series))

    return read


def test_defaults_are_operator_sdks_and_an_unknown_key_is_only_warned_of(read, caplog):
    [found] = read(entry(maxConcurrentReconciles=3, reconcilePeriod="0s"))
    assert (found.kind, found.watch_dependents, found.period, found.lookups) == (
        Kit,
        True,
        None,
        False,
    )
    assert "ignoring maxConcurrentReconciles" in caplog.text


@both_helms
def test_overrides_take_variables_then_templates_and_are_text_unless_typed(read, monkeypatch):
    monkeypatch.setenv("IMAGE", "repo:1.2")
    monkeypatch.setenv("ODD", "a,b={{c}} $d")
    texts = {
        "image.tag": '{{ ("${IMAGE}" | split ":")._1 }}',
        "image.name": '{{ env "IMAGE" | upper }}',
        r"labels.example\.com/odd": "$ODD",
        "hosts[1].name": "$UNSET$ 5",
        "flag": True,
    }
    [found] = read(
        entry(overrideValues=texts, typedOverrideValues={"on": True, "n": "{{ add 1 2 }}"})
    )
    assert found.overrides == {
        "image": {"tag": "1.2", "name": "REPO:1.2"},
        "labels": {"example.com/odd": "a,b={{c}} $d"},
        "hosts": [None, {"name": "$ 5"}],
        "flag": "true",
        "on": True,
        "n": 3,
    }


def test_a_bare_decimal_which_may_have_lost_a_zero_is_warned_of(read, caplog):
    [found] = read(entry(overrideValues={"tag": 1.10}, typedOverrideValues={"share": 0.5}))
    assert found.overrides == {"tag": "1.1", "share": 0.5}
    assert caplog.messages == ["Override tag is read as 1.1: quote it to keep it as written"]


def test_maps_merge_lists_replace_and_nulls_stay():
    spec = {"image": {"tag": "a", "name": None}, "hosts": [1, 2]}
    merged = over(spec, {"image": {"tag": "b"}, "hosts": [3]})
    assert merged == {"image": {"tag": "b", "name": None}, "hosts": [3]}


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({}, "an earlier entry is for Kit"),
        ({"version": "v2"}, "an earlier entry is for version v1 of this kind"),
        ({"kind": "a b"}, "is not a kind"),
        ({"version": None}, "version"),
        ({"chart": "absent"}, "cannot read chart absent: No such file"),
        ({"chart": str(KIT / "templates")}, "no Chart.yaml"),
        ({"reconcilePeriod": 5}, "'5' is not a duration"),
        ({"watchDependentResources": "no"}, "watchDependentResources"),
        ({"selector": {"app": "web"}}, "unknown field `app`"),
        ({"overrideValues": {"a": "{{ nope }}"}}, "override 'a'.*function \"nope\" not defined"),
        ({"overrideValues": {"a..b": ""}}, "not a path"),
        ({"overrideValues": {"a": "", "a.b": ""}}, "different shape"),
        ({"overrideValues": {"a[99999999]": ""}}, "limited to 65,536"),
    ],
)
def test_a_wrong_entry_is_named_with_its_cause(read, wrong, cause):
    with pytest.raises(FormatError, match=rf"watches.yaml:5: entry 2 .*{cause}"):
        read(entry(), entry() | wrong)


def test_two_versions_of_a_kind_may_share_out_its_objects(read):
    old, new = ({"matchLabels": {"track": each}} for each in ("old", "new"))
    assert len(read(entry(selector=old), entry(selector=new, version="v2"))) == 2


def test_a_chart_that_helm_cannot_load_is_refused(read, tmp_path):
    chart = shutil.copytree(KIT, tmp_path / "chart")
    (chart / "values.yaml").write_text("a: [")
    with pytest.raises(FormatError, match=r"entry 1 \(Kit\): .*values.yaml"):
        read(entry(chart=chart))


def test_a_charts_digest_follows_its_content_and_not_its_place(tmp_path):
    chart = shutil.copytree(KIT, tmp_path / "chart")
    assert ChartSource.read(chart).digest == ChartSource.read(KIT).digest
    (chart / "charts" / "part" / "values.yaml").write_text("text: new")
    assert ChartSource.read(chart).digest != ChartSource.read(KIT).digest
