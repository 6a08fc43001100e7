"""The verbs of a pass."""

import logging
import re
from collections.abc import Coroutine, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, AnyStr, TypeVar, TypeVarTuple, cast, overload

from caulk.kube.codec import Json
from caulk.kube.errors import UsageError
from caulk.kube.kinds import Kind, KindLike
from caulk.kube.selectors import Labels, is_label_key
from caulk.runtime.controller import check_seconds
from caulk.runtime.current import Token
from caulk.runtime.logs import PassLog
from caulk.runtime.outcomes import check_reason
from caulk.runtime.pools import Pool
from caulk.runtime.verbs.children import Options

if TYPE_CHECKING:
    from caulk.runtime.passes import Pass
    from caulk.runtime.verbs.site import Site

T = TypeVar("T")
Args = TypeVarTuple("Args")

_STATUSES = {True: "True", False: "False", None: "Unknown"}


class Context:
    """What a pass may do. It is good for that one pass.

    Wherever a namespace can be left out, it is that of the pass's object.
    """

    def __init__(self, work: "Pass", site: "Site", token: Token) -> None:
        self._work: tuple[Pass, Site] | None = work, site
        self._token = token

    @property
    def _pass(self) -> "Pass":
        return self._live()[0]

    @property
    def _site(self) -> "Site":
        return self._live()[1]

    def _live(self) -> "tuple[Pass, Site]":
        if self._work is None:
            raise self._token.too_late()
        return self._work

    @property
    def log(self) -> logging.LoggerAdapter[logging.Logger]:
        """A logger whose records name this object, and hide the credentials in Secrets."""
        return PassLog(self._token)

    @overload
    async def get(
        self, kind: type[T], name: str, *, namespace: str | None = None, live: bool = False
    ) -> T | None: ...
    @overload
    async def get(
        self, kind: Kind, name: str, *, namespace: str | None = None, live: bool = False
    ) -> Json | None: ...
    async def get(
        self, kind: KindLike, name: str, *, namespace: str | None = None, live: bool = False
    ) -> Any:
        """The object, or `None`. A change to it, or its appearing, wakes this object.

        With `live` the server is asked, which is wise before acting on an absence for good.
        """
        site = self._site
        return await site.do(site.reads.get(kind, name, namespace, live))

    @overload
    async def list(
        self,
        kind: type[T],
        *,
        namespace: str | None = None,
        labels: Labels = None,
        index: tuple[str, Hashable] | None = None,
    ) -> Sequence[T]: ...
    @overload
    async def list(
        self,
        kind: Kind,
        *,
        namespace: str | None = None,
        labels: Labels = None,
        index: tuple[str, Hashable] | None = None,
    ) -> Sequence[Json]: ...
    async def list(
        self,
        kind: KindLike,
        *,
        namespace: str | None = None,
        labels: Labels = None,
        index: tuple[str, Hashable] | None = None,
    ) -> Sequence[Any]:
        """Objects of a kind in ``watches=``. ``namespace="*"`` means every namespace."""
        site = self._site
        return await site.do(site.reads.list(kind, namespace, labels, index))

    @overload
    async def children(self, kind: type[T]) -> Sequence[T]: ...
    @overload
    async def children(self, kind: Kind) -> Sequence[Json]: ...
    async def children(self, kind: KindLike) -> Sequence[Any]:
        """This object's children of one kind, in any namespace."""
        site = self._site
        return await site.do(site.children.list(kind))

    def apply(
        self, obj: T, *, adopt: bool = False, retain: bool = False, controlling: bool = True
    ) -> Coroutine[Any, Any, T]:
        """Makes a child and keeps it so. Returns it as the server has it.

        Say all that you want of it each time: what you stop saying is removed. Nothing is sent
        if neither that nor those parts of the child have changed.

        adopt
            Take over a namesake that nobody else controls, which otherwise raises `NotOurs`.
        retain
            The child outlives its owner, and `prune` spares it.
        controlling
            `False` leaves the controlling owner reference for another controller to take.
        """
        return self._site.children.put(obj, Options(False, adopt, retain, controlling))

    def create(
        self, obj: T, *, adopt: bool = False, retain: bool = False
    ) -> Coroutine[Any, Any, T]:
        """Makes a child if it is not there, and otherwise returns it untouched.

        Adopting a namesake only marks it as this object's. `retain` follows the latest call.
        """
        return self._site.children.put(obj, Options(True, adopt, retain, controlling=True))

    async def patch(self, obj: T, patch: Mapping[str, Any], *, if_unchanged: bool = False) -> T:
        """Edits an object without owning or creating it. In `patch`, `None` removes a field.

        Nothing is sent if nothing would change. With `if_unchanged`, a change since `obj` was
        read raises `Conflict`.
        """
        site = self._site
        return cast(T, await site.do(site.edits.patch(obj, patch, if_unchanged)))

    async def delete(self, obj: object, *, if_unchanged: bool = False) -> None:
        """Deletes that very object, if it is still there, and never a later namesake.

        With `if_unchanged`, raises `Conflict` if it has changed since it was read.
        """
        site = self._site
        await site.do(site.edits.delete(obj, if_unchanged))

    async def prune(self, *kinds: KindLike) -> None:
        """Deletes the children of these kinds that this pass has neither applied nor created.

        It deletes nothing if an apply has failed, or this object has changed, during the pass.
        """
        site = self._site
        await site.do(site.children.prune(kinds))

    async def use(self, pool: Pool[T, *Args], *args: *Args) -> T:
        """Borrows a connection that was opened with these arguments, until the pass ends."""
        return cast(T, await self._pass.loans.use(cast(Any, pool), args))

    def name(self, *parts: str | int) -> str:
        """A name for a child, valid for any kind: the same for this object and these parts."""
        return self._pass.owner.names.give(parts)

    def condition(
        self, type: str, status: bool | None, reason: str = "", message: str = ""
    ) -> None:
        """Sets a condition in this object's status; `None` is Unknown. Others' are kept."""
        if not isinstance(status, bool | None):
            raise UsageError(f"a condition's status is True, False or None, not {status!r}")
        if not (isinstance(type, str) and is_label_key(type)):
            raise UsageError('a condition\'s type is a word such as "Available"')
        word = re.sub(r"\W", "", type.rpartition("/")[2])
        reason = check_reason(reason or {True: word, False: f"Not{word}", None: "Unknown"}[status])
        self._pass.status.set_condition(type, _STATUSES[status], reason, str(message))

    def event(self, reason: str, message: str, *, warning: bool = False) -> None:
        """Records a Kubernetes Event about this object. Repeats are counted and rationed."""
        self._pass.event(check_reason(reason), str(message), warning=warning)

    def reveal(self, value: AnyStr) -> AnyStr:
        """Marks a text as public for this pass, and returns it.

        Wherever it stands whole, in the status or in a message, nothing in it is hidden.
        """
        self._pass.token.secrets.reveal(value)
        return value

    def again(self, after: float) -> None:
        """Has this object reconciled again within so many seconds."""
        work = self._pass
        check_seconds("after", after, zero=True)
        work.again = after if work.again is None else min(work.again, after)
