"""Where the clusters and the operator's log differ from what one user's model allows."""

import re
from collections.abc import Iterable, Iterator

from tests.model.clusters import Snapshot, is_reconciled, mark
from tests.model.model import Child, Outcome
from tests.model.roles import ROLES, Role
from tests.model.tenants import OVERLAP
from tests.model.users import User


def differences(user: User, snapshot: Snapshot) -> Iterator[str]:
    yield from _of_the_tenant(user, snapshot.tenants.get(user.name))
    yield from _of_bystanders(user, snapshot)
    for role, objects in _children(user, snapshot).items():
        for obj in objects:
            yield from _of_references(user, role, obj)
        if not _matching(user, role, objects):
            found = _show(_read(user, role, obj) for obj in objects)
            allowed = sorted({_show(outcome) for outcome in user.model.allowed(role)})
            yield f"the {role.name} is {found}, but must be {' or '.join(allowed)}"


def hear(user: User, line: dict) -> Iterator[str]:
    """Takes note of a line that a shard has logged, and gives what is wrong with it."""
    if line["msg"] == OVERLAP and line["name"] == user.name:
        yield OVERLAP
    child = re.search(rf"\b{user.name}-(\w+)[\w-]*", line["msg"])
    if child and line.get("guard") == "orphans":
        user.reported.add(child[0])
        bystanders = [each["metadata"]["name"] for each in user.bystanders.values()]
        if ROLES[child[1]] not in user.model.reportable or child[0] in bystanders:
            yield f"{child[0]} was not left behind, but was reported: {line['msg']}"


def begin_round(user: User, snapshot: Snapshot) -> None:
    """Makes a snapshot that has no differences the start of the next round."""
    children = _children(user, snapshot)
    user.model.begin_round({role: _matching(user, role, children[role]) for role in children})
    user.children = [(role, obj) for role in children for obj in children[role]]
    user.reported &= {
        obj["metadata"]["name"] for role, obj in user.children if not _read(user, role, obj).owned
    }


def _matching(user: User, role: Role, objects: list[dict]) -> set[Outcome]:
    metadata = [obj["metadata"] for obj in objects]
    reported = {each["uid"] for each in metadata if each["name"] in user.reported}
    return user.model.matching(role, [_read(user, role, obj) for obj in objects], reported)


def _children(user: User, snapshot: Snapshot) -> dict[Role, list[dict]]:
    return {
        role: [obj for obj in objects if obj["metadata"]["uid"] not in user.bystanders]
        for role, objects in snapshot.objects[user.name].items()
    }


def _of_the_tenant(user: User, tenant: dict | None) -> Iterator[str]:
    if user.tenant is None:
        if tenant:
            yield f"the Tenant is still held by {tenant['metadata'].get('finalizers')}"
    elif tenant is None:
        yield "the Tenant has gone"
    elif not is_reconciled(tenant):
        yield f"the Tenant is not reconciled: its status is {tenant.get('status')}"


def _of_bystanders(user: User, snapshot: Snapshot) -> Iterator[str]:
    objects = snapshot.objects[user.name]
    now = {obj["metadata"]["uid"]: obj for role in ROLES.values() for obj in objects[role]}
    for uid, bystander in user.bystanders.items():
        if now.get(uid) != bystander:
            fate = "changed" if uid in now else "deleted"
            yield f"the bystander {bystander['metadata']['name']} was {fate}"


def _of_references(user: User, role: Role, obj: dict) -> Iterator[str]:
    """Only a near child that is to go with the Tenant may have one, and it must."""
    child = _read(user, role, obj)
    found = [each["uid"] for each in obj["metadata"].get("ownerReferences", ())]
    collected = role.near and child.owned and not child.retained
    if found != ([user.tenant["metadata"]["uid"]] if collected else []):
        yield f"the {role.name} ({child}) has the owner references {found}"


def _read(user: User, role: Role, obj: dict) -> Child:
    return Child(
        obj["metadata"]["uid"],
        role.content(obj),
        owned=bool(user.tenant) and mark(obj).get("uid") == user.tenant["metadata"]["uid"],
        retained=mark(obj).get("tie") == "retained",
    )


def _show(children: Iterable[Child]) -> str:
    return " and ".join(f"({child})" for child in sorted(children)) or "absent"
