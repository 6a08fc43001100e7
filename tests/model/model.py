"""What the children of one Tenant may be, given what its user has done.

This restates docs/children.md, and uses none of caulk's code. Users do not wait for the operator,
so a pass may or may not fall between two of their actions. The model therefore keeps, for each
role, the set of outcomes that some order of passes allows. When the operator has caught up, the
clusters must hold one of them, and that one is where the next round begins.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, permutations, product

from tests.model.roles import ROLES, Role

NEW = ""
"""Stands for a UID or a random content that nobody has seen yet."""


@dataclass(frozen=True)
class Spec:
    text: str
    """The content of every child that is applied. Each edit changes it."""
    children: frozenset[str]
    retain: frozenset[str]
    adopt: bool

    def __str__(self) -> str:
        roles = (name + "*" * (name in self.retain) for name in ROLES if name in self.children)
        return f"{self.text} [{' '.join(roles)}]" + " adopting" * self.adopt


@dataclass(frozen=True, order=True)
class Child:
    uid: str
    content: str
    owned: bool
    """It belongs to the Tenant that exists now, and not to an earlier one of that name."""
    retained: bool
    leaked: bool = False
    """It should have gone with its owner, so the operator must report it."""
    recent: bool = False
    """It was tied to its owner in this round."""

    @property
    def visible(self) -> "Child":
        """Only what can be read from the object."""
        return replace(self, leaked=False, recent=False)

    def __str__(self) -> str:
        words = [self.uid[:8] or "new", repr(self.content) if self.content else "random"]
        words.append("owned" if self.owned else "ownerless")
        return " ".join(words + ["retained"] * self.retained + ["reported"] * self.leaked)


Outcome = tuple[Child, ...]
"""All the children of one role, in order. Earlier owners may each have left one."""


class Model:
    def __init__(self) -> None:
        self.spec: Spec | None = None
        """`None` while there is no such Tenant."""
        self.outcomes: dict[Role, set[Outcome]] = {role: {()} for role in ROLES.values()}
        self.handed_over = False
        """It changed shards in this round, so the old shard may still be acting on it."""
        self.reportable: set[Role] = set()
        """The roles of which a child may rightly be reported in this round."""
        self._restored = False
        """The Tenant came from a backup, and so may a retained child that it does not own."""
        self._unguarded: set[Role] = set()
        """The roles for whose children the Tenant may have lost its finalizer."""
        self._disturbed: set[Role] = set()
        """The roles of which a child was changed by hand, which a pass may not have heard yet."""

    # What users do to the Tenant

    def write(self, spec: Spec) -> None:
        """It is created or edited."""
        self.spec = spec
        self._note_reportable()
        self._allow_a_pass()

    def drop_finalizers(self) -> None:
        self._unguarded = {role for role in ROLES.values() if not role.near}

    def hand_over(self) -> None:
        self.handed_over = True

    def see_a_pass(self) -> None:
        """Its status shows a pass for the latest spec, which has put every child that it wants.

        Pruning may have been put off, and a remote cluster that it has left may be out of sight.
        """
        if not self.handed_over:
            wanted = {ROLES[name] for name in self.spec.children}
            for role in wanted - self._disturbed:
                self.outcomes[role] = self.allowed(role)
            self._unguarded = {role for role in self._unguarded - wanted if role.remote}

    def delete(self) -> None:
        """It is deleted in the background or the foreground."""

        def fates(role: Role, child: Child) -> Iterator[Child | None]:
            yield None
            if self._may_be_missed(role, child):
                yield replace(child, leaked=True)

        self._allow_the_last_pass()
        self._end(fates)

    def orphan(self, *, watched: bool) -> None:
        """It is deleted with ``--cascade=orphan``, while its shard was watching or not."""
        knowable = watched or self._near_children_would_tell()

        def fates(role: Role, child: Child) -> Iterator[Child | None]:
            yield child
            if role.near:
                if child.recent:  # the garbage collector may see the owner go before the child come
                    yield None
                return
            yield replace(child, retained=True)  # which is how caulk may record that it is kept
            if not knowable:  # since Kubernetes keeps no record of the policy
                yield None
            if self._may_be_missed(role, child) or not watched:
                yield replace(child, leaked=True)

        if not watched:
            self._allow_the_last_pass()
        self._end(fates)

    def restore(self, uids: Mapping[str, str]) -> None:
        """It comes back from a backup. `uids` has the new UID of each child that was made again."""
        spec = self.spec
        self._end(lambda role, child: [replace(child, leaked=True)])
        for role in ROLES.values():
            self._each(role, lambda child: [replace(child, uid=uids.get(child.uid, child.uid))])
        self._restored = True
        self.write(spec)

    # What users do to children

    def inherit_child(self, role: Role, uid: str, content: str) -> None:
        """An earlier operator has made it, with an owner reference to the Tenant."""
        self.outcomes[role] = {(Child(uid, content, owned=True, retained=False, recent=True),)}

    def edit_child(self, role: Role, uid: str, content: str) -> None:
        self._each(role, lambda c: [replace(c, content=content) if c.uid == uid else c])
        self._disturbed.add(role)
        self._allow_a_pass()

    def delete_child(self, role: Role, uid: str) -> None:
        self._each(role, lambda child: [None if child.uid == uid else child])
        self._disturbed.add(role)
        self._allow_a_pass()

    # The end of a round

    def allowed(self, role: Role) -> set[Outcome]:
        """What the role's children may be once a pass has seen all that the user did."""
        return {after for before in self.outcomes[role] for after in self._pass(role, before)}

    def matching(
        self, role: Role, found: Iterable[Child], reported: Container[str]
    ) -> set[Outcome]:
        """The allowed outcomes that look like what was found, with what was `NEW` filled in.

        `reported` has the UIDs of the children that the operator has reported.
        """
        known = {child.uid for outcome in self.outcomes[role] for child in outcome}

        def as_foreseen(child: Child) -> Child:
            if child.uid in known:
                return child
            return replace(child, uid=NEW, content=NEW if role.once else child.content)

        matches = set()
        for outcome, order in product(self.allowed(role), permutations(found)):
            if [child.visible for child in outcome] == [*map(as_foreseen, order)]:
                filled = [replace(a, leaked=b.leaked) for a, b in zip(order, outcome, strict=True)]
                if all(child.uid in reported for child in filled if child.leaked):
                    matches.add(_outcome(filled))
        return matches

    def begin_round(self, outcomes: dict[Role, set[Outcome]]) -> None:
        self.outcomes = outcomes
        self.handed_over = False
        self.reportable, self._unguarded, self._disturbed = set(), set(), set()
        self._note_reportable()

    def _note_reportable(self) -> None:
        """Beside a namesake, a near child that was orphaned looks just like a restored one."""
        for role, outcomes in self.outcomes.items():
            for child in chain.from_iterable(outcomes):
                looks_restored = role.near and self.spec and not (child.owned or child.retained)
                if child.leaked or looks_restored or (self._restored and not child.owned):
                    self.reportable.add(role)

    # What a pass does

    def _allow_a_pass(self) -> None:
        for role in ROLES.values():
            self.outcomes[role] |= self.allowed(role)

    def _allow_the_last_pass(self) -> None:
        """It may follow the deletion, ends no retention, and remakes what was collected first."""
        for role in ROLES.values():
            for before in list(self.outcomes[role]):
                kept = {child.uid for child in before if child.owned and child.retained}
                for after in self._pass(role, before):
                    self.outcomes[role].add(
                        _outcome(replace(c, retained=c.retained or c.uid in kept) for c in after)
                    )
                if role.near:
                    spared = _outcome(c for c in before if c.retained or not c.owned)
                    self.outcomes[role].update(self._pass(role, spared))

    def _pass(self, role: Role, before: Outcome) -> Iterator[Outcome]:
        spec = self.spec
        if spec is None:
            yield before
        elif role.name not in spec.children:
            yield _outcome(child for child in before if child.retained or not child.owned)
        else:
            targets = [child for child in before if child.owned]
            if not targets and (spec.adopt or role.fixed_name):
                targets = list(before)
            for target in targets:
                others = list(before)
                others.remove(target)
                yield _outcome([*others, self._put(role, target)])
            if not targets:
                yield _outcome([*before, self._put(role, Child(NEW, NEW, False, False))])

    def _put(self, role: Role, child: Child) -> Child:
        return Child(
            child.uid,
            child.content if role.once else self.spec.text,
            owned=True,
            retained=role.name in self.spec.retain,
            recent=child.recent or child.retained or not child.owned,
        )

    def _near_children_would_tell(self) -> bool:
        """Whether orphaning is sure to remove an owner reference, and to leave none."""
        near = [outcomes for role, outcomes in self.outcomes.items() if role.near]
        if any(child.recent for outcomes in near for outcome in outcomes for child in outcome):
            return False
        return any(
            all(any(child.owned and not child.retained for child in each) for each in outcomes)
            for outcomes in near
        )

    def _may_be_missed(self, role: Role, child: Child) -> bool:
        """Without a finalizer nobody looks for it, and an old shard may make it after the look."""
        return role in self._unguarded or (self.handed_over and child.recent and not role.near)

    def _end(self, fates: Callable[[Role, Child], Iterable[Child | None]]) -> None:
        """The Tenant goes. `fates` gives what may become of a child that is not retained."""

        def after(role: Role, child: Child) -> Iterable[Child | None]:
            left = replace(child, owned=False)
            return fates(role, left) if child.owned and not child.retained else [left]

        for role in ROLES.values():
            self._each(role, lambda child, role=role: after(role, child))
        self.spec, self._unguarded, self._restored = None, set(), False
        self._note_reportable()

    def _each(self, role: Role, fates: Callable[[Child], Iterable[Child | None]]) -> None:
        """Replaces each child by each of its fates in turn, where `None` is deletion."""
        self.outcomes[role] = {
            _outcome(filter(None, children))
            for outcome in self.outcomes[role]
            for children in product(*map(fates, outcome))
        }


def _outcome(children: Iterable[Child]) -> Outcome:
    return tuple(sorted(children))
