"""The label and field selectors of a request for Nodes."""

import re
from collections.abc import Callable, Mapping

from caulk.clusters.api.base import Json

_TERM = re.compile(
    r"\s*(?P<absent>!)?\s*(?P<key>[\w./-]+)\s*"
    r"(?:(?P<sign>==|=|!=)\s*(?P<value>[\w.-]*)|\s(?P<set>in|notin)\s*\((?P<values>[^()]*)\))?\s*"
)
_BETWEEN_TERMS = re.compile(r",(?![^()]*\))")


def matcher(query: Mapping[str, str]) -> Callable[[Json], bool]:
    """Raises `ValueError`."""
    labels, fields = (_terms(query.get(name, "")) for name in ("labelSelector", "fieldSelector"))
    for term in fields:
        if term["key"] != "metadata.name" or not term["sign"]:
            raise ValueError(f"field label not supported: {term['key']}")

    def matches(node: Json) -> bool:
        own = node["metadata"]
        return all(_holds(term, own["labels"].get(term["key"])) for term in labels) and all(
            _holds(term, own["name"]) for term in fields
        )

    return matches


def _terms(text: str) -> list[re.Match[str]]:
    terms = [_TERM.fullmatch(each) for each in _BETWEEN_TERMS.split(text)] if text.strip() else []
    if any(term is None or (term["absent"] and (term["sign"] or term["set"])) for term in terms):
        raise ValueError(f"unable to parse the selector {text!r}")
    return [term for term in terms if term]


def _holds(term: re.Match[str], value: str | None) -> bool:
    if term["sign"]:
        return (value == term["value"]) == (term["sign"] != "!=")
    if term["set"]:
        return (value in term["values"].replace(",", " ").split()) == (term["set"] == "in")
    return (value is None) == bool(term["absent"])
