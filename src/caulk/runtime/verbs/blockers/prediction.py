"""The object that a forced server-side apply would store.

The server does not show an object that it refuses, and an apply cannot say "and remove this". So
removals are tried as merge patches, on this prediction of the merge that the server made.
"""

from typing import Any

from caulk.kube.codec import Json
from caulk.runtime.verbs.blockers.managed_fields import FieldSet, Steps, is_apply_of, item_step
from caulk.runtime.verbs.blockers.schema import MergeSchema


def predict_apply(
    schema: MergeSchema, live: Json, entries: list[Json], intent: Json, manager: str
) -> Json:
    """Returns `live` as applying `intent` would leave it. `entries` are its ``managedFields``."""
    ours = FieldSet(each for each in entries if is_apply_of(manager, each))
    theirs = FieldSet(each for each in entries if not is_apply_of(manager, each))
    return _Merge(ours, theirs).map(schema, (), live, intent)


class _Merge:
    """Lays the intent over the object, and drops what only the previous apply had wanted."""

    def __init__(self, ours: FieldSet, theirs: FieldSet) -> None:
        self._ours = ours
        self._theirs = theirs

    def map(self, schema: MergeSchema, path: Steps, live: Json, wanted: Json) -> Json:
        result = {}
        for name in {**live, **wanted}:
            below = (*path, f"f:{name}")
            if name in wanted or not self._is_dropped(below, declared=schema.declares(name)):
                result[name] = self._value(
                    schema.field(name), below, live.get(name), wanted.get(name)
                )
        return result

    def _value(self, schema: MergeSchema, path: Steps, live: Any, wanted: Any) -> Any:
        if wanted is None and path not in self._ours.reached:
            return live
        if isinstance(live, dict) and isinstance(wanted, dict | None) and not schema.is_atomic_map:
            return self.map(schema, path, live, wanted or {})
        if isinstance(live, list) and isinstance(wanted, list | None) and schema.keys is not None:
            return self._list(schema, path, live, wanted or [])
        return live if wanted is None else wanted

    def _list(
        self, schema: MergeSchema, path: Steps, live: list[Any], wanted: list[Any]
    ) -> list[Any]:
        """Merges a keyed list.

        Wanted items come in the intent's order, and the others keep their places among them.
        """
        keys, item_schema = schema.keys, schema.item

        def steps(item: Any) -> Steps:
            if not (keys and isinstance(item, dict)):
                return (*path, item_step("v:", item))
            return (*path, item_step("k:", {name: item.get(name, keys[name]) for name in keys}))

        found = {steps(item): item for item in live}
        waiting = {steps(item): item for item in wanted}
        result, named = [], set(waiting)
        for item in live:
            below = steps(item)
            while below in waiting:
                first = next(iter(waiting))
                result.append(self._value(item_schema, first, found.get(first), waiting.pop(first)))
            if below not in named and not self._is_dropped(below, declared=False):
                result.append(self._value(item_schema, below, item, None))
        return [*result, *waiting.values()]

    def _is_dropped(self, path: Steps, *, declared: bool) -> bool:
        """Whether the apply drops a path, because only our previous apply owned it.

        Owning part of a field that the schema has `declared` counts as owning it, but that is not
        so for a list item.
        """
        if declared:
            return path in self._ours.reached and path not in self._theirs.reached
        return path in self._ours.members and path not in self._theirs.members
