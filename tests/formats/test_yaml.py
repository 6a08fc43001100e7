import json
import os
import subprocess

import pytest
import yaml as pyyaml
from hypothesis import given, settings
from hypothesis import strategies as st

from caulk.formats.errors import FormatError
from caulk.formats.text import MAX_SIZE
from caulk.formats.yaml import dump_all, load, load_all
from caulk.sandbox import programs

HEAD = "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\n"
WORDS = """
    y Y n N yes No ON off oN yEs true TRUE tRUE ~ null Null nULL = << 0 -0 +1 007 010 08 09.5 0o14
    0O14 0x1F 0X1f -0x1f 0b101 -0b11 0x 0o8 1_000 1__0 _1 1_ -_1 0_x1 1e3 1E3 1e+3 1e-3 1.0 1. .5
    -.5 +.5 .5_0 ._5 . - + 1e 1e999 1.5e300 1e20 1e21 0x1p4 1:20 190:20:30.15 1,000 1.2.3 100m 1Gi
    9223372036854775807 -9223372036854775808 9007199254740993 123456789012345678901234567890
    2001-12-14 2001-1-2 2001-12-14t21:59:43.10-05:00 2001-12-14T21:59:43Z inf NaN .Nan \u0661\u0662
""".split()  # noqa: SIM905
VALUES = [
    *(word for word in WORDS if word != "-"),
    *("'1'", '"y"', "!!str 1", "!!int '12'", "!!float 1", "!!bool 'yes'", "!!null ''", "! 1"),
    *("!!binary aGk=", "!custom 12", "!!timestamp 2001-12-14", "!!set {a, b}", '"\\x41\\u00e9\\e"'),
    *(
        f"{{{key}: v}}"
        for key in ("1", "y", "0x10", "1.50", "1e3", "1e6", "1e-5", "0.0001", ".inf")
    ),
    *(f"{{{key}: v}}" for key in ("3.14159265358979", "123456.7", "1e60", "2001-12-14", "-0.0")),
    "{a: 1, a: 2}",
    "[&a {x: 1, z: 1}, {<<: *a, x: 2}, {x: 2, <<: *a}, {'<<': *a}]",
    "[&a {x: 1}, &b {x: 2, z: 2}, {<<: [*a, *b]}, {<<: *a, <<: *b}, {<<: {k: v}}]",
    "[&a 1, *a, &a 2, *a, &b [&b 3], *b, &f 1e6, {*f : v}]",
    "|\n    a\n\n    b",
    ">-\n    a\n    b",
]


def kubectl_reads(text: str):
    command = [programs.find("kubectl"), "annotate", "--local", "-f-", "-ojson", "a=b"]
    environment = os.environ | {"KUBECONFIG": os.devnull}
    done = subprocess.run(command, input=text.encode(), capture_output=True, env=environment)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["spec"]


def test_values_mean_what_they_mean_to_kubectl():
    text = HEAD + "spec:\n" + "".join(f"  - {value}\n" for value in VALUES)
    ours, theirs = load(text, source="f")["spec"], kubectl_reads(text)
    for value, our, their in zip(VALUES, ours, theirs, strict=True):
        assert (value, our, isinstance(our, bool)) == (value, their, isinstance(their, bool))


def test_kubectl_and_python_read_back_what_is_written():
    awkward = [
        "",
        " a",
        "a\n",
        "a\n\n",
        "\n a",
        "a \nb",
        "a\r\nb",
        "a\x85b",
        "a\u2028b",
        "\0",
        "😀",
    ]
    awkward += ["a\n---\nb", "\ta\nb", "a\n\ufeffb", "a: b", "# c", "a\n\n\n"]
    spec = {"numbers": [1e-7, 1.5e300, 2**53 + 1], "text": {each: each for each in WORDS + awkward}}
    text = dump_all([load(HEAD, source="f") | {"spec": spec}])
    assert kubectl_reads(text) == spec
    assert pyyaml.safe_load(text)["spec"] == spec


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63 - 1)
    | st.floats(-1e15, 1e15)
    | st.text()
    | st.text("0123456789.eox_-+:\n \t#y"),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@settings(derandomize=True, database=None, deadline=None)
@given(JSON)
def test_any_json_value_survives_being_written(value):
    documents = [{"a": value}, [value]]
    assert load_all(dump_all(documents), source="f") == documents
    assert load(json.dumps(documents, indent="\t"), source="f") == documents


def test_what_is_written_is_readable():
    shared = ["é"]
    assert dump_all([{"z": shared, "a": shared}, {"text": "one\ntwo\n", "word": "y"}]) == (
        'z:\n- é\na:\n- é\n---\ntext: |\n  one\n  two\nword: "y"\n'
    )


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("text", ["a: |\r\n  é\r\n", '{\r\n\t"a": "é\\n"\r\n}'])
def test_files_from_windows_read_like_any_other(text, encoding):
    assert load(text.encode(encoding), source="f") == {"a": "é\n"}


def test_empty_documents_are_skipped():
    assert load_all("---\n# no\n---\na: 1\n---\n\ufeffb: 2\n---\n", source="f") == [
        {"a": 1},
        {"b": 2},
    ]
    assert load("", source="f") is None


def test_an_alias_is_a_copy():
    first, second = load("[&a [], *a]", source="f")
    assert first is not second


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
ERRORS = [
    ("a: 1\nb: hunter2: x", "2: not valid YAML: mapping values are not allowed in this context"),
    ("a:\n\tb: hunter2", "2: not valid YAML: a tab in the indentation; use spaces"),
    (
        "a: 'hunter2\nb: 1\n",
        "3: not valid YAML: found unexpected end of stream while scanning a quoted scalar "
        "from line 1",
    ),
    ("```yaml\na: 1\n```", "1: not valid YAML: a Markdown code fence; remove it"),
    (
        "a:\xa0hunter2\nb: 1",
        "1: not valid YAML: a no-break space, as copied from a web page; use a plain one",
    ),
    ('// mine\n{"a": 1}', "1: not valid JSON: a comment; remove it"),
    ("a: *hunter2", "1: an alias has no anchor before it; quote text that starts with *"),
    ("a: &a [*a]", "1: an alias refers to a value that contains it"),
    ("a: !!int hunter2", "1: a value does not fit its tag, !!int"),
    ("a: !!binary hunter2", "1: a value tagged !!binary is not base64"),
    ("a: {{ hunter2 }}", "1: a key cannot be a list or mapping; is a {{ template }} unfilled?"),
    ("~: hunter2", "1: a key cannot be empty or null; put it in quotes"),
    ("<<: hunter2", "1: << merges only a mapping or a list of mappings"),
    ("a: .inf", "1: JSON has no infinity or NaN; put the value in quotes"),
    ('{"a": 1e999}', "1: JSON has no infinity or NaN; put the value in quotes"),
    ("a: 1\nb: \x1bhunter2", "2: YAML allows no control characters; remove this one"),
    (b"a: 1\nb: hunter2\xe9", "2: not UTF-8 text; save it as UTF-8"),
    ('{\n\t"a": "hunter2"\n\t"b": 1}', "3: not valid JSON: Expecting ',' delimiter"),
    ("a: 1\n---\nb: 2", "3: a second document, where one is expected"),
    ("a: " + "[" * 100_000, "1: nested more than 200 levels deep"),
    ("[" * 100_000, "1: nested more than 200 levels deep"),
    ("[" * 201 + "]" * 201, "1: nested more than 200 levels deep"),
    (f"a: &a {'[' * 150}{']' * 150}\nb: {'[' * 150}*a", "2: nested more than 200 levels deep"),
    (BOMB, "7: aliases expand to more than 500,000 values"),
    (f"a: &a {'x' * 2**20}\nb: [{'*a, ' * 99}]", "2: aliases expand to more than 500,000 values"),
]


@pytest.mark.parametrize(("text", "message"), ERRORS, ids=[message for _, message in ERRORS])
def test_an_error_gives_line_and_cause_but_never_the_text(text, message):
    with pytest.raises(FormatError) as raised:
        load(text, source="f.yaml")
    assert str(raised.value) == f"f.yaml:{message}"


def test_nesting_up_to_the_limit_is_read():
    text = "[" * 200 + "]" * 200
    assert load(f"# YAML\n{text}", source="f") == load(text, source="f") == json.loads(text)


def test_size_is_limited():
    with pytest.raises(FormatError, match="f: larger than the limit of 64 MiB"):
        load(bytes(MAX_SIZE + 1), source="f")
