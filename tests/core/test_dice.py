from collections import Counter
from itertools import product

import icepool
import pytest

from tracker.core.asks import Amount, Roll
from tracker.core.dice import dice_for_range, parse_dice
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
        ("2D20KH1", "2d20kh1"),
        ("2d20k", "2d20kh1"),
        ("4d6kl3 + 2", "4d6kl3+2"),
        ("2d6kh2", "2d6"),
        ("2d6kh1+2d6kh1", "2d6kh1+2d6kh1"),
        ("2-8", "2d4"),
        ("2 – 7", "1d6+1"),
        ("1-6", "1d6"),
        ("3-18", "3d6"),
        ("3-12", "3d4"),
        ("4-10", "2d4+2"),
        ("2-4", "1d3+1"),
        ("0-3", "1d4-1"),
        ("1-100", "1d100"),
        ("2-8+1", "2d4+1"),
        ("10-3", "7"),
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


@pytest.mark.parametrize("text", ["2d6kh3", "2d6kh0", "2d6kx1", "kh1", "1-5000"])
def test_impossible_keeps_and_ranges_are_refused(text):
    with pytest.raises(Refusal):
        parse_dice(text)


def test_every_range_is_spanned_exactly():
    for low, span in product(range(30), range(1, 60)):
        dice = dice_for_range(low, low + span)
        totals = (dice.lowest + dice.modifier, dice.highest + dice.modifier)
        assert totals == (low, low + span)


@pytest.mark.parametrize(
    "text", ["2d20kh1", "4d6kl3", "5d4kh2+1d3", "1d8-3d4kh2", "2d6kl1-3d3kl2+2d4kh1"]
)
def test_kept_dice_count_every_throw_once(text):
    dice = parse_dice(text)
    throws = product(*(range(1, abs(size) + 1) for size in dice.sides))
    totals = Counter(map(dice.total, throws))
    assert dice.ways() == totals
    assert (dice.lowest, dice.highest) == (min(totals), max(totals))


def test_kept_dice_agree_with_icepool():
    assert parse_dice("9d10kh4").ways() == dict(icepool.d10.highest(9, 4).items())
    assert parse_dice("4d6kl3").ways() == dict(icepool.d6.lowest(4, 3).items())


def test_kept_dice_are_not_mistaken_for_others_in_a_cache():
    kinds = [parse_dice(text) for text in ("2d6", "2d6kh1", "2d6kl1")]
    assert len(set(kinds)) == 3
    assert kinds[0] != kinds[1] != kinds[2]


def test_a_critical_keeps_from_each_throw():
    assert parse_dice("2d6kh1+1").twice_over().total((1, 2, 6, 5)) == 2 + 6


def test_kept_dice_are_answered_with_their_faces():
    roll = Roll("hit", "", parse_dice("2d20kh1"), "to hit")
    assert roll.read("3,17") == 17
    for typed in ("17", "=17"):
        with pytest.raises(BadAnswer, match="one face for each die"):
            roll.read(typed)


def test_dice_are_an_amount_but_never_a_face():
    assert Amount("extra", "", "extra", dice=True).read("1d4") == parse_dice("d4")
    with pytest.raises(BadAnswer, match="is dice"):
        Roll("dmg", "", parse_dice("d20"), "damage").read("1d6")
    with pytest.raises(BadAnswer):
        Amount("luck", "", "Luck").read("1d4")


def test_the_odds_and_the_dice_keep_the_highest(new_fight):
    fight = new_fight("add Ada hp=9", "add Bo hp=900 ac=-9")
    fight.do("weapon Ada claws damage=2d6kh1")
    mean = fight.do("odds Ada Bo").data["odds"]["damage"]
    assert mean == pytest.approx(19 / 20 * 161 / 36)
    for _ in range(20):
        before = fight.state.combatants["bo"].sheet.hp
        fight.do("attack Ada Bo hit=10")
        assert 1 <= before - fight.state.combatants["bo"].sheet.hp <= 6
