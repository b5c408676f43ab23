import pytest

PARTY = (
    "add Wiz hp=8 init=18 side=party level=2 luck=10 caster=wizard spell_check=+3"
    " strength=13 agility=10 stamina=10 intelligence=16",
    "weapon Wiz staff bonus=+1 damage=1d4+1",
    "spell Wiz spark",
    "spell Wiz blaze level=2 damage=3d6 save=reflex half type=fire",
    "add Abbot hp=10 init=15 side=party level=2 luck=10 caster=cleric spell_check=+3"
    " personality=13",
    "spell Abbot ward",
    "add Pip hp=9 init=12 side=party level=1 luck=14 agility=12 halfling",
    "weapon Pip knife bonus=+1 damage=1d4",
    "weapon Pip fork bonus=+1 damage=1d6 off_hand",
    "add Orc hp=30 init=9 ac=14",
    "add Rat hp=30 init=6",
    "start",
)


@pytest.fixture
def party(new_fight):
    """A wizard who is up, a cleric and a halfling, against an orc and a rat."""
    return lambda *commands: new_fight(*PARTY, *commands)
