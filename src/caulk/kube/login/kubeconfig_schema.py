"""The fields of a kubeconfig, as they are written. Unknown ones are ignored, as by kubectl."""

from msgspec import Struct, field

from caulk.kube.login.config import InteractiveMode


class Named(Struct):
    name: str
    cluster: object = None
    context: object = None
    user: object = None
    extension: object = None


class KubeconfigFields(Struct, rename="kebab"):
    kind: str = "Config"
    current_context: str = ""
    contexts: list[Named] = []
    clusters: list[Named] = []
    users: list[Named] = []


class ContextFields(Struct):
    cluster: str = ""
    user: str = ""
    namespace: str = ""


class ClusterFields(Struct, rename="kebab"):
    server: str = ""
    certificate_authority: str = ""
    certificate_authority_data: str = ""
    insecure_skip_tls_verify: bool = False
    tls_server_name: str = ""
    proxy_url: str = ""
    disable_compression: bool = False
    extensions: list[Named] = []


class ExecEnvVar(Struct):
    name: str
    value: str = ""


class Exec(Struct, rename="camel"):
    command: str = ""
    args: tuple[str, ...] = ()
    env: list[ExecEnvVar] = []
    api_version: str = ""
    interactive_mode: InteractiveMode = "IfAvailable"
    install_hint: str = ""
    provide_cluster_info: bool = False


class AuthProvider(Struct):
    name: str = ""


class UserFields(Struct, rename="kebab"):
    client_certificate: str = ""
    client_certificate_data: str = ""
    client_key: str = ""
    client_key_data: str = ""
    token: str = ""
    token_file: str = field(default="", name="tokenFile")
    username: str = ""
    password: str = ""
    exec: Exec | None = None
    auth_provider: AuthProvider | None = None
    as_user: str = field(default="", name="as")
    as_uid: str = ""
    as_groups: tuple[str, ...] = ()
    as_user_extra: dict[str, tuple[str, ...]] = {}
