"""Webhooks as their author declares them, and what their functions are given."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeAlias, TypeVar, get_args

from caulk.kube.errors import UsageError
from caulk.kube.kinds import KindLike, is_wildcard, kind_of
from caulk.kube.selectors import Labels, LabelSelector
from caulk.runtime.spec.signatures import signature_of

T = TypeVar("T")

Operation: TypeAlias = Literal["CREATE", "UPDATE", "DELETE"]
FailurePolicy: TypeAlias = Literal["Fail", "Ignore"]
Role: TypeAlias = Literal["validate", "mutate"]

ADMISSION_TIMEOUT = 10
"""The seconds for which the API server is told to wait for an admission webhook."""


class Deny(Exception):
    """Refuses the request. Whoever sent it is shown the message."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Admission(Generic[T]):
    """The request that a validating or defaulting function is asked about."""

    operation: Operation
    old: T | None = field(default=None, repr=False)
    """In an update, the object as it is stored, unless that does not fit its model."""
    user: str = ""
    groups: tuple[str, ...] = ()
    dry_run: bool = False
    """Nothing will be stored, so the function must change nothing elsewhere."""
    _inner: list[str] = field(default_factory=list, init=False, repr=False)
    """The warnings that `warn` has collected."""

    def warn(self, message: str) -> None:
        """Sends a warning, which kubectl prints whether or not the request is admitted."""
        self._inner.append(str(message))


AdmissionFunction: TypeAlias = Callable[[T, Admission[T]], Awaitable[None] | None]


class AdmissionWebhookSpec:
    """A validating or defaulting function, and the requests that it wants to see."""

    def __init__(
        self,
        role: Role,
        model: KindLike,
        function: AdmissionFunction[Any],
        operations: Iterable[Operation],
        labels: Labels,
        failure_policy: FailurePolicy,
    ) -> None:
        self.role = role
        self.model = model
        self.kind = kind = kind_of(model)
        self.function = _checked(function, "obj", "request")
        self.operations = tuple(dict.fromkeys(operations))
        self.labels = LabelSelector.of(labels)
        self.failure_policy = failure_policy
        self.path = f"/{role}-{kind.group.replace('.', '-')}-{kind.version}-{kind.kind.lower()}"

        if is_wildcard(kind):
            raise UsageError(f"a webhook is for one kind, not for {kind}")
        possible = [each for each in get_args(Operation) if (role, each) != ("mutate", "DELETE")]
        if not self.operations or not set(self.operations).issubset(possible):
            raise UsageError(f"operations= is a list of any of {possible}, not {operations!r}")
        if failure_policy not in get_args(FailurePolicy):
            raise UsageError(f'failure_policy= is "Fail" or "Ignore", not {failure_policy!r}')

    def __str__(self) -> str:
        return f"{'validates' if self.role == 'validate' else 'defaults'} {self.kind}"

    @property
    def models(self) -> tuple[KindLike, ...]:
        return (self.model,)


class Converter:
    """A function from one version of a kind to another."""

    path = "/convert"

    def __init__(self, source: type[Any], target: type[Any], function: Callable[..., Any]) -> None:
        self.models = (source, target)
        self.source, self.target = kind_of(source), kind_of(target)
        self.function = _checked(function, "obj")

        if not all(getattr(model, "__definition__", None) for model in self.models):
            raise UsageError("conversion is between caulk.Resource classes with define=True")
        one_kind = (self.source.group, self.source.kind) == (self.target.group, self.target.kind)
        if not one_kind or self.source == self.target:
            raise UsageError(
                f"{self.source} and {self.target} are not two versions of one kind; "
                "a class whose name is not its kind's needs kind="
            )

    def __str__(self) -> str:
        return f"converts {self.source} to {self.target.version}"


Webhook: TypeAlias = AdmissionWebhookSpec | Converter


def check_unique(new: Webhook, others: Iterable[Webhook]) -> None:
    for other in others:
        if other.path == new.path and (
            isinstance(new, AdmissionWebhookSpec) or str(other) == str(new)
        ):
            raise UsageError(f"{name_of(other.function)} {other} already: use one function")


def name_of(function: object) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


def _checked(function: Callable[..., Any], *arguments: str) -> Callable[..., Any]:
    try:
        signature_of(function).bind(*arguments)
    except TypeError:
        name = name_of(function)
        raise UsageError(
            f"{name} must be written as `def {name}({', '.join(arguments)})`"
        ) from None
    return function
