"""What a levelled party has survives TOML, the library and the next fight."""

import pytest

from tests.support.importing import combatants
from tracker.fight import Fight
from tracker.files.sheet_writing import written_sections
from tracker.reports.export import sheets_of

PARTY = (
    "add Ul hp=9 level=2 side=party player=Kim caster=wizard spell_check=3 "
    "intelligence=15 strength=9 act=2d20 xp=12",
    'spell Ul "Rust Bloom" level=2 damage=2d6 save=ref half',
    "weapon Ul pistol damage=1d8 missile ammo=6",
    "weapon Ul fang damage=1d3 save=fort dc=12 fail=paralyzed",
    "routine Ul pistol,fang",
    "count Ul torches 2 max=5",
    "effect Ul scales takes=half from=fire hidden",
)
ODD_NAMES = ["½-Pint", "Unit 2", "²", "İnce", "名前", "-", "Zoë's #1", "ß", "[b]"]


def seen(state, *left_out):
    return [
        who.model_dump(exclude={"arrival", *left_out})
        for who in sorted(state.combatants.values(), key=lambda who: who.arrival)
    ]


def started_from(saves, source):
    path, _ = saves.create(saves.unused_name("next"), "umerica", [str(source)])
    with Fight(path) as fight:
        return fight.state


def through_toml(fight, saves, tmp_path):
    (tmp_path / "party.toml").write_text(sheets_of(fight, None), "utf-8")
    return started_from(saves, tmp_path / "party.toml")


def test_toml_holds_a_whole_encounter(new_fight, saves, tmp_path):
    fight = new_fight(
        *PARTY,
        "add Cultist hp=4 count=2 side=cult",
        "set c2 group=Choir",
        "marker Fuse init=5 hidden",
        "count Fuse rounds 3",
        "effect c1 bless attack=2 rounds=3 on=Ul",
    )
    assert seen(through_toml(fight, saves, tmp_path)) == seen(fight.state)


def test_the_next_fight_gets_the_whole_party(new_fight, saves):
    fight = new_fight(*PARTY, name="first")
    assert seen(started_from(saves, "first")) == seen(fight.state)


def test_the_library_keeps_an_unhurt_copy(new_fight):
    fight = new_fight(*PARTY, "count Ul torches 5")
    whole = seen(fight.state)
    for command in (
        "count Ul torches -2",
        "damage Ul 3",
        "effect Ul hexed attack=-1 rounds=2",
        "effect Ul scalded hurt=1",
        "keep Ul",
    ):
        fight.do(command)
    assert seen(new_fight("recruit Ul").state) == whole


@pytest.mark.parametrize("name", ODD_NAMES)
def test_every_accepted_name_survives(name, new_fight, saves, tmp_path):
    fight = new_fight(f'add "{name}" hp=5 side=party', name="first")
    (who,) = fight.state.combatants.values()
    fight.do(f"keep {who.label}")
    assert who.name == name
    assert seen(through_toml(fight, saves, tmp_path)) == seen(fight.state)
    assert seen(started_from(saves, "first")) == seen(fight.state)
    assert seen(new_fight(f'recruit "{name}"').state) == seen(fight.state)


def numbers_on(fight, label):
    return [dict(held.numbers) for held in fight.state.combatants[label].conditions]


def test_a_kept_effect_is_a_preset_in_this_fight_and_the_next(new_fight):
    fight = new_fight("add Ul hp=9", "add Bo hp=9", "effect Ul hex attack=-2 hurt=1d4")
    fight.do("keep Ul hex")
    fight.do("effect Bo hex attack=-3")
    assert numbers_on(fight, "bo") == [{"attack": -3, "hurt": "1d4"}]
    later = new_fight("add Cy hp=9", "effect Cy HEX")
    assert numbers_on(later, "cy") == [{"attack": -2, "hurt": "1d4"}]


def test_presets_may_be_written_by_hand_and_change_no_past_entry(new_fight):
    fight = new_fight("add Ul hp=9")
    fight.library.folder.mkdir(parents=True)
    path = fight.library.folder / "mine.toml"
    path.write_text('[[Effect]]\nName = "Bless"\nAttack = "+2"\nrounds = 10')
    fight.do("effect Ul bless")
    path.write_text('[[effect]]\nname = "Bless"\nattack = 5')
    with Fight(fight.path) as reopened:
        reopened.do("amend 1 hp=8")
        assert numbers_on(reopened, "ul") == [{"attack": 2}]


def test_a_file_s_effects_are_read_as_numbers():
    text = (
        '[[combatant]]\nname = "Troll"\nhp = 30\n'
        'conditions = [{ name = "regrowing", effect = { mend = 3, skip = false } }]'
    )
    (troll,) = combatants(text)
    assert dict(troll["conditions"][0]["numbers"])["mend"] == "3"


@pytest.mark.parametrize("system", ["umerica", "plain"])
def test_a_dropped_weapon_leaves_the_routine(system, new_fight):
    fight = new_fight(
        "add Meg hp=9 side=party",
        "weapon Meg sword damage=1d8",
        "weapon Meg dagger damage=1d4",
        "routine Meg sword,dagger,sword",
        "drop Meg dagger",
        "keep Meg",
        system=system,
    )
    assert fight.state.combatants["meg"].sheet.routine == ("sword", "sword")


def test_labels_survive_beside_a_group_of_the_same_name(new_fight, saves, tmp_path):
    fight = new_fight(
        "add Orc hp=5 side=party", "add Orc count=2 hp=5 side=party", name="first"
    )
    for state in (started_from(saves, "first"), through_toml(fight, saves, tmp_path)):
        assert list(state.combatants) == ["orc", "o1", "o2"]


def test_a_side_that_begins_another_stays_its_own(new_fight, saves, tmp_path):
    fight = new_fight("add Al hp=5", "add Bo hp=5 side=cult", "set Al side=cultists")
    again = through_toml(fight, saves, tmp_path)
    assert [who.side for who in again.in_order()] == ["cultists", "cult"]


def test_a_routine_that_release_1_1_left_stale_is_written_without_the_weapon(new_fight):
    fight = new_fight("add Meg hp=9", "weapon Meg sword damage=1d8")
    meg = fight.state.combatants["meg"]
    stale = meg.but(sheet=meg.sheet.but(routine=("sword", "dagger")))
    (table,) = written_sections(fight.system, fight.state, [stale])
    assert table["routine"] == ["sword"]


def test_keep_holds_what_lasts_and_names_what_it_leaves_out(new_fight):
    fight = new_fight(
        "add Guide hp=9 side=cult",
        "condition Guide cursed hidden",
        "effect Guide cover against=-4",
        "effect Guide prone",
        "condition Guide dazed rounds=2",
    )
    assert fight.do("keep Guide").text == [
        "Guide is in your library. Passing conditions are left out: prone, dazed."
    ]
    again = new_fight("recruit Guide").state.combatants["guide"]
    assert again.side == "cult"
    assert again.conditions == fight.state.combatants["guide"].conditions[:2]


def test_a_kept_effect_has_its_rounds(new_fight):
    fight = new_fight("add Ul hp=9", "effect Ul hex attack=-2 rounds=3 at=end hidden")
    fight.do("keep Ul hex")
    later = new_fight("add Ul hp=9", "effect Ul hex")
    assert seen(later.state) == seen(fight.state)


@pytest.mark.parametrize("system", ["umerica", "plain"])
def test_keep_holds_hit_points_that_were_set_beyond_the_dice(system, new_fight):
    fight = new_fight("add Orc hp=2d8", "keep Orc", system=system)
    assert fight.library.find("Orc", creatures=True).fields["hp"] == "2d8"
    fight.do("set Orc max_hp=40")
    fight.do("keep Orc replace")
    (orc,) = new_fight("recruit Orc", system=system).state.in_order()
    assert orc.sheet.health == (40, 40)
