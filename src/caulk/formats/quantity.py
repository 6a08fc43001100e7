"""Kubernetes' quantities, such as ``500m`` and ``4Gi``."""

import re
from fractions import Fraction

from caulk.formats.errors import FormatError

_QUANTITY = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,3})?)([KMGTPE]i|[numkMGTPE])?")
_FACTORS = {
    **{unit: Fraction(1000) ** power for power, unit in enumerate("num kMGTPE", -3)},
    **{f"{unit}i": Fraction(1024) ** power for power, unit in enumerate("KMGTPE", 1)},
}


def parse_quantity(text: str) -> Fraction:
    if not (found := _QUANTITY.fullmatch(text)):
        raise FormatError(f"{text!r} is not a quantity such as 500m or 4Gi")
    return Fraction(found[1]) * _FACTORS[found[2] or " "]
