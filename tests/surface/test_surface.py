"""What is public stays as it is, grows only on purpose, and is in the docs."""

import re

import pytest

import caulk
from tests.docs.blocks import PAGES
from tests.surface import names, pins


@pytest.mark.parametrize("file", pins.LISTS)
def test_what_is_public_is_what_is_pinned(file):
    given = file, pins.pinned(file), list(pins.LISTS[file]())
    if complaints := [each for each in (pins.broken(*given), pins.unpinned(*given)) if each]:
        pytest.fail("\n\n".join(complaints), pytrace=False)


def test_a_new_keyword_only_adds_but_a_new_default_breaks(monkeypatch):
    def wake(self, name, *, namespace="default", soon=False): ...

    before = list(names.lines())
    monkeypatch.setattr(caulk.Controller, "wake", wake)
    given = "names.txt", before, list(names.lines())
    assert pins.broken(*given).split("\n  ")[1:] == ["caulk.Controller.wake(…, namespace='')"]
    assert pins.unpinned(*given).split("\n  ")[1:] == [
        "caulk.Controller.wake(…, namespace='default')",
        "caulk.Controller.wake(…, soon=False)",
    ]


@pytest.fixture(scope="module")
def code_in_docs():
    pages = (page for page in PAGES if page.stem != "benchmarks")  # it runs others' commands
    pieces = (re.findall(r"```.*?```|`[^`]+`", page.read_text(), re.DOTALL) for page in pages)
    return " ".join(piece for page in pieces for piece in page)


def test_every_name_member_and_keyword_is_in_the_docs(code_in_docs):
    """A model's field may be there by its name on the wire."""
    words = {word.replace("_", "").lower() for word in re.findall(r"\w+", code_in_docs)}
    exact = {*re.findall(r"\w+", code_in_docs)}
    missing = [name for name in names.PUBLIC if name.rpartition(".")[2] not in exact]
    for line in pins.pinned("names.txt"):
        last = re.search(r"(\w+)=", line) if "…" in line else re.search(r"(\w+)(\(|  | =|$)", line)
        if not last[1].startswith("__") and last[1].replace("_", "").lower() not in words:
            missing.append(line)
    assert missing == []


def test_every_command_and_flag_is_in_the_docs(code_in_docs):
    """Other spellings of a flag need not be."""
    words, missing = {*re.findall(r"[-\w]+", code_in_docs.replace("--no-", "--"))}, []
    for line in pins.pinned("commands.txt"):
        last = re.match(r"caulk( -*[a-z][-\w]*(?= |$))*", line)[0].split()[-1]
        if last.replace("--no-", "--") not in words and not re.search("  (is|undoes) ", line):
            missing.append(line)
    assert missing == []
