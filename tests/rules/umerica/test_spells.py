import pytest

from tests.support.facts import about, said
from tracker.core.errors import Refusal
from tracker.files.places import tables_file
from tracker.store.disk import replace_file


def lost(fight, who="Wiz"):
    return [spell["name"] for spell in about(fight, who)["spells"] if spell["lost"]]


def facts(fight):
    entry = fight.timeline.entry(len(fight.timeline))
    return [(fact.kind, fact.what, fact.by, fact.amount) for fact in entry.facts]


@pytest.mark.parametrize(
    ("command", "casts", "loses"),
    [
        ("spark roll=9", True, []),
        ("spark roll=8", False, ["spark"]),
        ("blaze roll=11", True, []),
        ("blaze roll=9", False, []),
        ("blaze roll=8", False, ["blaze"]),
        ("spark roll=1 mod=+30", False, ["spark"]),
    ],
)
def test_a_wizards_check(party, command, casts, loses):
    fight = party()
    assert ("Wiz casts" in said(fight.do(f"cast Wiz {command}"))) == casts
    assert lost(fight) == loses


def test_every_term_of_a_check_is_named(party):
    fight = party(
        "spell Wiz spark bonus=+1", "wear Wiz vest 3", "effect Wiz x checks=2"
    )
    reply = fight.do("cast Wiz spark roll=20 burn_sta=1 luck=1")
    assert "20+3+1-1 armor +2 x +1 spellburn +2 critical +1 Luck = 29" in said(reply)


def test_a_natural_1_recalls_misfire(party):
    assert "misfire and corruption" in said(party().do("cast Wiz spark roll=1"))


def test_casting_spends_an_action_and_its_die_but_is_never_refused_for_it(party):
    fight = party("set Wiz act=1d20+1d14", "cast Wiz spark roll=20")
    assert about(fight, "Wiz")["actions_left"] == 1
    with pytest.raises(Refusal, match="d14"):
        fight.do("cast Wiz spark roll=15")
    for command in ("Wiz spark roll=14", "Wiz spark roll=14", "Abbot ward roll=14"):
        assert "casts" in said(fight.do(f"cast {command}"))
    assert about(fight, "Abbot")["actions_left"] == 1


@pytest.mark.parametrize("cause", ["effect Wiz entangled", "set Wiz act=1d16"])
def test_the_action_die_can_shrink(party, cause):
    with pytest.raises(Refusal, match="d16"):
        party(cause, "cast Wiz spark roll=17")


def test_damage_passes_armor_is_typed_and_is_the_casters(party):
    fight = party("wear Orc vest 3", "effect Rat proof takes=half from=fire")
    reply = fight.do("cast Wiz blaze Orc,Rat roll=12 dmg=11 save=2")
    assert [about(fight, who)["hp"] for who in ("Orc", "Rat")] == [19, 25]
    assert reply.text[-1] == "0 of 2 save; failed: Orc, Rat."
    assert {("cast", "blaze", "", 1), ("damage", "", "wiz", 11)} <= set(facts(fight))


def test_without_half_a_save_takes_none(party):
    fight = party("spell Wiz blaze half=no", "cast Wiz blaze Orc roll=12 dmg=9 save=15")
    assert about(fight, "Orc")["hp"] == 30


def test_a_spell_without_damage_still_calls_for_saves(party):
    reply = party("spell Wiz spark save=will").do("cast Wiz spark Orc roll=12 save=14")
    assert "Orc fails a Will save: 14 vs DC 15" in said(reply)


@pytest.mark.parametrize("key", ["damage", "dice"])
def test_other_dice_before_or_after_the_check(party, key):
    fight = party(f"cast Wiz blaze Orc roll=12 {key}=4d6+1 dmg=24 save=2")
    assert about(fight, "Orc")["hp"] == 5


def test_a_lost_spell_costs_its_level_which_adds_nothing(party):
    fight = party("spell Wiz blaze lost")
    with pytest.raises(Refusal, match="burn_sta=2"):
        fight.do("cast Wiz blaze burn_str=1")
    reply = fight.do("cast Wiz blaze burn_str=1 burn_agi=2 roll=10")
    assert "casts blaze: 10+3+1 spellburn = 14" in said(reply)
    assert lost(fight) == ["blaze"]
    assert ("spent", "Agility", "", 2) in facts(fight)


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("cast Wiz spark burn_str=14", "burn_str=13 at most"),
        ("cast Abbot ward burn_str=1", "only a wizard"),
        ("cast Wiz spark damage=1d6", "name the targets"),
        ("cast Wiz sprak", "did you mean spark"),
        ("spell Wiz fog half", "save=reflex"),
        ("lay Wiz Pip", "caster=cleric"),
        ("turn Wiz", "caster=cleric"),
    ],
)
def test_refusals_say_what_to_do(party, command, advice):
    fight = party()
    before = fight.state
    with pytest.raises(Refusal, match=advice):
        fight.do(command)
    assert fight.state == before


def test_an_elf_casts_as_a_wizard_and_a_fighter_not_at_all(party):
    fight = party("spell Pip spark")
    with pytest.raises(Refusal, match="caster=wizard"):
        fight.do("cast Pip spark")
    fight.do("set Pip caster=elf")
    assert about(fight, "Pip")["caster"] == "wizard"


def test_disapproval_is_looked_up_less_the_luck_modifier(party):
    replace_file(tables_file(), '[disapproval]\n"5" = "Fast for a day."\n')
    fight = party("set Abbot disapproval=3 luck=16 spell_check=+20")
    reply = fight.do("cast Abbot ward roll=3 disapproval=1,2,4")
    assert "3d4 7-2 = 5. Fast for a day." in said(reply)
    assert (about(fight, "Abbot")["disapproval"], lost(fight, "Abbot")) == (4, [])


@pytest.mark.parametrize("command", ["cast Abbot ward", "lay Abbot Pip", "turn Abbot"])
def test_every_failure_and_no_success_raises_disapproval(party, command):
    assert about(party(f"{command} roll=8"), "Abbot")["disapproval"] == 2
    assert about(party(f"{command} roll=9"), "Abbot")["disapproval"] == 1


@pytest.mark.parametrize(
    ("align", "counts"),
    [("same", "22334445"), ("adjacent", "11223334"), ("opposed", "11112223")],
)
def test_dice_healed(party, align, counts):
    fight = party("set Pip level=9")
    for total, count in zip((12, 13, 14, 19, 20, 21, 21, 22), counts, strict=True):
        command = f"lay Abbot Pip align={align} roll={total - 3}"
        dice = f"{count}d8".removeprefix("1")
        assert f"Healing {dice}," in said(fight.do(command, preview=True))


@pytest.mark.parametrize(
    ("patient", "dice"),
    [
        ("hp=4", "d4"),
        ("hp=4 level=2", "2d8"),
        ("hp=3d10", "3d10"),
        ("hp=4 hd=9", "5d4"),
    ],
)
def test_whose_hit_die_and_how_many(party, patient, dice):
    reply = party(f"add Zed {patient} init=1").do("lay Abbot Zed roll=19")
    assert f"Healing {dice}," in said(reply)


def test_laying_on_hands_raises_the_dying_and_not_the_dead(party):
    fight = party("damage Pip 9", "damage Rat 30", "lay Abbot Pip roll=9 heal=3")
    assert [about(fight, "Pip")[key] for key in ("status", "hp")] == ["ok", 3]
    with pytest.raises(Refusal, match="dead"):
        fight.do("lay Abbot Rat")


def test_turning_adds_the_luck_modifier(party):
    assert "Will DC 15" in said(party("set Abbot luck=16").do("turn Abbot roll=10"))
