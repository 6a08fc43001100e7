"""A custom resource's conditions, in the very shape that operator-sdk gives them."""

from caulk.kube.codec import Json
from caulk.kube.timestamps import timestamp
from caulk.runtime.library import LONGEST_MESSAGE


class Conditions:
    def __init__(self, status: Json) -> None:
        found = status.get("conditions")
        listed = found if isinstance(found, list) else []
        self._all: list[Json] = [each for each in listed if isinstance(each, dict)]
        status["conditions"] = self._all

    def set(self, type: str, status: bool, reason: str = "", message: str = "") -> None:
        said = {"type": type, "status": str(status), "reason": reason}
        said |= {"message": message[:LONGEST_MESSAGE]}
        if (old := next((each for each in self._all if each.get("type") == type), None)) is None:
            self._all.append(old := {})
        since = old.get("status") == said["status"] and old.get("lastTransitionTime")
        old.clear()
        old.update({k: v for k, v in said.items() if v}, lastTransitionTime=since or timestamp())

    def remove(self, *types: str) -> None:
        self._all[:] = [each for each in self._all if each.get("type") not in types]
