from caulk.formats.merge_patch import merged
from caulk.soak.edits import PatchEdit, guesses
from caulk.soak.journal import Journal
from caulk.soak.phases.edit_trial import abridged

STRINGS = {"type": "object", "additionalProperties": {"type": "string"}}


def schema(**properties):
    return {"type": "object", "properties": properties}


def changes(spec, **properties):
    found = guesses({"spec": spec}, schema(spec=schema(**properties)))
    return [(edit.fields[0], edit.new) for edit in found]


def test_replicas_and_images_come_first_even_in_lists_and_names_are_left_alone():
    group = {"replicas": 2, "maxReplicas": 2, "containers": [{"image": "a:5000/b@sha256:0"}]}
    spec = {"port": 80, "paused": False, "ref": "db", "text": "a", "groups": [group]}
    assert changes(spec | {"key": {"size": 256}, "dnsNames": ["a.test"]}) == [
        ("spec.groups[0].replicas", 1),
        ("spec.groups[0].containers[0].image", "a:5000/b:soak"),
        ("spec.dnsNames[0]", "soak.a.test"),
        ("spec.groups[0].maxReplicas", 3),
        ("spec.key.size", 257),
        ("spec.text", "a "),
        ("spec.port", 81),
    ]


def test_the_schema_bounds_numbers_and_offers_fields_that_the_sample_lacks():
    assert changes(
        {"quota": 8, "bits": 256, "fixed": 1},
        quota={"maximum": 8, "multipleOf": 4},
        bits={"enum": [256, 384]},
        fixed={"minimum": 1, "maximum": 1},
        replicas={"type": "integer"},
        ttlSeconds={"type": "integer"},
        template=schema(annotations=STRINGS),
        backup=schema(labels=STRINGS) | {"required": ["bucket"]},
        podSelector=schema(labels=STRINGS),
    ) == [
        ("spec.replicas", 2),
        ("spec.quota", 4),
        (
            "spec.template.annotations.soak.caulk.dev/poke",
            {"annotations": {"soak.caulk.dev/poke": "edited"}},
        ),
    ]


def test_encoded_data_gets_another_key_with_a_value_that_is_as_valid():
    (edit,) = guesses({"data": {"login": "YWRtaW4="}}, schema(data={"type": "object"}))
    assert edit.making({}) == {"data": {"soak": "YWRtaW4="}}
    assert changes({"data": {"ref": "db"}}, data=schema(ref={"type": "string"})) == []


def test_every_edit_can_be_taken_back_and_keeps_what_others_wrote_to_its_list():
    sample = {"spec": {"pools": [{"replicas": 1}, {"image": "a:1", "args": ["b c"]}], "ref": "x"}}
    pools = {"items": schema(template=schema(labels=STRINGS))}
    found = guesses(sample, schema(spec=schema(pools=pools)))
    assert len(found) == 5
    for edit in [*found, PatchEdit({"spec": {"new": {"a": 1}, "ref": None}})]:
        edited = merged(sample, edit.making(sample))
        assert edited != sample
        assert merged(edited, edit.undoing(edited, sample)) == sample

    defaulted = {"spec": {"pools": [{"replicas": 1, "zone": "a"}]}}
    assert found[0].making(defaulted) == {"spec": {"pools": [{"replicas": 2, "zone": "a"}]}}


def test_a_long_refusal_keeps_its_field_and_its_reason_and_no_part_of_a_secret():
    journal = Journal("widgets", "quick", secrets={"Sealed-Password-0123"})
    dump = "Sealed-Password-0123, " * 200
    said = abridged(f"spec.jobs: Invalid value: {dump}: field is immutable", journal)
    assert said.startswith("spec.jobs: Invalid value")
    assert said.endswith(": field is immutable")
    assert len(said) < 400
    assert not {"Sealed", "0123"} & set(said.replace("-", " ").replace(",", " ").split())
