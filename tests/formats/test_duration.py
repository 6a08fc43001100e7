import pytest

from caulk.formats.duration import parse_duration
from caulk.formats.errors import FormatError


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("0", 0),
        ("-0", 0),
        ("1h30m", 5400),
        ("+5s", 5),
        ("-1.5m", -90),
        (".5s", 0.5),
        ("5.s", 5),
        ("1s1s", 2),
        ("300ms", 0.3),
        ("2us", 2e-6),
        ("2\xb5s", 2e-6),
        ("2\u03bcs", 2e-6),
        ("1.9ns", 1e-9),
        ("2562047h47m16.854775807s", 9223372036.854776),
    ],
)
def test_a_duration_gives_seconds(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize(
    "text",
    ["", "5", "00", "1d", "1H", "s", ".s", "1h 30m", "1h-1m", "1e3s", "5s\n", "9" * 9999 + "s"],
    ids=lambda text: text[:9],
)
def test_anything_else_is_refused(text):
    with pytest.raises(FormatError, match="is not a duration such as 90s or 1h30m"):
        parse_duration(text)


def test_a_duration_fits_in_64_bits_of_nanoseconds():
    with pytest.raises(FormatError, match="about 292 years"):
        parse_duration("2562047h47m16.854775808s")
