import pytest

from tests.support.facts import about, said
from tracker.core.commands import Command
from tracker.core.text import plain
from tracker.engine.answer_book import DEFAULT_ROLLING, Pending, Sources, ask_who_rolls
from tracker.engine.answers import resolve
from tracker.fight.players.filter import PlayerFilter
from tracker.files.places import tables_file
from tracker.store.disk import replace_file

BOW = "weapon Wiz bow damage=1d6 missile"


def players_read(fight):
    entry = fight.timeline.entry(len(fight.timeline))
    sentences = PlayerFilter(fight.system, fight.timeline).sentences(entry)
    return " ".join(plain(sentence.spans) for sentence in sentences)


@pytest.mark.parametrize(
    ("effect", "command", "arithmetic"),
    [
        ("Wiz bless attack=+2", "attack Wiz Orc hit=11", "11+1+2 bless = 14"),
        ("Wiz rage damage=+2", "attack Wiz Rat hit=11 dmg=1", "1+1+2 rage = 4"),
        ("Orc cover", "attack Wiz Orc with=bow hit=11", "11-2 cover = 9"),
        ("Orc blinded", "attack Wiz Orc hit=11", "11+1+2 blinded = 14"),
        ("Wiz blinded", "attack Wiz Orc with=bow hit=11", "11-4 blinded = 7"),
        ("Wiz invisible", "attack Wiz Orc hit=11", "11+1+2 invisible = 14"),
        ("Wiz invisible", "attack Wiz Orc with=bow hit=11", ": 11 vs AC"),
        ("Wiz charging", "attack Orc Wiz hit=8", "vs AC 10-2 charging = 8"),
        ("Orc helpless", "attack Wiz Orc hit=24", "crits"),
        ("Wiz groggy", "save Wiz will 9 save=11", "11-4 groggy = 7"),
        ("Wiz groggy", "check Wiz roll=11", "11-4 groggy = 7"),
        ("Wiz groggy", "cast Wiz spark roll=11", "11+3-4 groggy = 10"),
        ("Orc groggy", "morale Orc morale=11", "11-4 groggy = 7"),
    ],
)
def test_each_term_is_named(party, effect, command, arithmetic):
    assert arithmetic in said(party(BOW, f"effect {effect}").do(command))


@pytest.mark.parametrize(
    ("command", "hp"),
    [
        ("attack Wiz Orc hit=15 dmg=4 soak=2", 24),
        ("strike Orc 5 soak=2 type=fire", 24),
        ("strike Orc 5 soak=2", 27),
        ("strike Orc 7 soak=2 half", 28),
        ("save Orc will 9 7 half type=fire save=9", 24),
        ("save Orc will 9 7 armored type=fire save=2 soak=2", 20),
    ],
)
def test_damage_is_scaled_after_armor_and_saves(party, command, hp):
    fight = party(
        "wear Orc vest 3",
        "weapon Wiz staff type=fire",
        "effect Orc dry takes=double from=fire",
        command,
    )
    assert about(fight, "Orc")["hp"] == hp


def test_an_attack_takes_temporary_hit_points_first(party):
    orc = about(party("set Orc temp_hp=3", "attack Wiz Orc hit=15 dmg=4"), "Orc")
    assert (orc["hp"], orc["temp_hp"]) == (28, 0)


def test_players_see_their_own_dice_and_none_of_a_foes_numbers(party):
    fight = party("wear Orc,Wiz vest 3", "attack Wiz Orc hit=15 dmg=4 soak=2")
    assert players_read(fight) == "Wiz hits Orc: 15+1 = 16, 4+1 damage."
    fight.do("attack Orc Wiz hit=15 dmg=3 soak=2")
    assert players_read(fight) == "Orc hits Wiz, 1 damage after soak 2."
    fight.do("attack Wiz Orc hit=20 dmg=4 soak=2")
    assert players_read(fight).endswith("Orc is hit for 4+1 damage.")


def test_players_see_only_the_outcome_of_a_hidden_effect(party):
    fight = party("effect Wiz curse attack=-4 damage=-1 hidden")
    assert "-4 curse = 12" in said(fight.do("attack Wiz Orc hit=15"))
    assert players_read(fight) == "Wiz misses Orc: 15+1 = 16."
    fight.do("attack Wiz Rat hit=15 dmg=3")
    assert players_read(fight) == "Wiz hits Rat: 15+1 = 16, 3+1 damage."


def test_a_mass_morale_check_ends_with_a_summary_and_flee_stops_them(party):
    fight = party()
    reply = fight.do("morale foes flee orc.morale=10 rat.morale=11")
    assert reply.text[-1] == "1 of 2 hold; fleeing: Orc."
    assert [fight.state.combatants[who].skipped for who in ("orc", "rat")] == [
        True,
        False,
    ]


def test_a_body_that_release_1_rolled_is_not_groggy(party):
    fight = party("set Wiz level=0", "damage Wiz 8")
    stored = fight.system.upgrade_command(1, Command("body", {"who": "wiz"}))
    fight.do("set Wiz luck=20")
    fight.do(stored)
    assert [about(fight, "Wiz")[key] for key in ("hp", "conditions")] == [1, []]


@pytest.mark.parametrize(("face", "key"), [(20, "extra"), (1, "fumble_dmg")])
def test_a_foe_is_asked_about_only_when_the_table_has_text(party, face, key):
    def attack(fight):
        command, given = fight.parse(f"attack Orc Rat hit={face}", fight.state)
        sources = Sources(given=given, policy=ask_who_rolls(DEFAULT_ROLLING))
        resolve(fight.scene(), command, sources)

    attack(party())
    replace_file(tables_file(), '[M]\n"1+" = "+1d6."\n[fumble]\n"1+" = "Ouch."\n')
    with pytest.raises(Pending) as asked:
        attack(party())
    assert asked.value.ask.key == key


def test_a_tables_damage_may_be_dice(party):
    fight = party("attack Orc Rat hit=20 dmg=1 extra=1d6 extra_roll=5")
    fight.do("attack Orc Rat hit=1 fumble_dmg=2")
    assert [about(fight, who)["hp"] for who in ("Rat", "Orc")] == [24, 28]


def test_a_gms_words(party):
    fight = party("wear Wiz Shield shield")
    assert "Shield shield" not in said(fight.do("show Wiz"))
    assert "initiative bonus 0→2" in said(fight.do("set Wiz init_mod=2"))
    fight.do("damage Wiz 8")
    health, *_ = fight.system.row_cells(fight.state, fight.state.combatants["wiz"])
    assert plain(health) == "dying: 3 rds"
