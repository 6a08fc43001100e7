"""What the lives without faults have in common, and how another life differs from that."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from caulk.sandbox.census import CensusEntry
from caulk.soak.write_faults import STAGES, Stage, WritePoint
from caulk.soak.writes.snapshots import ANY, Fields, Group, LifeSnapshot, ObjectName

_ERRATIC = 2
"""A difference that so many lives without faults have had can be blamed on no fault."""
_PROGRESS = ("status.", "metadata.")
"""These fields tell how far a life has got. They are waited for a little, but never judged."""


@dataclass(frozen=True)
class LifeDifference:
    """Two are equal if they are the same outcome for the same kind, whichever life had them."""

    kind: str
    """The kind of finding."""
    subject: str
    """A kind of object, with the finalizer or the field where there is one."""
    count: int = field(default=1, compare=False)
    usual: int = field(default=0, compare=False)
    objects: tuple[CensusEntry, ...] = field(default=(), compare=False)
    absent: tuple[str, ...] = field(default=(), compare=False)
    """The names of missing objects, as they would be for the sample itself."""

    def __str__(self) -> str:
        return f"{self.kind}: {self.subject}"


@dataclass
class Expected:
    """The range of what lives without faults had at the end of one stage."""

    fewest: Counter[Group]
    most: Counter[Group]
    stuck: set[str]
    fields: dict[ObjectName, Fields]
    """The objects and the fields that all had. A value that was not always the same is `ANY`."""
    lives: int = 1

    @classmethod
    def of(cls, snapshot: LifeSnapshot) -> "Expected":
        counts = Counter({group: len(each) for group, each in snapshot.children.items()})
        return cls(counts, counts, set(snapshot.stuck), dict(snapshot.fields))

    def __or__(self, other: "Expected") -> "Expected":
        fields: dict[ObjectName, Fields] = {
            name: {
                path: value if value == other.fields[name][path] else ANY
                for path, value in self.fields[name].items()
                if path in other.fields[name]
            }
            for name in self.fields
            if name in other.fields
        }
        counts = self.fewest & other.fewest, self.most | other.most
        return Expected(*counts, self.stuck | other.stuck, fields, self.lives + other.lives)

    def fewest_of(self, kind: str) -> int:
        return sum(count for group, count in self.fewest.items() if group.kind == kind)

    def names_of(self, kind: str) -> list[ObjectName]:
        return [name for name in self.fields if name.kind == kind and not name.is_sample]

    def has_generated_names(self, kind: str) -> bool:
        return self.fewest_of(kind) > len(self.names_of(kind))

    def unmet_fields(self, snapshot: LifeSnapshot) -> Iterator[tuple[ObjectName, str]]:
        for name, fields in self.fields.items():
            if (found := snapshot.fields.get(name)) is not None:
                for path, value in fields.items():
                    if path not in found or (value is not ANY and found[path] != value):
                        yield name, path


@dataclass
class Baseline:
    stages: dict[Stage, Expected] = field(default_factory=dict)
    seconds: dict[Stage, float] = field(default_factory=dict)
    """How long each stage first took. Any patience comes on top of that."""
    writes: set[WritePoint] = field(default_factory=set)
    """The first write of each sort in the first life."""
    by_chance: Counter[LifeDifference] = field(default_factory=Counter)
    """How many later lives without faults had each difference."""
    judges_fields: bool = True

    def learn(self, stage: Stage, snapshot: LifeSnapshot) -> None:
        seen = Expected.of(snapshot)
        self.stages[stage] = self.stages[stage] | seen if stage in self.stages else seen

    def after_another_edit(self, *, taken_back: bool) -> "Baseline":
        """Allows for one more change of the spec, since an operator may make a child for each."""
        created, edited, deleted = (self.stages[each] for each in STAGES)
        both, growth = created | edited, edited.most - created.fewest
        kept = Counter({group: growth[group] for group in deleted.most})
        stages: dict[Stage, Expected] = {
            "create": replace(created, most=created.most + growth),
            "edit": replace(both if taken_back else edited, most=both.most + growth),
            "delete": replace(deleted, most=deleted.most + kept),
        }
        return replace(self, stages=stages, judges_fields=False)

    def has_generated_names(self, kind: str) -> bool:
        """Whether some children of this kind had other names in each life."""
        return any(self.stages[each].has_generated_names(kind) for each in ("create", "edit"))

    def is_behind(self, stage: Stage, snapshot: LifeSnapshot) -> bool:
        """Whether something suggests that work is still to come, without being wrong in itself."""
        unmet = self.stages[stage].unmet_fields(snapshot) if stage in self.stages else ()
        return snapshot.collecting or any(path.startswith(_PROGRESS) for _, path in unmet)

    def differences(self, stage: Stage, snapshot: LifeSnapshot) -> list[LifeDifference]:
        """The differences of the first sort that has any, since those explain the later sorts."""
        for sort in self._sorts(stage, snapshot):
            if found := [each for each in sort if self.by_chance[each] < _ERRATIC]:
                return found
        return []

    def erratic(self, stage: Stage, snapshot: LifeSnapshot) -> list[LifeDifference]:
        """What `differences` leaves out. A fault may be its cause, but nothing can show that."""
        found = (each for sort in self._sorts(stage, snapshot) for each in sort)
        return [each for each in found if self.by_chance[each] >= _ERRATIC]

    def _sorts(self, stage: Stage, snapshot: LifeSnapshot) -> Iterator[list[LifeDifference]]:
        if not (expected := self.stages.get(stage)):
            return
        if stage == "delete":
            stuck = [
                LifeDifference("stuck-finalizer", holder, len(entries), objects=tuple(entries))
                for holder, entries in snapshot.stuck.items()
                if holder not in expected.stuck
            ]
            yield stuck if snapshot.stuck else self._surplus("orphans", expected, snapshot)
        else:
            yield self._missing(expected, snapshot)
            yield self._surplus("duplicates", expected, snapshot)
            yield self._diverged(expected, snapshot)

    def _missing(self, expected: Expected, snapshot: LifeSnapshot) -> list[LifeDifference]:
        missing = []
        for kind in dict.fromkeys(group.kind for group in expected.fewest):
            usual = expected.fewest_of(kind)
            found = [e for g, each in snapshot.children.items() if g.kind == kind for e in each]
            absent = tuple(e.name for e in expected.names_of(kind) if e not in snapshot.fields)
            # A name with a revision in it may rightly change. But among generated names, a
            # duplicate could make up the count for a child that is missing.
            if len(found) < usual or (absent and expected.has_generated_names(kind)):
                count = max(usual - len(found), len(absent))
                missing.append(LifeDifference("missing", kind, count, usual, tuple(found), absent))
        return missing

    def _surplus(
        self, kind: str, expected: Expected, snapshot: LifeSnapshot
    ) -> list[LifeDifference]:
        # An operator may make objects for itself when it starts, or for each namespace. So those
        # that are not tied to the sample count only where a life without faults has some too.
        return [
            LifeDifference(kind, group.kind, extra, expected.most[group], tuple(entries))
            for group, entries in snapshot.children.items()
            if (extra := len(entries) - expected.most[group]) > 0
            and (group.tied or any(each.most[group] for each in self.stages.values()))
        ]

    def _diverged(self, expected: Expected, snapshot: LifeSnapshot) -> list[LifeDifference]:
        paths: dict[str, list[str]] = {}
        judged = self.judges_fields and expected.lives > 1  # One life cannot show what varies.
        for name, path in expected.unmet_fields(snapshot) if judged else ():
            if not name.is_sample and not path.startswith(_PROGRESS):
                paths.setdefault(name.kind, []).append(path)
        return [
            LifeDifference("diverged", f"{kind} {min(each)}", len(each))
            for kind, each in paths.items()
        ]
