"""A blow at someone hidden leaves no line of its own in the players' log."""

import pytest

from tracker.fight.players.filter import PlayerFilter


@pytest.mark.parametrize(
    ("system", "fields", "dice"),
    [
        ("umerica", "hp=50", "hit=20"),
        ("plain", "hp=50 ac=10", "hit=20"),
        ("five-by-five", "", "hit=6,1 dmg=2,1"),
    ],
)
def test_players_hear_nothing(new_fight, system, fields, dice):
    fight = new_fight(system=system)
    fight.do(f"add Cy side=party {fields}")
    fight.do(f"add Boss hidden {fields}")
    fight.do(f"attack Cy Boss {dice}")
    attack = fight.timeline.entry(len(fight.timeline))
    fight.do("reveal Boss")
    assert attack.sentences
    assert PlayerFilter(fight.system, fight.timeline).sentences(attack) == []
