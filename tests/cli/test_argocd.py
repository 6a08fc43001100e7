import pytest

from caulk.formats.yaml import load_all
from tests.cli.commands import caulk


@pytest.mark.parametrize(
    ("flag", "phrase"),
    [
        ("--poll=60", "is not a duration"),
        ("--poll=0", "--poll must be more than zero"),
        ("--poll-jitter=2m", "jitter must be less"),
    ],
)
async def test_a_wrong_flag_is_refused(flag, phrase):
    (await caulk("argocd", "run", flag)).refused(2, phrase)


async def test_the_provider_may_not_delete_managed_resources():
    ended = await caulk("argocd", "manifests", "--only=rbac", "--install-namespace=ops")
    objects = load_all(ended.out, source="manifests")
    assert {each["subjects"][0]["namespace"] for each in objects if "subjects" in each} == {"ops"}
    rules = [rule for each in objects for rule in each.get("rules", ())]
    deletable = {name for rule in rules if "delete" in rule["verbs"] for name in rule["resources"]}
    assert deletable == {"secrets", "providerconfigusages"}
