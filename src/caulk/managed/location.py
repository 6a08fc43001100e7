"""The annotation that says where an outside resource is, and so what a deletion deletes."""

from collections.abc import Mapping

import msgspec

LOCATION = "caulk.dev/external-location"


class ExternalLocation(msgspec.Struct, omit_defaults=True):
    """Where the outside resource was last found or made."""

    uid: str = ""
    """The UID of the object that found it.

    An object with a copied annotation must not delete it.
    """
    at: dict[str, str] = {}
    remembered: dict[str, str] = {}


def location_in(annotations: Mapping[str, str], uid: str) -> ExternalLocation:
    try:
        place = msgspec.json.decode(annotations[LOCATION], type=ExternalLocation)
    except (KeyError, msgspec.DecodeError):
        return ExternalLocation()
    return place if place.uid == uid else ExternalLocation()
