from fractions import Fraction

import pytest

from tweenery.errors import SceneError
from tweenery.scene.rates import format_rate, parse_frame, parse_rate, timecode


@pytest.mark.parametrize(
    ("text", "rate"),
    [("24", "24"), ("23.976", "24000/1001"), ("29,97", "30000/1001"), ("12.5", "25/2"), ("1/3", "1/3")],
)
def test_a_rate_is_read_exactly_and_written_so_that_it_reads_back(text, rate):
    assert parse_rate(text) == Fraction(rate) == parse_rate(format_rate(Fraction(rate)))


@pytest.mark.parametrize("text", ["", "fast", "0", "-24", "1/0", "nan", "inf", "1001"])
def test_what_is_no_rate_is_refused(text):
    with pytest.raises(SceneError, match="frame rate"):
        parse_rate(text)


@pytest.mark.parametrize(
    ("frame", "text"), [(0, "00:00:00:00"), (87869, "01:01:01:05"), (-25, "-00:00:01:01")]
)
def test_timecode_goes_both_ways(frame, text):
    assert timecode(frame, Fraction(24000, 1001)) == text
    assert parse_frame(text, Fraction(24000, 1001)) == frame
