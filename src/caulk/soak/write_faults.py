"""A trial is one fault at one point of a sample's life. This lists them, the most telling first."""

import random
import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Annotated, Literal, NamedTuple, get_args

import msgspec

from caulk.sandbox.proxy.requests import MUTATING_VERBS

Stage = Literal["create", "edit", "delete"]
STAGES: tuple[Stage, ...] = get_args(Stage)

AT_A_WRITE = {
    "reject": "a rejection of",
    "lose-reply": "a lost reply to",
    "kill": "a kill just after",
    "replace": "the sample replaced just after",
}
ONCE_A_LIFE = {
    "delay-watches": "delayed watches",
    "delete-namespace": "the namespace deleted, Secrets first",
}
FAULTS = (*AT_A_WRITE, *ONCE_A_LIFE)

_REQUEST = re.compile(rf"({'|'.join(MUTATING_VERBS)}) [a-z0-9./*-]{{1,400}}")


class WritePoint(NamedTuple):
    """One of the operator's writes, identified in a way that holds from one life to the next."""

    stage: Stage
    request: str
    """Such as ``patch widgets.example.com/status``."""
    number: int
    """Its place among the successful writes of this sort in this stage, from 1."""


class Trial(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The fields are those of a scenario's `replay`."""

    fault: str
    during: Stage | None = None
    write: str = ""
    number: Annotated[int, msgspec.Meta(ge=1)] = 1

    def __post_init__(self) -> None:
        if self.fault not in FAULTS:
            raise ValueError(f"{self.fault!r} is not a fault: use {', '.join(FAULTS)}")
        if self.fault in AT_A_WRITE and not (self.during and self.write):
            raise ValueError(
                f"{self.fault} needs `during` ({', '.join(STAGES)}) and `write`, "
                "such as 'create configmaps'"
            )
        if self.write and not _REQUEST.fullmatch(self.write):
            raise ValueError(
                f"{self.write[:100]!r} is not a write: give a verb and a resource in lower case, "
                "such as 'patch widgets.example.com/status'"
            )
        if self.fault in ONCE_A_LIFE and (self.during or self.write or self.number != 1):
            raise ValueError(f"{self.fault} takes no `during`, `write` or `number`")

    def __str__(self) -> str:
        if self.fault in ONCE_A_LIFE:
            return ONCE_A_LIFE[self.fault]
        number = f" number {self.number}" if self.number > 1 else ""
        return f"{AT_A_WRITE[self.fault]} `{self.write}`{number}, during {self.during}"

    @property
    def stage(self) -> Stage:
        return self.during or ("create" if self.fault == "delay-watches" else "delete")

    @property
    def point(self) -> WritePoint:
        return WritePoint(self.stage, self.write, self.number)

    @property
    def scenario(self) -> str:
        """The line of a scenario that runs only this trial."""
        fields = {"fault": self.fault, "during": self.during, "write": self.write}
        given = [f"{key}: {value}" for key, value in fields.items() if value]
        given += [f"number: {self.number}"] if self.number > 1 else []
        return f"replay: {{{', '.join(given)}}}"


class LifeTraits(NamedTuple):
    """What is known of the life without faults, besides its writes."""

    creating: Collection[WritePoint]
    """The writes that make an object."""
    generating: Collection[WritePoint]
    """Those of them that make a kind whose names differ from one life to the next."""
    has_finalizer: bool
    has_secrets: bool


def in_order(
    writes: Sequence[WritePoint], traits: LifeTraits, faults: Collection[str], seed: int
) -> list[Trial]:
    """Every trial of these faults: the most telling of each fault, and then the rest by rank.

    The seed decides between those that are equally telling.
    """
    ranks = {
        Trial("delay-watches"): 1.0 if traits.generating else 4,
        Trial("delete-namespace"): 1 if traits.has_secrets and traits.has_finalizer else 3,
    }
    for index, write in enumerate(writes):
        ends_stage = all(later.stage != write.stage for later in writes[index + 1 :])
        previous = writes[index - 1] if index else None
        for fault, rank in _ranks(write, previous, ends_stage, traits).items():
            # A sort of write that has come before mostly runs the same code again.
            repeats = 0 if ends_stage else min(write.number - 1, 4)
            ranks[Trial(fault, *write)] = rank + repeats / 2
    trials = [each for each in ranks if each.fault in faults]
    random.Random(seed).shuffle(trials)
    # Each trial puts back the later ones of its fault and stage, so that a short run tries many.
    earlier: Counter[tuple[str, Stage]] = Counter()
    for each in sorted(trials, key=ranks.__getitem__):
        ranks[each] += earlier[each.fault, each.stage] / 2
        earlier[each.fault, each.stage] += 1
    trials.sort(key=ranks.__getitem__)
    best = {each.fault: each for each in reversed(trials)}

    def turn(trial: Trial) -> int:
        return 2 if trial != best[trial.fault] else int(trial.fault in ONCE_A_LIFE)

    return sorted(trials, key=turn)


def _ranks(
    write: WritePoint, previous: WritePoint | None, ends_stage: bool, traits: LifeTraits
) -> dict[str, float]:
    """Ranks each fault at this write. Those with a low rank are tried first."""
    ranks: dict[str, float] = dict.fromkeys(AT_A_WRITE, 4)
    if write in traits.generating:  # Nothing stops a second create under another name.
        ranks |= {"lose-reply": 0, "kill": 1, "reject": 2}
    elif write in traits.creating:  # A retry meets AlreadyExists, or takes the step for done.
        ranks |= {"reject": 2, "lose-reply": 2.5, "kill": 3}
    elif previous in traits.generating:  # This write may be the only record of the new name.
        ranks |= {"reject": 0.5}
    elif write.stage == "delete":  # Nothing comes later to repair a clean-up that was cut short.
        ranks |= {"reject": 1.5 if ends_stage else 1, "kill": 2, "lose-reply": 3}
    elif not ends_stage:
        ranks |= {"kill": 3}
    if write.stage == "delete" and (ends_stage or not traits.has_finalizer):
        del ranks["replace"]  # The sample has gone by then.
    elif write.stage == "create" and ends_stage:  # There is the most to lose by now.
        ranks["replace"] = 1.5
    return ranks
