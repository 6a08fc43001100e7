"""Saying who had changed what, when a pass puts an object back as it was."""

from collections.abc import Sequence

import msgspec

from caulk.formats.field_changes import Path, field_changes, spell
from caulk.kube.codec import Json
from caulk.kube.wire import Document
from caulk.runtime.state.pass_records import listed
from caulk.runtime.verbs.blockers.managed_fields import FieldSet, Steps


def describe_repair(
    before: Document, after: Document, managers: Sequence[Json], own_manager: str
) -> str | None:
    """Returns a text such as "kubectl-edit had changed spec.replicas", if anything was repaired."""
    if before.version == after.version:
        return None
    others = [(each["manager"], FieldSet([each])) for each in managers]
    by_author: dict[str, list[str]] = {}
    for path, old, _ in field_changes(*(msgspec.json.decode(x.body) for x in (before, after))):
        authors = {name for name, fields in others if name != own_manager and _owns(fields, path)}
        # The server keeps no record of who removed a field.
        author = "somebody" if old is None or not authors else " or ".join(sorted(authors))
        verb = "removed" if old is None else "changed"
        by_author.setdefault(f"{author} had {verb}", []).append(spell(path))
    return "; ".join(f"{who} {listed(paths)}" for who, paths in by_author.items()) or None


def _owns(fields: FieldSet, path: Path) -> bool:
    """Items of lists are not told apart, since the server names them by key and not by index."""
    names = tuple(f"f:{step}" for step in path if isinstance(step, str))
    for member in fields.members:
        steps = tuple(step for step in member if step.startswith("f:"))
        if steps == names or (steps == names[: len(steps)] and _is_atomic(fields, member)):
            return True
    return False


def _is_atomic(fields: FieldSet, member: Steps) -> bool:
    return not any(each != member and each[: len(member)] == member for each in fields.members)
