import pytest

from tests.support.facts import said
from tracker.core.errors import Refusal

MEG = (
    "add Meg hp=9 side=party luck=13 strength=16 agility=7 stamina=13 personality=5"
    " armor=d5"
)


@pytest.mark.parametrize(
    ("check", "told"),
    [
        ("luck roll=13", "passes a Luck check: 13 vs Luck 13."),
        ("LUCK roll=14", "fails a Luck check: 14 vs Luck 13."),
        ("luck mod=+1 roll=14", "passes a Luck check: 14 vs Luck 13+1 mod = 14."),
        ("luck dc=12 roll=11", "passes a Luck check: 11+1 Luck modifier = 12"),
        ("strength dc=12 roll=11", "passes a Strength check: 11+2 Str -1 armor = 12"),
        ("Str dc=12 no_penalty roll=9", "fails a Strength check: 9+2 Str = 11"),
        ("agility roll=11", "rolls an Agility check: 11-1 Agi -1 armor = 9"),
        ("stamina dc=12 roll=11", "passes a Stamina check: 11+1 Sta = 12"),
        ("personality dc=12 roll=13", "fails a Personality check: 13-2 Per = 11"),
        ("intelligence dc=12 roll=12", "passes an Intelligence check: 12 vs"),
        ("climb dc=12 roll=12", "fails a climb check: 12-1 armor = 11"),
    ],
)
def test_a_check_adds_what_its_name_calls_for(new_fight, check, told):
    assert told in said(new_fight(MEG).do(f"check Meg {check}"))


def test_an_ability_check_uses_the_current_score(new_fight):
    fight = new_fight(MEG, "drain Meg stamina 5")
    assert "11-1 Sta = 10" in said(fight.do("check Meg stamina roll=11"))


def test_only_those_with_luck_roll_under_it(new_fight):
    fight = new_fight(MEG, "add Orc hp=5")
    assert "No Luck score: Orc" in said(fight.do("check all luck"))
    with pytest.raises(Refusal, match="no Luck to roll under"):
        fight.do("check Orc luck")
