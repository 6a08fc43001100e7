"""How keeping a release can fail."""

from typing import Literal, TypeAlias

from caulk.kube.errors import Error
from caulk.runtime.library import RetryAfter

Reason: TypeAlias = Literal["InstallError", "UpgradeError", "UninstallError", "ReconcileError"]


class ReleaseError(RetryAfter):
    """A release is not as it should be. Let it end the pass, which is then tried again.

    Its text is fit for logs and events, since the credentials in the values and in rendered
    Secrets are hidden. `detail` still has those in the values, for whoever can read them anyway.
    """

    def __init__(
        self, message: str, *, reason: Reason, detail: str = "", after: float | None = None
    ) -> None:
        super().__init__(message, reason=reason, after=after)
        self.detail = detail or message


class ReleaseRefused(Error):
    """Helm or one of our checks has refused. The text may quote values and rendered Secrets."""
