import subprocess
from unittest import mock

import pytest

from caulk.formats import go_template
from caulk.formats.errors import FormatError
from caulk.sandbox.programs import find


@pytest.fixture
def helm_runs(monkeypatch):
    monkeypatch.setattr(go_template, "_results", go_template._Results())
    monkeypatch.setattr(subprocess, "run", runs := mock.Mock(wraps=subprocess.run))
    return runs


def render(text, **data):
    return go_template.render(text, data, helm=find("helm"))


def test_helm_runs_once_for_each_template_and_data(helm_runs):
    words = ["a", 'b: "c"\n', "", "a", 'b: "c"\n', ""]
    assert [render("{{ .word | upper }}", word=w) for w in words] == [w.upper() for w in words]
    assert helm_runs.call_count == 3


def test_the_result_that_was_used_longest_ago_makes_room(helm_runs, monkeypatch):
    monkeypatch.setattr(go_template, "REMEMBERED", 3000)
    runs = []
    for letter in "abacab":
        assert render("{{ repeat 1000 .letter }}", letter=letter) == letter * 1000
        runs.append(helm_runs.call_count)
    assert runs == [1, 2, 2, 3, 3, 4]


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("{{ nonesuch }}", 'not a valid Go template: function "nonesuch" not defined'),
        ('{{ repeat 70000 "x" }}', "the result of a template is limited to 65,536 bytes"),
        ("{{ 1 }}" * 10_000, "a template and its data are limited to 65,536 characters"),
    ],
    ids=["function", "result", "template"],
)
def test_what_cannot_be_evaluated_is_refused(text, phrase):
    with pytest.raises(FormatError, match=phrase):
        render(text)
