import icepool
import pytest

from tracker.core.asks import Roll
from tracker.core.dice import parse_dice
from tracker.core.errors import BadAnswer, Refusal


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("d6", "1d6"),
        ("2D6 + 1", "2d6+1"),
        ("1d4–1", "1d4-1"),
        ("d8+d3+1+1", "1d8+1d3+2"),
        ("7", "7"),
        ("d%", "1d100"),
        ("1d6-1d4", "1d6-1d4"),
        ("100d1000", "100d1000"),
    ],
)
def test_expressions(text, canonical):
    assert str(parse_dice(text)) == canonical


@pytest.mark.parametrize(
    "text",
    ["", "d", "0d6", "d0", "101d6", "d1001", "1d6+", "1 2", "2d6x3", "1000001", "٣d6"],
)
def test_bad_expressions_are_refused(text):
    with pytest.raises(Refusal):
        parse_dice(text)


def test_totals_agree_with_icepool():
    assert parse_dice("2d6+1d3-1d4").ways() == dict(
        (2 @ icepool.d6 + icepool.d3 - icepool.d4).items()
    )


@pytest.mark.parametrize(
    ("typed", "shown"), [("3,4", 7), ("7", 7), ("=9", 7), ("12", 12)]
)
def test_a_roll_takes_faces_a_sum_or_a_shouted_total(typed, shown):
    assert Roll("dmg", "", parse_dice("2d6"), "damage", modifier=2).read(typed) == shown


@pytest.mark.parametrize(
    "typed", ["1", "13", "0,4", "7,1", "1,2,3", "=3", "=15", "-2", "x", ""]
)
def test_a_roll_refuses_what_the_dice_cannot_show(typed):
    with pytest.raises(BadAnswer):
        Roll("dmg", "", parse_dice("2d6"), "damage", modifier=2).read(typed)
