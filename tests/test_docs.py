"""The docs' links lead somewhere, and the quickstart works as written."""

import re
from pathlib import Path

import pytest

import caulk
from caulk.formats.yaml import load

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    targets = [(page.parent / file if file else page, anchor) for file, anchor in links]
    assert [(t, a) for t, a in targets if not t.exists() or (a and a not in anchors(t))] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []


def test_every_verb_is_in_the_reference():
    reference = (ROOT / "docs" / "reference.md").read_text()
    verbs = [name for name in vars(caulk.Context) if not name.startswith("_")]
    assert [verb for verb in verbs if not re.search(rf"\| `(await )?{verb}\b", reference)] == []


async def test_the_quickstarts_test_passes(operate, kube, tmp_path, monkeypatch):
    text = (ROOT / "docs" / "quickstart.md").read_text()
    files = dict(re.findall(r"Save this as `(\S+)`.*?```\w+\n(.*?)```", text, re.DOTALL))
    (tmp_path / "greetings.py").write_text(files["greetings.py"])
    monkeypatch.syspath_prepend(tmp_path)
    exec(files["test_greetings.py"], names := {})
    [test] = [value for name, value in names.items() if name.startswith("test_")]
    await test(operate, kube)
    assert await kube.apply(load(files["greeting.yaml"], source="greeting.yaml"), dry_run=True)
