"""What a GM who has not read the manual types, and what they need to be told."""

import pytest

from tests.support.keys import Keys

WIZARD = (
    "add Zed side=party hp=9 level=3 caster=wizard spell_check=4",
    "spell Zed fireball damage=3d6 save=reflex half",
)
CLERIC = "add Abbot side=party hp=14 level=3 caster=cleric spell_check=3"
HALFLING = "add Pip side=party hp=9 luck=12 halfling"
WARRIOR = ("add Rook side=party hp=20 level=1", "weapon Rook axe damage=1d8")
TROLL = ("add Troll hp=40 ac=15", "effect Troll flammable takes=double from=fire")


@pytest.fixture
def table(saves, new_fight):
    def seated(up, *lines):
        order = ("set all init=5", f"set {up} init=20", "start")
        return Keys(saves, new_fight(*lines, *order).path)

    return seated


def hp(gm, label):
    return gm.screen.state.combatants[label].sheet.hp


@pytest.mark.parametrize(
    ("keys", "left"),
    [
        ("d7 fire", 26),
        ("d7 FIRE", 26),
        ("d7 cold", 33),
        ("d7 half fire", 34),
        ("d7 fire half", 34),
        ("d7 type=fire", 26),
        ("s7 fire", 26),
        ("vreflex 30 7 fire", 26),
    ],
)
def test_a_word_after_the_damage_is_its_type(table, keys, left):
    gm = table("troll", *TROLL, *WARRIOR).press(keys, "<enter>")
    assert hp(gm, "troll") == left


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("7 hlaf", "did you mean half?"),
        ("7 rook", "if you mean Rook, put the cursor there"),
        ("7 fire cold", "one word too many"),
        ("7 2", "one word too many"),
    ],
)
def test_a_word_that_may_be_no_type_is_refused(table, typed, told):
    gm = table("troll", *TROLL, *WARRIOR).press("d", typed, "<enter>")
    assert told in gm.footer
    assert hp(gm, "troll") == 40


@pytest.mark.parametrize("key", "dsvtmr")
def test_a_quick_prompt_offers_its_extras_in_words(table, key):
    gm = table("troll", *TROLL, *WARRIOR).press(key)
    assert "You may add" in " ".join(gm.footer.split())
    assert "[" not in gm.footer


def test_a_spells_prompts_say_who_casts_at_whom(table):
    gm = table("zed", *WIZARD, *TROLL).press("f1", "<enter>")
    assert "Zed → Troll" in gm.footer
    assert "Zed → Troll · roll 15" in gm.press("15", "<enter>").footer


def test_another_caster_casts_out_of_turn(table):
    gm = table("zed", *WIZARD, CLERIC, *TROLL).press("f")
    assert "→ for Abbot" in gm.footer
    assert "→ for Zed" in gm.press("<right>").footer
    gm.press("turn", "<enter>", "15", "<enter>")
    assert "Abbot turns the unholy: 15+3 = 18" in gm.text


def test_the_caster_under_the_cursor_is_offered_first(table):
    other = "add Bede side=party hp=9 caster=cleric"
    gm = table("zed", *WIZARD, CLERIC, other, *TROLL)
    assert "→ for Bede" in gm.press("/bede", "<enter>", "f").footer


def test_a_lone_caster_is_offered_no_other(table):
    assert "→ for" not in table("zed", *WIZARD, *TROLL).press("f").footer


def test_a_loan_says_how_many_points_it_takes(table):
    gm = table("rook", *WARRIOR, HALFLING, *TROLL)
    gm.press("atroll", "<enter>", "10", "<enter>")
    assert "b lends 3 of Pip's Luck to Rook's miss" in gm.footer
    assert "Enter lends 3 of Pip's Luck" in gm.press("B").footer
    gm.press("<enter>", "4", "<enter>")
    assert gm.screen.state.combatants["pip"].sheet.luck == 9


def test_a_won_fight_points_to_the_next_though_luck_is_on_offer(table):
    gm = table("zed", *WIZARD, "set Zed luck=9", "add Rat hp=1")
    gm.press("f1", "<enter>", "19", "<enter>", "30", "<enter>")
    assert "the party won" in gm.text
    assert "F next fight" in gm.footer
    assert "b spends 1 Luck" in gm.footer


def test_a_marker_has_no_odds_and_takes_no_loot(table):
    gm = table("rook", *WARRIOR, *TROLL, "marker Lair init=3")
    assert "→" not in gm.press("/lair", "<enter>").text
    gm.press(":weapon troll club", "<enter>", ":damage troll 99", "<enter>", "F3")
    assert "1 Rook" in gm.text
    assert "Lair" not in gm.text
    assert "rook" in gm.press("L").footer
    assert "lair" not in gm.footer


def test_conditions_stay_whole_beside_long_names(table):
    ghouls = 'add "Morgue Ghoul Elder" count=2 hp=9'
    gm = table("rook", *WARRIOR, ghouls, "effect m1 prone", "effect m1 fleeing")
    assert "prone, fleeing" in gm.text


def test_the_add_form_goes_to_a_weapons_bad_field_and_names_it(table):
    gm = table("rook", *WARRIOR).press("+Brakka", "<tab>", "<tab>", "<tab>", "9")
    form = gm.stack.top
    form.go_to("weapon bonus")
    gm.press("lots", "<tab>", "1d8", "<enter>")
    assert '✗ To hit: "lots"' in gm.footer
    assert form.param.name == "weapon bonus"


@pytest.mark.parametrize("typed", ["lair", "Sam"])
def test_a_new_name_is_not_taken_for_a_creature_that_holds_its_letters(table, typed):
    gm = table("rook", *WARRIOR).press("+", typed, "<enter>")
    assert list(gm.screen.state.combatants) == ["rook"]
    assert gm.stack.top.values["name"] == typed


@pytest.mark.parametrize("typed", ["mtnt", "mutnat", "MUT"])
def test_a_creature_is_found_by_a_hurried_name(table, typed):
    gm = table("rook", *WARRIOR).press("+", typed, "<enter>")
    assert gm.screen.state.combatants["mutant"].name == "Mutant"


def test_a_label_that_only_drops_a_hyphen_is_not_repeated(table):
    gm = table("drivein", 'add "Drive-In Kid" side=party hp=9')
    assert "Drive-In Kid" in gm.rows[2]
    assert "drivein" not in gm.rows[2]


def test_a_deed_die_typed_as_a_weapons_bonus_is_told_where_it_goes(table):
    gm = table("rook", *WARRIOR).press(":weapon rook axe bonus=d4+2", "<enter>")
    assert "a deed die goes on the sheet" in gm.footer


def test_a_body_is_rolled_before_the_next_fight(table):
    gm = table("troll", *TROLL, *WARRIOR, "set rook luck=10")
    assert "roll a body" not in gm.press("F").footer
    gm.press("<escape>", ":damage rook 99", "<enter>", "nnnF")
    assert "Left behind, dead: Rook" in gm.text
    gm.press("5", "<enter>", "4", "<enter>", "1", "<enter>")
    assert "Rook  HP 1/20  groggy" in gm.text
    assert "roll a body" not in gm.footer


def test_the_amend_form_spells_a_label_as_the_list_does(table):
    gm = table("g1", *WARRIOR, "add Ghoul count=2 hp=9")
    gm.press(":attack g1 rook hit=2", "<enter>", "l", "<enter>")
    assert "│ g1: " in gm.text


@pytest.mark.parametrize("vermin", ["rat", "wasp"])
def test_the_librarys_vermin_ask_a_funnel_for_no_save(table, vermin):
    gm = table("ann", "add Ann side=party hp=40", f"recruit {vermin}")
    gm.press(":attack foes ann hit=19", "<enter>")
    assert gm.stack.top is gm.screen
    assert hp(gm, "ann") < 40


def test_an_empty_gun_names_the_keys_that_help(table):
    gun = ("add Kit side=party hp=9", "weapon Kit colt ammo=1", "weapon Kit knife")
    gm = table("kit", *gun, *TROLL).press("a", "<enter>", "2", "<enter>")
    told = " ".join(gm.press("a", "<enter>").footer.split())
    assert "colt is empty: Esc and then L to reload, or Tab for another weapon" in told
    assert "reloads colt" in gm.press("<escape>", "L").text
