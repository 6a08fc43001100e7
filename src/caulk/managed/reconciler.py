"""One pass over a managed resource: gather what it depends on, and tell how it went.

`lifecycle` does the work outside. It is not begun if nothing that it depends on has changed since
the last time and no poll is due, so an object may be woken as often as anybody likes.
"""

import copy
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec

from caulk.formats.duration import parse_duration
from caulk.formats.errors import FormatError
from caulk.kube.codec import decode
from caulk.kube.errors import ConfigError, Error
from caulk.managed import credentials, policies, references, tenancy
from caulk.managed.conditions import declare
from caulk.managed.configs import Configs
from caulk.managed.connections import ConfigBusy, ConfigKey, ProviderConnections
from caulk.managed.details import DetailsPublisher
from caulk.managed.external import External, Refused
from caulk.managed.holders import Holders
from caulk.managed.lifecycle import Lifecycle, PassProgress
from caulk.managed.models import Config, Resource
from caulk.managed.record import PENDING, POLL_INTERVAL, ResourceRecord
from caulk.managed.references import Reference, Resolver
from caulk.managed.secrets import SecretReader
from caulk.managed.state import ResourceState
from caulk.runtime.api import Context, Fail, Wait
from caulk.runtime.library import CurrentPass, RetryAfter, Superseded, outcome_of, secrets_of

SHORTEST_POLL = 1.0
"""The shortest poll interval that an annotation can ask for."""

_PAUSED_RECHECK = 3600.0
_LONGEST_MESSAGE = 2000
"""A message is cut only after Secrets are hidden, since half of one would not be recognised."""


@dataclass(frozen=True, slots=True)
class Setup:
    configs: Configs
    connections: ProviderConnections
    poll: float
    jitter: float
    timeout: float
    management_policies: bool
    holders: Holders | None = None
    """This is set for namespaced kinds."""
    references: Sequence[Reference[Any]] = ()
    """Those of the `External`, each to the kind of the same scope as the one that is managed."""


class ManagedReconciler:
    def __init__(
        self, setup: Setup, external: type[External[Any, Any]], resource: Resource, ctx: Context
    ) -> None:
        self._setup = setup
        self._external = external
        self._resource = resource
        self._ctx = ctx
        self._deleting = resource.metadata.deletion_timestamp is not None
        self._pass = CurrentPass.of(ctx)
        self._record = ResourceRecord(self._pass.owner)
        self._publisher = DetailsPublisher(ctx, resource)
        self._state = ResourceState.of(ctx)
        self._progress = PassProgress(setup.timeout)
        self._others: bytes | None = None
        """What the work depends on besides the object, once that has all been gathered."""

    async def run(self) -> None:
        if policies.is_paused(self._resource):
            return self._pause()
        try:
            delay = await self._attempt()
        except (Superseded, ConfigBusy, RetryAfter):
            raise
        except Wait as wait:
            self._synced(
                False, "ReconcileError", str(wait), event=self._progress.reason, warning=True
            )
            raise
        except Exception as error:
            raise self._retry_later(error) from error
        caveat = self._caveat()
        self._synced(
            True, "ReconcileSuccess", caveat, event=caveat and "FieldsNotShown", warning=True
        )
        if delay is not None:
            if self._deleting:
                raise Wait("the outside resource has not gone yet", after=delay)
            self._ctx.again(delay)
        return None

    async def _attempt(self) -> float | None:
        """Returns the seconds until the next pass, or `None` if the object may go."""
        ctx, setup, progress, record = self._ctx, self._setup, self._progress, self._record
        progress.reason = "CannotUseInvalidManagementPolicy"
        allowed = policies.allowed(self._resource, enabled=setup.management_policies)
        if self._deleting and "Delete" not in allowed:
            return None

        progress.reason = "CannotInitializeManagedResource"
        if record.create_is_open and not self._external.repeatable:
            raise Wait(
                "a create was begun and its result is unknown. If the outside resource exists, set "
                f"the annotation crossplane.io/external-name; then remove {PENDING}"
            )
        poll = 0 if self._deleting else self._poll()

        progress.reason = "CannotResolveResourceReferences"
        secret_reader = SecretReader(ctx, self._resource.metadata.namespace)
        external = await self._resolved(secret_reader)

        progress.reason = "CannotConnectToProvider"
        config = await setup.configs.get(ctx, self._resource)
        if shared := tenancy.is_shared(config, self._resource):
            await self._check_shared_use(config, external)
        if not self._deleting:
            await setup.configs.note_usage(ctx, self._resource, config)
        secret = await credentials.read(ctx, config, shared=shared)
        if not record.has_finalizer:
            await setup.configs.check_not_deleting(ctx, config)

        holders = setup.holders
        claim = partial(holders.claim, ctx, config, external, record) if holders else None
        lifecycle = Lifecycle(
            ctx, external, record, self._publisher, self._state, progress, allowed, claim
        )
        await lifecycle.prepare(secret_reader)
        self._others = msgspec.json.encode([config.spec, secret, secret_reader.versions])
        if self._pass.last_status_failed and not self._state.last_error:
            # What was last observed never reached the status, so observe it again.
            self._state.inputs = None
        if remaining := self._state.seconds_until_due(self._inputs()):
            return self._repeat_last_result(remaining)

        progress.reason = "CannotConnectToProvider"
        async with setup.connections.slot(ctx, ConfigKey.of(config)):
            connecting = setup.connections.use(ctx, config, secret)
            external.client = await progress.outside(progress.reason, connecting)
            delay = await (lifecycle.end() if self._deleting else lifecycle.keep(poll))
        if delay is not None:
            self._state.succeeded(self._inputs(), delay)
            if self._pass.owner.latest().meta.generation != self._resource.metadata.generation:
                # This pass has changed the spec, so another must report the new generation.
                ctx.again(0)
        return delay

    async def _check_shared_use(self, config: Config, external: External[Any, Any]) -> None:
        tenancy.check_namespace_allowed(config, self._resource)
        if self._setup.holders and not self._deleting:
            tenancy.check_parameters(
                config, self._resource, external.parameters, external.privileged
            )
            await self._setup.holders.check_uses(self._ctx, config, external)

    async def _resolved(self, secret_reader: SecretReader) -> External[Any, Any]:
        record, resource, declared = self._record, self._resource, self._setup.references
        parameters = record.parameters()
        if declared:
            resolver = Resolver(self._ctx, resource, record.filled.references)
            await resolver.resolve(declared, parameters)
            if parameters != record.spec.get("forProvider", {}):
                spec = record.spec | {"forProvider": parameters}
                body = msgspec.json.encode({"metadata": {}, "spec": spec})
                # The copy shares its status with the pass's own object.
                resource = copy.copy(resource)
                resource.spec = decode(type(resource), body).spec
            if not self._deleting:
                # The record keeps what it is given, and the references are about to be stripped.
                new = copy.deepcopy(parameters) if resolver.found_new else None
                await record.save(record.note_filled(references=resolver.filled), parameters=new)
            references.strip(declared, parameters)
        return self._external(resource, parameters, secret_reader)

    def _caveat(self) -> str:
        if not (unshown := self._record.written.unshown):
            return ""
        return (
            f"the server does not show {', '.join(unshown)}: it has been written, but is either "
            "hidden or unknown to the server"
        )

    def _poll(self) -> float:
        setup, spread = self._setup, random.uniform(-1, 1)
        if (asked := self._record.notes.get(POLL_INTERVAL)) is None:
            return setup.poll + spread * setup.jitter
        try:
            poll = max(parse_duration(asked), SHORTEST_POLL)
        except FormatError as error:
            raise ConfigError(f"the annotation {POLL_INTERVAL}: {error}") from None
        return poll + spread * poll * setup.jitter / setup.poll

    def _inputs(self) -> int:
        record = self._record
        blockers = self._deleting and record.document.meta.finalizers
        own = [record.spec, record.notes, record.has_finalizer, blockers, self._publisher.version]
        return hash((msgspec.json.encode(own, order="sorted"), self._others))

    def _repeat_last_result(self, remaining: float) -> float:
        if last_error := self._state.last_error:
            self._synced(False, "ReconcileError", last_error[1])
            raise Wait(last_error[1], after=remaining)
        for each in self._resource.status.conditions:
            # The inputs are unchanged, so the condition holds for this generation too.
            if each.type == "Ready" and each.reason:
                declare(self._ctx, self._resource, "Ready", each.status == "True", each.reason)
        return remaining

    def _pause(self) -> None:
        message = "reconciliation is paused, and so is deletion"
        self._synced(False, "ReconcilePaused", message, event="ReconciliationPaused")
        self._state.inputs = None
        if self._deleting:
            raise Wait(message, after=_PAUSED_RECHECK)

    def _retry_later(self, error: Exception) -> RetryAfter:
        ctx, reason, outcome = self._ctx, self._progress.reason, outcome_of(error)
        message = secrets_of(ctx).hide(outcome.message)[:_LONGEST_MESSAGE]
        if isinstance(error, Refused) or not self._progress.interrupted:
            # The connection is sound, and one bad resource must not close it for all the others.
            self._pass.return_connections()
        if not isinstance(error, Error | Fail) and self._state.last_error != (reason, message):
            ctx.log.error("%s", message, exc_info=error)
        self._synced(False, "ReconcileError", message)
        inputs = None if self._others is None else self._inputs()
        return RetryAfter(message, reason=reason, after=self._state.failed(inputs, reason, message))

    def _synced(
        self, synced: bool, reason: str, message: str = "", event: str = "", warning: bool = False
    ) -> None:
        """Sets ``Synced``, and records the `event` only if that condition has changed."""
        if declare(self._ctx, self._resource, "Synced", synced, reason, message) and event:
            self._ctx.event(event, message, warning=warning)
        self._resource.status.observed_generation = self._resource.metadata.generation
