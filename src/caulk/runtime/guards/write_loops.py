"""Reporting a write loop, which an object's `WriteHistory` has detected and is slowing down."""

from caulk.kube.codec import Json
from caulk.runtime.guards.findings import Findings
from caulk.runtime.state.write_history import Path, Target, Write


def report(
    findings: Findings, name: str, manager: str, target: Target, write: Write, fight: bool
) -> None:
    kind, where, cluster = target
    key = f"{where} in cluster {cluster}" if cluster else where
    paths = write.changed()
    fields = ", ".join(".".join(path) for path in paths[:3])
    if write.before is None:
        what = f"keeps creating {kind.kind} {key}, which keeps being deleted"
    elif not paths:
        what = f"keeps writing {kind.kind} {key}, and the server keeps ignoring or rewriting that"
    elif fight:
        other = _other_writer(write.managers, manager, paths)
        what = f"is fighting {other} over {fields} of {kind.kind} {key}: leave that to one of them"
    else:
        what = (
            f"keeps changing {fields} of {kind.kind} {key}, though its inputs are the same: "
            "look for a timestamp, a random value or an unstable order"
        )
    findings.report("write-loop", (manager, kind, fields), f"{name} {what}. It is slowed down")


def _other_writer(managers: list[Json], ours: str, paths: list[Path]) -> str:
    """Names the field manager that most probably undid the write."""

    def claim(entry: Json) -> tuple[int, str]:
        """Ranks a manager by how much of the path it owns, and then by its latest write.

        The time decides for a removed field, which nobody owns.
        """
        depth, fields = 0, entry.get("fieldsV1", {})
        for part in paths[0]:
            if (fields := fields.get(f"f:{part}")) is None:
                break
            depth += 1
        return depth, entry.get("time", "")

    other = max((each for each in managers if each.get("manager") != ours), key=claim, default=None)
    return f"field manager {other.get('manager')!r}" if other else "another writer"
