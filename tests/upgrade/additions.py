"""All that today's operators may add to saved objects. docs/stored.md says why they do."""

import copy

from caulk.clusters.api import keys


def without_additions(before, after):
    """Both sets of objects, less the fields that Cluster API needs and release 0.1.0 left out."""
    before, after = copy.deepcopy((before, after))
    for key in before.keys() & after.keys():
        old, new = before[key], after[key]
        if old["kind"] == "Machine":
            _machine(old, new)
        elif old["kind"] == "MachineSet" and keys.TEMPLATE_HASH not in old["metadata"]["labels"]:
            _machine_set(old, new)
    return before, after


def _machine(old, new):
    if all(each["type"] != "UpToDate" for each in old["status"]["conditions"]):
        added = new["status"]["conditions"].pop()
        assert (added["type"], added["status"]) == ("UpToDate", "True")
        del old["metadata"]["managedFields"], new["metadata"]["managedFields"]
    labels = old["metadata"]["labels"]
    if keys.SET_NAME in labels and keys.TEMPLATE_HASH not in labels:
        del new["metadata"]["labels"][keys.TEMPLATE_HASH]
        for each in (old, new):
            del each["metadata"]["annotations"][keys.SETTINGS]  # a hash that covers the labels


def _machine_set(old, new):
    spec = new["spec"]
    del new["metadata"]["labels"][keys.TEMPLATE_HASH]
    del spec["template"]["metadata"]["labels"][keys.TEMPLATE_HASH]
    del spec["selector"]["matchLabels"][keys.TEMPLATE_HASH]
    del old["spec"]["selector"]["matchLabels"][keys.SET_NAME]
    for each in (old, new):
        del each["metadata"]["managedFields"], each["metadata"]["generation"]
        for observer in (each["status"], *each["status"]["conditions"]):
            del observer["observedGeneration"]
