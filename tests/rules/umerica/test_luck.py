import pytest

from tests.support.facts import about, said
from tracker.core.errors import Refusal

SHORT_BY_3 = {
    "attack Wiz Orc hit=10 dmg=1": "hits",
    "save Wiz will 13 save=10": "makes",
    "check Wiz climb dc=13 roll=10": "passes",
    "cast Wiz spark roll=6": "casts",
}
every_roll = pytest.mark.parametrize(("command", "success"), SHORT_BY_3.items())


def luck(fight):
    return about(fight, "Wiz")["luck"], about(fight, "Pip")["luck"]


@every_roll
def test_luck_turns_any_roll_at_once_or_afterwards(party, command, success):
    fight = party()
    with pytest.raises(Refusal, match="it takes 3 Luck"):
        fight.do(f"{command} luck=2")
    assert success in said(fight.do(f"{command} luck=3", preview=True))
    assert "3 Luck would" in said(fight.do(command))
    assert success in said(fight.do("burn"))
    assert luck(fight) == (7, 14)
    assert not any(spell["lost"] for spell in about(fight, "Wiz")["spells"])


@every_roll
def test_a_halfling_lends_two_for_one(party, command, success):
    fight = party()
    assert success in said(fight.do(f"{command} luck=2 luck_from=Pip"))
    assert luck(fight) == (10, 12)
    fight.do("undo")
    fight.do(command)
    assert success in said(fight.do("burn luck_from=Pip"))
    assert luck(fight) == (10, 12)


@pytest.mark.parametrize("burn", ["burn 5 luck_from=Pip", "burn luck=5 luck_from=Pip"])
def test_a_loan_of_a_stated_size(party, burn):
    assert luck(party("attack Wiz Orc hit=10", burn)) == (10, 9)


def test_a_roll_takes_luck_once(party):
    with pytest.raises(Refusal, match="no roll"):
        party("attack Wiz Orc hit=10 luck=3", "burn luck_from=Pip")


def test_a_bare_burn_never_spends_a_halflings_luck_for_another(party):
    fight = party("set Wiz luck=1")
    assert "2 of Pip's Luck would hit" in said(fight.do("attack Wiz Orc hit=10"))
    with pytest.raises(Refusal, match="burn luck_from=pip"):
        fight.do("burn")


def test_only_a_standing_halfling_lends(party):
    with pytest.raises(Refusal, match="luck_from"):
        party("attack Wiz Orc hit=10 luck=3 luck_from=Abbot")
    with pytest.raises(Refusal, match="halfling"):
        party("damage Pip 9", "attack Wiz Orc hit=10 luck=3 luck_from=Pip")


def test_a_halflings_own_luck_counts_double(party):
    assert luck(party("save Pip will 14 save=10", "burn")) == (10, 12)


def test_a_thief_rolls_for_a_save(party):
    fight = party("set Wiz luck_die=d4")
    reply = fight.do("save Wiz will 14 save=10 luck=1 luck_roll=4")
    assert "makes a Will save: 10+4 Luck = 14" in said(reply)


def test_luck_raises_a_successful_spell_and_so_its_dc(party):
    fight = party("cast Wiz blaze Orc roll=12 dmg=10 save=15")
    assert about(fight, "Orc")["hp"] == 25
    fight.do("burn 2")
    assert (about(fight, "Orc")["hp"], luck(fight)) == (20, (8, 14))


@pytest.mark.parametrize(
    ("command", "why"),
    [("cast Wiz spark roll=1", "natural 1"), ("cast Abbot ward roll=3", "disapproval")],
)
def test_what_luck_cannot_change(party, command, why):
    with pytest.raises(Refusal, match=why):
        party("set Abbot disapproval=3", f"{command} luck=10")


def test_a_bare_burn_takes_an_open_miss_before_a_later_save(party):
    fight = party("attack Wiz Orc hit=12 dmg=1", "save Pip will 12 save=10", "burn")
    assert luck(fight) == (9, 14)
    fight.do("burn")
    assert luck(fight) == (9, 13)


def test_the_casters_luck_is_not_the_targets(party):
    fight = party("cast Wiz blaze Orc,Pip roll=10 luck=1 dmg=4 save=13")
    assert luck(fight) == (9, 14)
    fight = party("cast Wiz blaze Pip roll=11 dmg=4 save=13 pip.luck=1")
    assert (luck(fight), about(fight, "Pip")["hp"]) == ((10, 13), 7)


def test_the_recap_is_told_who_paid(party):
    fight = party("attack Wiz Orc hit=10 luck=2 luck_from=Pip")
    facts = fight.timeline.entry(len(fight.timeline)).facts
    spent = [(each.who, each.what, each.amount) for each in facts if each.what]
    assert spent == [("pip", "Luck", 2)]


@pytest.mark.parametrize(
    "command",
    [
        "attack Wiz Orc hit=18 dmg=1",
        "save Wiz will 13 save=18",
        "check Wiz climb dc=13 roll=18",
    ],
)
def test_luck_that_a_roll_did_not_need_is_said_to_be_unspent(party, command):
    fight = party()
    assert "Luck" not in said(fight.do(command, preview=True))
    assert "No Luck was spent" in said(fight.do(f"{command} luck=2"))
    assert luck(fight) == (10, 14)


def test_karma_that_a_roll_did_not_need_is_said_to_be_unspent(new_fight):
    fight = new_fight("add Ann karma=2 side=party", "add Bob", system="five-by-five")
    assert "No Karma was spent" in said(
        fight.do("attack Ann Bob hit=6,1 hit_karma=1 dmg=6,1")
    )
    assert about(fight, "Ann")["karma"] == 2


@pytest.mark.parametrize(
    ("commands", "dealt", "left"),
    [
        (["hit=18 dmg=1 dmg_luck=2"], 4, (8, 14)),
        (["hit=18 dmg=1", "burn dmg_luck=2"], 4, (8, 14)),
        (["hit=10 luck=3 dmg=1 dmg_luck=2"], 4, (5, 14)),
        (["hit=18 dmg=1 dmg_luck=2 dmg_luck_from=Pip"], 6, (10, 12)),
        (["hit=18 dmg=1", "burn dmg_luck=2 dmg_luck_from=Pip"], 6, (10, 12)),
        (["hit=3 dmg_luck=2"], 0, (10, 14)),
    ],
)
def test_luck_adds_to_damage(party, commands, dealt, left):
    fight = party(f"attack Wiz Orc {commands[0]}", *commands[1:])
    assert about(fight, "Orc")["hp"] == 30 - dealt
    assert luck(fight) == left


@pytest.mark.parametrize(
    "harm", ["cast Wiz blaze Orc,Rat roll=15 dmg=1,1,1 save=1", "use Wiz spit Orc,Rat"]
)
@pytest.mark.parametrize("afterwards", [False, True])
def test_luck_adds_to_the_damage_of_a_spell_or_a_power(party, harm, afterwards):
    commands = [harm, "burn dmg_luck=2"] if afterwards else [f"{harm} dmg_luck=2"]
    fight = party("power Wiz spit damage=3", *commands)
    assert about(fight, "Orc")["hp"] == 30 - 5
    assert luck(fight) == (8, 14)


def test_a_bare_burn_never_spends_luck_on_damage(party):
    with pytest.raises(Refusal, match="no miss"):
        party("attack Wiz Orc hit=18", "burn")
