"""All of the SQL. These functions block, and each is safe to repeat after a crash at any line.

A role or database has a comment that names the object which it was made for. Nothing without the
right comment is ever changed or dropped. Names and values reach a statement only through psycopg's
quoting, and a password only as its hash.
"""

from typing import Literal, LiteralString, NamedTuple

import psycopg
from psycopg.sql import SQL, Identifier

import caulk

from .connections import Connection
from .kinds import Database, LoginRole

_COMMENTS = {
    "role": "select shobj_description(oid, 'pg_authid') from pg_roles where rolname = %s",
    "database": "select shobj_description(oid, 'pg_database') from pg_database where datname = %s",
}


class Entry(NamedTuple):
    """The role or database that an object stands for."""

    sort: Literal["role", "database"]
    name: str
    comment: str
    uid: str

    @classmethod
    def of(cls, obj: LoginRole | Database) -> "Entry":
        # The comment has no UID, so that an object that is made again takes back what was retained.
        comment = f"Managed by {type(obj).__name__} {obj.metadata.namespace}/{obj.metadata.name}"
        sort: Literal["role", "database"] = "role" if isinstance(obj, LoginRole) else "database"
        return cls(sort, obj.spec.name or obj.metadata.name, comment, obj.metadata.uid)

    @property
    def is_valid(self) -> bool:
        """PostgreSQL would cut any other name short, and so mean another role or database."""
        return len(self.name.encode()) <= 63 and "\0" not in self.name

    @property
    def draft(self) -> "Entry":
        return self._replace(name=f"draft {self.uid}")


def ensure_role(db: Connection, role: Entry, password: str) -> None:
    verifier = db.pgconn.encrypt_password(password.encode(), role.name.encode(), b"scram-sha-256")
    with db.transaction():
        if _is_free(db, role):
            try:
                _run(db, "create role {}", role)
            except psycopg.errors.ReservedName:
                raise caulk.Fail(f"PostgreSQL reserves the name {role.name!r}") from None
            _run(db, "comment on role {} is {}", role, role.comment)
        _run(db, "alter role {} login password {}", role, verifier.decode())


def drop_role(db: Connection, role: Entry) -> bool:
    """Returns false if the role owns something. It then stays, but cannot log in."""
    if _is_ours(db, role):
        _run(db, "alter role {} nologin password null", role)
        try:
            _run(db, "drop role {}", role)
        except psycopg.errors.DependentObjectsStillExist:
            return False
    return True


def ensure_database(db: Connection, database: Entry, owner: Entry) -> None:
    if _is_free(db, database):
        # A database cannot be made in a transaction. So it is made under a name of our own, and
        # then gets its comment and its real name together.
        if _find(db, database.draft) is None:
            _run(db, "create database {} template template0", database.draft)
        with db.transaction():
            _run(db, "revoke all on database {} from public", database.draft)
            _run(db, "comment on database {} is {}", database.draft, database.comment)
            _run(db, "alter database {} rename to {}", database.draft, database)
    _run(db, "alter database {} owner to {}", database, owner)


def drop_database(db: Connection, database: Entry) -> None:
    _run(db, "drop database if exists {}", database.draft)
    if _is_ours(db, database):
        _run(db, "drop database {} with (force)", database)


def _is_free(db: Connection, entry: Entry) -> bool:
    """Whether nothing has the name. If something that is not ours does, the pass waits."""
    if not entry.is_valid:
        raise caulk.Fail("a name in PostgreSQL has at most 63 bytes, and no NUL")
    found = _find(db, entry)
    if found not in (None, (entry.comment,)):
        raise caulk.Wait(
            f"the {entry.sort} {entry.name!r} was not made for this object, and is left alone",
            reason="NameTaken",
        )
    return found is None


def _is_ours(db: Connection, entry: Entry) -> bool:
    return entry.is_valid and _find(db, entry) == (entry.comment,)


def _find(db: Connection, entry: Entry) -> tuple[str | None] | None:
    return db.execute(_COMMENTS[entry.sort], [entry.name]).fetchone()


def _run(db: Connection, statement: LiteralString, *parts: Entry | str) -> None:
    """An entry is quoted as a name, and a string as a value."""
    quoted = (Identifier(part.name) if isinstance(part, Entry) else part for part in parts)
    db.execute(SQL(statement).format(*quoted))
