"""The docs' links lead somewhere, and their lists are whole."""

import re

import pytest

import caulk
from benchmarks.specimens.real.operators import FURTHER, KNOWN
from tests.docs.blocks import PAGES, ROOT


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    targets = [(page.parent / file if file else page, anchor) for file, anchor in links]
    assert [(t, a) for t, a in targets if not t.exists() or (a and a not in anchors(t))] == []


def test_every_page_is_in_the_manuals_index():
    index = ROOT / "docs" / "README.md"
    pages = [page.name for page in index.parent.glob("*.md") if page != index]
    assert [name for name in pages if f"({name})" not in index.read_text()] == []


def test_every_recipe_is_in_the_list_of_recipes():
    index = ROOT / "docs" / "recipes" / "README.md"
    recipes = [page.name for page in index.parent.glob("*.md") if page != index]
    assert [name for name in recipes if f"({name})" not in index.read_text()] == []


def test_every_real_operator_has_its_verdict_and_its_command_in_the_docs():
    page = (ROOT / "docs" / "soak-real.md").read_text()
    table = (ROOT / "docs" / "soak.md").read_text()
    verdicts = dict(re.findall(r"^\| `(\S+)` \|[^|]+\| `(leak|clean)` \|", table, re.MULTILINE))
    operators = (*KNOWN, *FURTHER)
    assert verdicts == {each.name: "leak" if each.leaks else "clean" for each in operators}
    for each in operators:
        arguments = each.arguments.format(program="PROGRAM", here="HERE", scratch="SCRATCH")
        assert f"| `{each.name}` | `{each.variable}` | `{' '.join(arguments.split())}`" in page


def test_every_verb_is_in_the_reference():
    reference = (ROOT / "docs" / "reference.md").read_text()
    verbs = [name for name in vars(caulk.Context) if not name.startswith("_")]
    first_cells = "".join(re.findall(r"^\|[^|]*", reference, re.MULTILINE))
    assert [verb for verb in verbs if not re.search(rf"`(await )?{verb}\b", first_cells)] == []


def test_every_test_that_a_page_names_exists():
    named = re.findall(r"`(tests/\S+\.py)::(\w+)`", "".join(page.read_text() for page in PAGES))
    assert named
    assert [test for file, test in named if f"def {test}(" not in (ROOT / file).read_text()] == []
