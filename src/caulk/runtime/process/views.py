"""Comparing the operator's views with the schemas that the server publishes.

A field that the schema lacks is never sent by the server, so it silently keeps its default.
"""

import asyncio
import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from caulk.kube.api import Api
from caulk.kube.errors import Error, UnknownKind
from caulk.kube.hints import unwrap
from caulk.kube.kinds import kind_of
from caulk.kube.models import Model, ObjectMeta, Resource
from caulk.runtime.state.mistakes import Mistakes
from caulk.runtime.verbs.blockers.schema import MergeSchema, fetch_schema

log = logging.getLogger("caulk")

TIME_LIMIT = 10.0
RETRIES = (0.25, 0.5, 1, 2, 4, 8, 16)
"""The delays before asking again, since a new CRD's schema is published a moment after it."""


class _Use(NamedTuple):
    """One place in a kind where a field of a model is read."""

    model: type
    field: str
    problem: str | None


async def check(
    api: Api, views: Sequence[type[Resource]], mistakes: Mistakes
) -> list[type[Resource]]:
    """Warns of each field that its schema lacks, and returns the views whose schema was not had."""
    left, uses = list(views), list[tuple[type[Resource], _Use]]()
    try:
        async with asyncio.timeout(TIME_LIMIT):
            for view in views:
                try:
                    schema = await fetch_schema(api, kind_of(view))
                except UnknownKind:
                    left.remove(view)  # A kind that is not installed is reported where it is used.
                    continue
                if schema is not None:
                    left.remove(view)
                    uses += [(view, use) for use in _uses(view, schema, "", ())]
    except (Error, TimeoutError) as error:
        log.debug("Cannot read a schema: %r", error)
    # A model may serve in several places, and a field that any of them has is not misspelt.
    settled = {(use.model, use.field) for _, use in uses if use.problem is None}
    for view, use in uses:
        if (use.model, use.field) not in settled:
            settled.add((use.model, use.field))
            mistakes.warn(f"In the view of {kind_of(view)}, {use.problem}")
    return left


async def keep_trying(api: Api, views: Sequence[type[Resource]], mistakes: Mistakes) -> None:
    for delay in RETRIES:
        await asyncio.sleep(delay)
        if not (views := await check(api, views, mistakes)):
            return
    names = ", ".join(each.__name__ for each in views)
    log.info("The fields of %s are not checked, since the server gives no schema for them", names)


def _uses(
    annotation: Any, schema: MergeSchema, path: str, within: tuple[type, ...]
) -> Iterator[_Use]:
    for hint in unwrap(annotation).choices():
        if hint.subclasses(Model):
            if hint.origin is not ObjectMeta and hint.origin not in within:
                yield from _in_model(hint.bare, schema, path, (*within, hint.origin))
        elif hint.subclasses(Mapping) and hint.args:
            yield from _uses(hint.args[-1], schema.field("*"), f"{path}*.", within)
        elif hint.subclasses(Sequence) and hint.args:
            yield from _uses(hint.args[0], schema.item, f"{path[:-1]}[].", within)


def _in_model(
    model: Any, schema: MergeSchema, path: str, within: tuple[type, ...]
) -> Iterator[_Use]:
    served = {name.lower(): name for name in schema.resolved.properties}
    for field in msgspec.structs.fields(model):
        name, owner = field.encode_name, _declaring(model, field.name)
        if schema.declares(name) or not served:
            yield _Use(owner, field.name, None)
            yield from _uses(field.type, schema.field(name), f"{path}{name}.", within)
            continue
        import difflib  # Most operators never need it.

        close = difflib.get_close_matches(name.lower(), served, 1, cutoff=0.8)
        # Where the server keeps any field, only one that is nearly a declared one is suspect.
        if close or not schema.resolved.keeps_unknown:
            advice = f"; the nearest is {served[close[0]]}" if close else ""
            problem = (
                f"{model.__name__}.{field.name} reads {path}{name}, which the server's schema "
                f"does not have, so it will not be filled in{advice}"
            )
            yield _Use(owner, field.name, problem)


def _declaring(model: Any, field: str) -> type:
    """The class that first has the field, since several views may inherit it."""
    bases: list[type[Model]] = [b for b in unwrap(model).origin.__mro__ if issubclass(b, Model)]
    return next(b for b in reversed(bases) if field in b.__struct_fields__)
