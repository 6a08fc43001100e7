"""Raw material for names and values."""

import random

TEAMS = """ads analytics billing catalog checkout compliance content fraud growth identity
inventory logistics media messaging mobile payments platform pricing search support""".split()  # noqa: SIM905
STAGES = ("prod", "staging", "dev")
NOUNS = """account address alert archive audit basket booking campaign carrier claim comment
contract coupon currency customer delivery device document export feed forecast image invoice
journal ledger licence loyalty order parcel partner payout profile quota rating receipt refund
report review route schedule session shipment subscription survey tax tenant ticket token video
wallet""".split()  # noqa: SIM905
ROLES = """api worker gateway indexer consumer scheduler web cache importer notifier resolver
sync""".split()  # noqa: SIM905


def hexadecimal(rng: random.Random, length: int) -> str:
    return rng.randbytes(length).hex()[:length]


def suffix(rng: random.Random, length: int) -> str:
    """A random suffix like those that Kubernetes generates."""
    return "".join(rng.choices("bcdfghjklmnpqrstvwxz2456789", k=length))


def version(rng: random.Random) -> str:
    return f"{rng.randrange(6)}.{rng.randrange(40)}.{rng.randrange(15)}"


def timestamp(rng: random.Random) -> str:
    day = f"2025-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
    return f"{day}T{rng.randrange(24):02}:{rng.randrange(60):02}:{rng.randrange(60):02}Z"
