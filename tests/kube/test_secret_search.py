"""Credentials stay hidden, and ordinary words stay whole. The examples are model-labelled."""

import base64
import json
import random
import string
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caulk.kube.secrecy import credentials, credentials_in, hide, spell, spellings


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def secret(values, **more):
    return {"data": {key: encoded(value) for key, value in values.items()}, **more}


def hidden(text, values, *, certain=False, **more):
    found = [each for each in credentials(secret(values, **more)) if each.certain or not certain]
    return hide(text, spell(found))


def pem(label, line):
    return f"-----BEGIN {label}-----\n{line}\n{line[::-1]}\n-----END {label}-----\n"


KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQDq8x3Lw0aZt7Pn"
CERTIFICATE_LINE = "MIIDBTCCAe2gAwIBAgIIR4hW7k2mQ9cwDQYJKoZIhvcNAQELBQAwFTETMBEGA1UE"
RANDOM = "q8Zr2LmXv0Tb7KwPn4Yd"


@pytest.mark.parametrize(
    "key",
    """password PGPASSWORD dbpass DB_PASS mysql-root-password adminPassword password2 passphrase
    password.txt DB_PASSWORD_PROD password_db password-file client-passwords pwd token apiToken
    key apikey APIKey api_key tls.key ssh-privatekey AWS_SECRET_ACCESS_KEY secret clientSecret
    secret_id credentials auth masterauth erlang-cookie pin""".split(),  # noqa: SIM905
)
@pytest.mark.parametrize("value", ["swordfish", "1234", "abc", "open sesame", "$MY_PASS", "/a/b"])
def test_under_a_credentials_name_even_a_weak_value_is_hidden(key, value):
    assert hidden(f"db://u:{value}@h", {key: value}, certain=True) == "db://u:[secret]@h"


@pytest.mark.parametrize(
    ("key", "value"),
    [
        *((key, "orders") for key in ("keyspace", "author", "passenger", "bypass", "valkey")),
        *((key, "orders") for key in ("keycloak", "routing-key", "partitionKey", "tokenizer")),
        *((key, "orders") for key in ("secretName", "auth_database", "key-prefix", "anything")),
        ("class", "nginx"),
        ("x", "account"),
        ("x", "5432"),
        ("x", "IfNotPresent"),
        ("x", "us-east-1"),
        ("x", "v1.29.4"),
        ("x", "512Mi"),
        ("x", "10.96.0.1:6443"),
        ("type", "elasticsearch"),
        ("x", "db.c9akciq32xyz7a8b.us-east-1.rds.example.com"),
        ("x", "https://example.com/a/b?timeout=30"),
        ("token_url", "https://login.example.com/oauth2/token"),
        ("x", "/etc/tls/tls.key"),
        ("image", "nginx:stable@sha256:9f86d081884c7d659a2feaa0c55ad015"),
        ("auth", "true"),
        ("auth", "basic"),
        ("secretStore", "vault"),
        ("credentialsProfile", "default"),
        ("username", "u7f3k9q2"),
        ("account-id", "123456789012"),
        ("cluster-id", RANDOM),
        ("public-key", RANDOM),
        ("ca.crt", pem("CERTIFICATE", CERTIFICATE_LINE)),
        ("x", pem("CERTIFICATE", CERTIFICATE_LINE)),
    ],
    ids=lambda each: each[:20],
)
def test_an_ordinary_value_stays_whole(key, value):
    text = f'"{value}" {encoded(value)}'
    assert hidden(text, {key: value}) == text


@pytest.mark.parametrize(
    ("value", "certain"),
    [
        (RANDOM, True),
        ("9f86d081884c7d659a2feaa0c55ad015", True),
        ("hunter2", False),
        ("p@ss!word", False),
        ("correct horse battery staple", False),
        ("correct-horse-battery-staple", False),
        ("correcthorsebattery", False),
        ("80417735", False),
    ],
)
def test_under_any_other_name_the_look_decides(value, certain):
    assert hidden(f"<{value}>", {"x": value}) == "<[secret]>"
    assert hidden(value, {"x": value}, certain=True) == ("[secret]" if certain else value)


@pytest.mark.parametrize(
    "value", [f"ghp_{RANDOM}", f"eyJhbGciOiJub25lIn0.{RANDOM}.", pem("PRIVATE KEY", KEY_LINE)]
)
def test_what_is_plainly_a_credential_is_one_under_any_name(value):
    assert hidden(value.strip(), {"username": value}, certain=True) == "[secret]"


@pytest.mark.parametrize(
    "more",
    [
        {"metadata": {"name": "db-password"}},
        {"type": "example.com/api-token"},
        {"type": "kubernetes.io/ssh-auth"},
    ],
)
def test_the_secrets_name_or_type_speaks_for_a_key_that_says_nothing(more):
    values = {"value": "swordfish", "keyspace": "orders"}
    assert hidden("swordfish orders", values, **more) == "[secret] orders"


KUBECONFIG = f"""apiVersion: v1
clusters:
- name: orders
  cluster:
    server: https://orders.example.com:6443
    certificate-authority-data: {encoded(pem("CERTIFICATE", CERTIFICATE_LINE))}
users:
- name: orders
  user:
    """
FILES = {
    "a URL": "postgres://orders:swordfish@db:5432/orders",
    "an escaped URL": "postgres://orders:%73wordfish@db:5432/orders",
    "a URL with another @": "postgres://orders:swordfish@db/orders?notify=ann@example.com",
    "a list of URLs": "amqp://orders:other@a,amqp://orders:swordfish@b",
    "a query": "jdbc:mysql://db/orders?user=orders&password=swordfish&ssl=true",
    "Go's MySQL": "orders:swordfish@tcp(db:3306)/orders",
    "no scheme": "orders:swordfish@db",
    "Oracle": "jdbc:oracle:thin:orders/swordfish@db:1521:orders",
    "SQL": "CREATE USER orders IDENTIFIED BY 'swordfish';",
    "a Redis ACL": "user orders on >swordfish ~*\n",
    "PgBouncer": '"orders" "swordfish"\n',
    "libpq": "host=db password=swordfish dbname=orders",
    "ADO.NET": "Server=db;Database=orders;Pwd=swordfish;",
    "ini": "[client]\r\n# The password for orders\r\nuser = orders\r\npassword = swordfish\r\n",
    "env": "\ufeffexport DB=orders\nexport DB_PASSWORD='swordfish'\n",
    "a directive": "dir orders\nrequirepass swordfish\n",
    "netrc": "machine db login orders password swordfish",
    "XML": "<server><id>orders</id><password>swordfish</password></server>",
    "JAAS": 'Client { Module required username="orders" password="swordfish"; };',
    "a command": "backup --db orders --password swordfish",
    "a header": "Host: orders\nAuthorization: Bearer swordfish\n",
    "JSON": '{"db": "orders", "auth": {"user": "orders", "password": "\\u0073wordfish"}}',
    "a YAML block": "db: orders\npassword: >-\n  swordfish\n",
    "a YAML list": "db: orders\npasswords:\n- swordfish\n",
    "a YAML map": "db: orders\npasswords:\n  ann: swordfish\n",
    "a container's env": "- {name: DB, value: orders}\n- {name: DB_PASS, value: swordfish}\n",
    "a file in a file": json.dumps({"my.cnf": "user=orders\npassword=swordfish\n"}),
    "Docker": json.dumps({"auths": {"orders": {"auth": encoded("orders:swordfish")}}}),
    "a kubeconfig's token": KUBECONFIG + "token: swordfish",
    "a kubeconfig's password": KUBECONFIG + "{username: orders, password: swordfish}",
    "a kubeconfig's plugin": KUBECONFIG + "exec: {args: [--cluster, orders, --token, swordfish]}",
}


@pytest.mark.parametrize("key", ["config", "url", "credentials"])
@pytest.mark.parametrize("file", FILES.values(), ids=FILES)
def test_a_weak_password_inside_a_value_is_hidden_and_its_neighbours_are_not(key, file):
    for certain in (False, True):
        said = hidden(f"orders swordfish {encoded(file)}", {key: file}, certain=certain)
        assert said == "orders [secret] [secret]"
    assert "wordfish" not in hidden(file, {key: file}, certain=True).replace("u0073wordfish", "")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_is_searched_however_it_was_saved(encoding, newline):
    file = newline.join(["# café", "user: orders", "password: swordfish", ""]).encode(encoding)
    spelt = spellings({"data": {"config": base64.b64encode(file).decode()}})
    assert hide("orders swordfish", spelt) == "orders [secret]"


@pytest.mark.parametrize(
    ("path", "in_the_status"),
    [
        (f"api/webhooks/1234/{RANDOM}", "[secret]"),
        (f"bot123456:{RANDOM}/send", "[secret]"),
        ("3f2dc678-42c4-4f15-a5bf-44194ba616ac", "3f2dc678-42c4-4f15-a5bf-44194ba616ac"),
    ],
)
def test_a_url_that_is_its_own_password_loses_its_path(path, in_the_status):
    url = f"https://chat.example.com/{path}"
    assert hidden(url, {"url": url}) == "https://chat.example.com/[secret]"
    assert hidden(url, {"url": url}, certain=True) == f"https://chat.example.com/{in_the_status}"


def test_a_kubeconfigs_private_key_is_hidden_and_its_server_is_not():
    key = pem("EC PRIVATE KEY", KEY_LINE)
    values = {"value": f"{KUBECONFIG}client-key-data: {encoded(key)}"}
    public = f"https://orders.example.com:6443 {CERTIFICATE_LINE}"
    said = hidden(f"{public} {KEY_LINE} {encoded(key)}", values, certain=True)
    assert said == f"{public} [secret] [secret]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("serviceaccounts accounting", "serviceaccounts accounting"),
        ("'account' DB_account x:account@h", "'[secret]' DB_[secret] x:[secret]@h"),
        (r"a\naccount u%3Aaccount%40h", r"a\n[secret] u%3A[secret]%40h"),
        ("\x1b[31maccount\x1b[0m mysql -paccount", "\x1b[31m[secret]\x1b[0m mysql -p[secret]"),
        ("adminhunter22x", "admin[secret]x"),
    ],
)
def test_a_credential_that_could_be_a_word_is_hidden_only_as_a_whole_word(text, expected):
    assert hidden(text, {"password": "account", "token": "hunter22"}) == expected


def test_credentials_that_overlap_leave_no_part_of_either():
    assert hide("<abc123def456ghi>", ["abc123def", "def456ghi"]) == "<[secret]>"


def test_a_public_text_spares_only_what_lies_within_it():
    said = hide("redis://h redis redis123", ["redis", "redis123"], public=["redis://h"])
    assert said == "redis://h [secret] [secret]"
    assert hide("redis redis123", ["redis", "redis123"], public=["redis"]) == "redis [secret]"


def test_a_charts_values_are_judged_as_a_secrets_are():
    values = {
        "ingressClassResource": {"name": "nginx"},
        "serviceAccount": {"annotations": {"role": "account"}},
        "service": {"port": 5432, "targetPort": "5432"},
        "tolerations": [{"key": "dedicated"}],
        "auth": {"database": "orders", "password": 123456, "existingSecret": "login"},
        "tls": {"clientKey": "/etc/tls/tls.key"},
        "collectors": ["persistentvolumeclaims"],
        "passwordSecretKey": "password",
        "env": [{"name": "API_TOKEN", "value": "swordfish"}],
    }
    public = 'IngressClass "nginx" serviceaccounts port 5432 dedicated orders login password'
    public += " persistentvolumeclaims /etc/tls/tls.key"
    text = f"{public} 123456 swordfish {encoded('swordfish')}"
    assert hide(text, spell(credentials_in(values))) == f"{public} [secret] [secret] [secret]"


@pytest.mark.parametrize("extra", ["", "-_", "+/", "!#$%&"])
def test_nearly_every_generated_password_is_known_by_its_look_alone(extra):
    rng, alphabet = random.Random(1), string.ascii_letters + string.digits + extra
    values = ["".join(rng.choices(alphabet, k=16)) for _ in range(500)]
    assert sum(hidden(value, {"x": value}) == "[secret]" for value in values) >= 495


pieces = st.sampled_from(
    [*"\n :=@/\"'{}[]&*-#\ud800\0é", "password", "://", "-----BEGIN A-----", "-----END A-----", "a"]
)


@given(st.lists(pieces, max_size=20).map("".join))
def test_no_value_is_an_error_and_each_password_is_hidden_whole(text):
    password = f"x{text}x1"
    given = {"stringData": {"x": text, "password": password}, "data": {"y": text}}
    assert hide(password.encode(errors="replace").decode(), spellings(given)) == "[secret]"


@pytest.mark.parametrize(
    "unit", ["a", "a:", "password=", "://a:", "[", '{"a":', "- ", "-----BEGIN A-----", "eyJ-", "a."]
)
def test_a_large_value_is_searched_whatever_it_repeats(unit):
    value = unit * (60_000 // len(unit)) + "@\npassword=swordfish"
    assert hidden("swordfish", {"x": value}) == "[secret]"


def test_an_operator_compiles_no_search_until_it_sees_a_secret():
    script = "import sys, caulk.cli.run, caulk.runtime.process.run; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "caulk.kube.secrecy" in loaded
    assert {"caulk.kube.secret_search", "caulk.kube.secret_heuristics"}.isdisjoint(loaded)
