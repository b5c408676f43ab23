"""A levelled party from the keys, with typed dice for the party."""

import pytest

from tests.support.keys import Keys
from tests.support.seats import Table

WIZARD = (
    "add Zed side=party hp=9 level=3 caster=wizard spell_check=4 stamina=10 luck=9",
    'spell Zed "magic shield"',
    "spell Zed fireball level=3 damage=3d6 save=reflex half",
    'spell Zed "magic missile" damage=1d4',
)
CLERIC = "add Abbot side=party hp=14 level=3 caster=cleric spell_check=3"
WARRIOR = (
    "add Rook side=party hp=60 level=3 luck=10 strength=14 armor=d4",
    "weapon Rook axe damage=1d8",
)
GUNSLINGER = ("add Kit side=party hp=9", "weapon Kit revolver damage=1d6 ammo=2")
GHOULS = "add Ghoul count=5 hp=40"
BEAST = (
    "add Beast hp=30 act=3d20",
    "weapon Beast claw bonus=+40 damage=1d4+4",
    "weapon Beast bite bonus=+40 damage=1d4+4 save=fort dc=13 fail=poisoned",
    "routine Beast claw,claw,bite",
)


class PartyKeys(Keys):
    def sheet(self, label):
        return self.screen.state.combatants[label].sheet

    @property
    def last(self):
        return self.screen.fight.timeline.entry(self.entries)


@pytest.fixture
def table(saves, new_fight):
    def seated(up, *lines):
        order = ("set all init=5", f"set {up} init=20", "start")
        return PartyKeys(saves, new_fight(*lines, *order).path)

    return seated


@pytest.mark.parametrize(
    ("typed", "spell", "targets", "burned"),
    [
        ("fire ghoul", "fireball", ["g1", "g2", "g3", "g4", "g5"], 0),
        ("2 ghouls", "fireball", ["g1", "g2", "g3", "g4", "g5"], 0),
        ("2 gh", "fireball", ["g1", "g2", "g3", "g4", "g5"], 0),
        ("2 g2 g4", "fireball", ["g2", "g4"], 0),
        ("22,3 sta 2", "fireball", ["g2", "g3"], 2),
        ("Magic Mis 3 sta3", "magic missile", ["g3"], 3),
        ("missile stamina=1 g2", "magic missile", ["g2"], 1),
        ("shield burn_sta=4", "magic shield", None, 4),
    ],
)
def test_what_a_hurried_gm_types_for_a_spell(table, typed, spell, targets, burned):
    gm = table("zed", *WIZARD, GHOULS).press("f", typed, "<enter>", "15", "r", "r")
    args = gm.last.command.args
    assert (args["spell"], args.get("targets")) == (spell, targets)
    assert gm.sheet("zed").stamina == 10 - burned


@pytest.mark.parametrize("typed", ["magic", "9", "frost", "2 nobody", "1 sta 11"])
def test_a_spell_that_is_unclear_is_refused_with_the_text_kept(table, typed):
    gm = table("zed", *WIZARD, GHOULS)
    entries = gm.entries
    gm.press("f", typed, "<enter>")
    assert "✗" in gm.footer
    assert f"Cast: {typed[0]}" in gm.footer
    assert gm.entries == entries


def test_a_lost_spell_says_what_to_do(table):
    gm = table("zed", *WIZARD, GHOULS).press("f1", "<enter>", "3", "<enter>", "f1")
    assert "✗ magic shield" in gm.footer
    assert "burning 1 point casts it, as in sta 1" in gm.footer
    gm.press("sta 1", "<enter>", "15", "<enter>")
    assert "casts magic shield: 15+4 = 19" in gm.text


def test_a_cleric_lays_hands_on_whoever_needs_it_most_and_turns(table):
    gm = table("abbot", CLERIC, *WARRIOR, *WIZARD, GHOULS, "damage zed 8")
    gm.press("f", "1", "opp", "<enter>", "12", "<enter>", "5", "<enter>")
    assert gm.last.command.args == {"who": "abbot", "target": "zed", "align": "opposed"}
    assert gm.sheet("zed").hp == 6
    gm.press("f", "turn", "<enter>", "14", "<enter>")
    assert "Will DC 17" in gm.text


def test_claw_claw_and_a_poisoned_bite_take_sixteen(table):
    gm = table("beast", *WARRIOR, *BEAST).press("g", "ro")
    assert "claw, claw, bite" in gm.footer
    gm.press("<enter>", "3", "<enter>", "3", "<enter>")
    assert "Beast → Rook · bite" in gm.footer
    gm.press("3", "<enter>", "10", "<enter>")
    assert gm.keystrokes <= 16
    assert not gm.prompting
    rook = gm.screen.state.combatants["rook"]
    assert [held.name for held in rook.conditions] == ["poisoned"]


def test_a_routine_out_of_turn_names_each_weapon(table):
    gm = table("rook", *WARRIOR, *BEAST, "add Ox side=party hp=50 armor=d4", CLERIC)
    gm.press(":attack beast abbot,ox,rook", "<enter>", "3", "<enter>")
    assert "Beast → Rook · bite" in gm.footer


def test_shots_count_themselves_and_one_key_reloads(table):
    gm = table("kit", *GUNSLINGER, GHOULS)
    assert "reload" not in gm.footer
    gm.press("a", "<enter>", "2", "<enter>")
    assert gm.sheet("kit").weapons[0].ammo == 1
    assert "L reload" in gm.footer
    gm.press("L")
    assert gm.sheet("kit").weapons[0].ammo == 2


def test_an_empty_gun_does_not_hold_up_its_group(table):
    raiders = ("add Raider count=2 hp=5", "weapon Raider gun damage=1d6 ammo=3")
    gm = table("raider", CLERIC, *raiders, "weapon r1 gun ammo=0 max_ammo=3")
    gm.press("g", "<enter>")
    assert "r1 does not attack: gun needs reloading" in gm.text
    assert gm.sheet("r2").weapons[0].ammo == 2


def test_both_weapons_are_one_tab_away_and_each_blow_names_its_own(table):
    gm = table("rook", *WARRIOR, "weapon Rook dirk damage=1d4 off_hand", GHOULS)
    gm.press("a", "<tab>")
    assert "axe and dirk" in gm.footer
    gm.press("<enter>")
    assert "· axe" in gm.footer
    gm.press("2", "<enter>")
    assert "· dirk" in gm.footer


def test_a_mob_picks_its_targets(table):
    gm = table("ghoul", *WIZARD, CLERIC, GHOULS).press("g", "**")
    assert "picks lowest-luck" in gm.footer
    gm.press("<enter>")
    assert gm.last.command.args["pick"] == "lowest-luck"


def test_long_names_give_way_to_how_the_attack_is_made(table):
    names = ("Junkyard Warrior", "Drive-In Gunslinger", "Crawlspace Halfling")
    party = [f'add "{name}" side=party hp=9' for name in names]
    gm = table("ghoul", *party, GHOULS).press("g", "*")
    assert "g1 and 4 more → Junkyard Warrior and 2 more" in gm.footer
    assert "picks random" in gm.footer


def test_one_key_drains(table):
    gm = table("rook", *WARRIOR, GHOULS).press("V", "str 3", "<enter>")
    assert "Str 11/14" in gm.text


def test_those_who_fail_morale_flee(table):
    gm = table("ghoul", *WARRIOR, GHOULS).press("m", "mod=-30", "<enter>")
    assert gm.screen.state.combatants["g1"].skipped


def test_the_footer_offers_nothing_that_whoever_is_up_cannot_use(table):
    gm = table("rook", *WARRIOR, *WIZARD, GHOULS)
    assert "cast" not in gm.footer
    assert "reload" not in gm.footer
    gm.press("f")
    assert "Rook has nothing to cast" in gm.footer


def test_the_habitual_enter_after_a_numbered_choice_does_nothing(table):
    armor = ("wear Rook lid ablative", "wear Rook pads ablative")
    gm = table("beast", *WARRIOR, *armor, *BEAST)
    gm.press("g", "<enter>", "1", "<enter>")
    assert "picks" in gm.footer
    gm.press("1")
    asked = gm.stack.top.question.blank
    gm.press("<enter>")
    assert gm.stack.top.question.blank == asked


HALFLING = "add Pip side=party hp=9 level=2 luck=12 halfling"


def test_b_names_the_latest_roll_and_spends_on_it(table):
    gm = table("rook", *WARRIOR, *WIZARD, GHOULS).press("a", "<enter>", "8", "<enter>")
    assert "b spends 2 Luck on Rook's miss" in gm.footer
    gm.press(":cast zed fireball", "<enter>", "9", "<enter>")
    assert "b spends 3 Luck on Zed's fireball" in gm.footer
    gm.press("b")
    assert (gm.sheet("zed").luck, gm.sheet("rook").luck) == (6, 10)


def test_b_lends_a_halflings_luck_and_leaves_an_older_miss_alone(table):
    gm = table("rook", *WARRIOR, CLERIC, HALFLING, GHOULS)
    gm.press("a", "<enter>", "8", "<enter>", ":save abbot will 12 save=7", "<enter>")
    assert "b lends 3 of Pip's Luck to Abbot's save" in gm.footer
    gm.press("b")
    assert (gm.sheet("pip").luck, gm.sheet("rook").luck) == (9, 10)


@pytest.mark.parametrize(
    ("keys", "luck"),
    [
        ((), {"rook": 10, "zed": 5, "pip": 12}),
        (("6",), {"rook": 10, "zed": 3, "pip": 12}),
        (("<up>",), {"rook": 10, "zed": 9, "pip": 10}),
        (("<up>", "<up>", "<enter>"), {"rook": 8, "zed": 9, "pip": 12}),
        (("<tab>", "3", "<enter>"), {"rook": 10, "zed": 9, "pip": 9}),
    ],
)
def test_another_amount_roll_or_payer(table, keys, luck):
    gm = table("rook", *WARRIOR, *WIZARD, HALFLING, GHOULS)
    gm.press(":save rook,zed will 12 rook.save=10 zed.save=8", "<enter>")
    gm.press("B", *keys, "<enter>")
    assert not gm.prompting
    assert {label: gm.sheet(label).luck for label in luck} == luck


def test_luck_is_burned_on_the_damage_of_the_latest_hit(table):
    gm = table("rook", *WARRIOR, "add Ogre hp=90")
    gm.press(":attack rook ogre hit=15 deed=1 dmg=1", "<enter>")
    before = gm.sheet("ogre").hp
    assert "on Rook's damage" in gm.press("B", "2").text
    gm.press("<enter>")
    assert (gm.sheet("ogre").hp, gm.sheet("rook").luck) == (before - 2, 8)


def test_rest_and_experience_for_the_party_take_eight(table):
    hurt = ("damage rook 5", "drain rook str 2", "cast zed fireball roll=2")
    gm = table("rook", *WARRIOR, *WIZARD, GHOULS, *hurt).press("F")
    assert "HP 55/60  Str 12/14" in gm.text
    assert "fireball lost" in gm.text
    gm.press("1", "<enter>", "2", "12", "<enter>")
    assert "HP 56/60  Str 13/14, XP 12" in gm.text
    assert "lost" not in gm.text
    before = gm.screen
    gm.press("<enter>")
    assert gm.keystrokes <= 8
    assert gm.screen is not before
    assert list(gm.screen.state.combatants) == ["rook", "zed"]
    assert (gm.sheet("rook").hp, gm.sheet("zed").xp) == (56, 12)


def test_loot_and_repair_before_the_next_fight_whose_name_may_hold_digits(table):
    raider = ("add Raider hp=1", "wear Raider vest 2", "corrode Raider", "damage ra 1")
    gm = table("zed", *WIZARD, *raider).press("F", "3", "1", "<escape>")
    assert "vest 1/2" in gm.text
    gm.press("4", "<enter>", "camp 1", "<enter>")
    assert gm.screen.fight.title == "camp 1"
    assert gm.sheet("zed").pieces[0].rating == 2


def test_the_gear_editor_gives_a_spell_and_ammunition(table):
    gm = table("zed", *WIZARD, *GUNSLINGER, GHOULS)
    gm.press("w", "s", "zap", "<tab>", "2", "<tab>", "2d6", "<enter>")
    gm.press("w", "gun", "<tab>", "<tab>", "1d6", "<tab>", "<tab>", "6", "<enter>")
    sheet = gm.sheet("zed")
    assert (sheet.spells[-1].dc, sheet.spells[-1].damage) == (14, "2d6")
    assert sheet.weapons[0].max_ammo == 6


def test_those_who_are_turned_save_against_the_total(table):
    gm = table("abbot", CLERIC, GHOULS).press("f", "2", "1-3", "<enter>", "14", "r")
    saved = [answer.who for answer in gm.last.answers if answer.key == "save"]
    assert saved == ["g1", "g2", "g3"]
    assert "vs DC 17" in gm.text


def test_five_by_five_sets_who_defends_and_gives_effects_in_ranks(saves, new_fight):
    cast = (
        "add Cy side=party attack=Jo init=3",
        "add Duelist defend=Ap init=2",
        "start",
    )
    gm = PartyKeys(saves, new_fight(*cast, system="five-by-five").path)
    gm.press("c", "aimed +2 3", "<enter>", "j", "e", "<pagedown>")
    assert "Defends" in gm.text
    gm.stack.top.go_to("defends")
    gm.press("always", "<enter>", "a", "<enter>", "23")
    assert "2×3 = 6 vs Ex 6" in gm.text
    if gm.prompting:  # the defense failed
        gm.press("r")
    assert [answer.key for answer in gm.last.answers][:2] == ["hit", "defend"]
    assert gm.last.answers[1].source == "rolled"


def test_a_player_casts_from_their_seat_and_only_for_their_own(saves, new_fight):
    cast = (*WIZARD, CLERIC, GHOULS, "set zed player=ann init=9", "set abbot init=8")
    seats = Table(saves, new_fight(*cast, "set ghoul init=1", "start").path)
    ann = seats.seat("ann")
    seats.wait()
    assert "f cast" in ann.text
    ann.press("f", "1", "sta 1", "<enter>", "15", "<enter>", "n")
    seats.wait()
    assert "casts magic shield: 15+4+1 spellburn = 20" in ann.words
    assert "f cast" not in ann.text
    assert "not your turn" in ann.press("f").words


def test_keeping_a_spells_dice_is_not_shown_as_none_of_them(table):
    gm = table("zed", *WIZARD, GHOULS)
    gm.press("f", "2", "1-5", "<enter>", "18", "<enter>", "<enter>")
    assert "roll 18" in gm.footer
    assert "dice 0" not in gm.footer
