"""JSON values as YAML that Go and Python read alike."""

import re
import sys
from collections.abc import Iterable
from typing import Any

import yaml

from caulk.formats import scalars

_OTHER_LINE_BREAK = re.compile("[\r\x85\u2028\u2029]")


def write_yaml(documents: Iterable[Any]) -> str:
    return yaml.dump_all(
        documents, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=sys.maxsize
    )


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # By default PyYAML quotes only what Python would misread, so Go's cases are added here.
        style = None
        if _OTHER_LINE_BREAK.search(data) or not isinstance(scalars.resolve(data), str):
            style = '"'
        elif "\n" in data:
            style = "|"
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)
