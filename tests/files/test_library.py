import os

import pytest

from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.engine.systems import load_system
from tracker.files.library import Keepsake, Library
from tracker.files.places import state_folder


@pytest.fixture(autouse=True)
def data_home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


@pytest.fixture
def library():
    return Library(load_system("umerica"))


def reopened(library):
    return Library(library.system)


def drop_in(library, name, text):
    library.folder.mkdir(parents=True, exist_ok=True)
    (library.folder / name).write_text(text, "utf-8")


def creatures(*names):
    return "".join(f'[[combatant]]\nname = "{name}"\nhp = 1\n' for name in names)


def recruited(library, fields):
    scene = Scene(library.system, State())
    resolve(scene, Command("import", {"combatants": [fields]}), Sources())
    return scene


@pytest.mark.parametrize(
    ("system", "creatures", "kinds_of_gear"),
    [("umerica", 20, 2), ("five-by-five", 20, 2), ("plain", 7, 1)],
)
def test_every_starter_item_can_be_used_and_kept(system, creatures, kinds_of_gear):
    library = Library(load_system(system))
    found, gear = (
        library.search("", creatures=True),
        library.search("", creatures=False),
    )
    assert len(found) >= creatures
    assert len({item.kind for item in gear}) == kinds_of_gear
    for item in found:
        (who,) = recruited(library, item.fields).state.in_order()
        assert who.sheet.weapon_names[0] in item.summary
        library.keep(
            item.name, "creature", library.system.fresh(who.sheet), replace=False
        )
    for item in gear:
        scene = recruited(library, found[0].fields | {"label": "it"})
        before = scene["it"].sheet
        resolve(
            scene, Command(item.kind, {"targets": ["it"], **item.fields}), Sources()
        )
        assert scene["it"].sheet != before or item.fields["rank"] == before.armor
        library.keep(item.name, item.kind, item.fields, replace=False)
    assert reopened(library).search("", creatures=False) == [
        item._replace(own=True) for item in gear
    ]


def test_the_starter_armor_covers_every_kind(library):
    pieces = [
        item.fields
        for item in library.search("", creatures=False)
        if item.kind == "wear"
    ]
    assert len(pieces) >= 30
    assert {piece["rating"] for piece in pieces} >= {
        "1",
        "2",
        "3",
        "ablative",
        "shield",
    }
    assert {key for piece in pieces for key in piece} >= {
        "feeble",
        "impervious",
        "natural",
        "special",
        "soak",
    }


def test_the_starter_troll_regenerates_and_the_ghoul_bites(new_fight):
    fight = new_fight(
        "recruit troll init=20", "recruit ghoul init=10", "recruit junkyard init=1"
    )
    troll, ghoul, warrior = fight.state.order
    for command in (f"set {troll} hp=20 max_hp=30", "start", "next"):
        fight.do(command)
    for answers in ("hit=2", "hit=2", "hit=19 dmg=4 soak=2 save=1"):
        fight.do(f"attack {ghoul} {warrior} {answers}")
    assert [held.name for held in fight.state.combatants[warrior].conditions] == [
        "paralyzed"
    ]
    assert fight.state.combatants[troll].sheet.hp > 20


def test_each_copy_rolls_its_own_hit_points(library):
    scene = recruited(
        library, library.find("mut", creatures=True).fields | {"count": 6}
    )
    assert list(scene.state.order) == [f"m{number}" for number in range(1, 7)]
    assert len({who.sheet.hp for who in scene.state.in_order()}) > 1


def test_the_best_fit_comes_first(library):
    names = ["Zork", "Zorkmid", "Big Zork", "Bazork", "Zrok", "Zoo Worker"]
    drop_in(library, "z.toml", creatures(*reversed(names)))
    assert [item.name for item in library.search("zork", creatures=True)] == names


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("MUTANT", "Mutant"),
        ("mutnat", "Mutant"),
        ("raid", "Raider"),
        ("ra cap", "Raider Captain"),
        ("three eyed", "Three-Eyed Seer"),
        ("sbwy", "Subway Wyrm"),
        ("vultre", "Pylon Vulture"),
    ],
)
def test_find(library, query, name):
    assert library.find(query, creatures=True).name == name


def test_find_refuses_with_the_likely_fix(library):
    with pytest.raises(Refusal, match="could be Feral Dog, Fridge Crab"):
        library.find("f", creatures=True)
    with pytest.raises(Refusal, match="did you mean Scavenger"):
        library.find("skavanjer", creatures=True)
    with pytest.raises(Refusal, match="no gear"):
        library.find("Mutant", creatures=False)


def test_a_kept_item_shadows_the_starter_and_is_not_overwritten_unasked(library):
    other_window = reopened(library)
    assert not other_window.find("mutant", creatures=True).own
    library.keep("mutant", "creature", {"hp": 30}, replace=False)
    with pytest.raises(Refusal, match="already has MUTANT"):
        other_window.keep("MUTANT", "creature", {"hp": 40}, replace=False)
    assert reopened(library).find("Mutant", creatures=True).fields == {
        "name": "mutant",
        "hp": 30,
    }
    library.keep("Mutant", "creature", {"hp": 40}, replace=True)
    for one in (library, reopened(library)):
        assert [
            (item.fields["hp"], item.own)
            for item in one.search("mutant", creatures=True)
        ] == [
            (40, True),
            ("3d10", False),
        ]


def test_replacing_leaves_the_users_own_file_alone(library):
    drop_in(library, "zoo.toml", creatures("Newt", "Toad"))
    with pytest.raises(Refusal, match="already has"):
        library.keep("Newt", "creature", {"hp": 2}, replace=False)
    library.keep("Newt", "creature", {"hp": 2}, replace=True)
    assert reopened(library).find("Newt", creatures=True).fields["hp"] == 2
    assert (library.folder / "zoo.toml").read_text() == creatures("Newt", "Toad")


def test_a_kept_file_that_the_user_added_to_is_not_replaced(library):
    library.keep("Newt", "creature", {"hp": 2}, replace=False)
    (path,) = library.folder.iterdir()
    path.write_text(creatures("Newt", "Toad"))
    with pytest.raises(Refusal, match="holds other things"):
        library.keep("Newt", "creature", {"hp": 3}, replace=True)


def test_any_name_gets_a_safe_file_of_its_own(library, tmp_path):
    names = ["../../up", "up", "/up", ".", ".."]
    names += ["名前", "名", "a" * 80, 'say "hi"\\']
    for name in names:
        library.keep(name, "creature", {"hp": 1}, replace=False)
    library.keep("up", "weapon", {"damage": "1d4"}, replace=False)
    assert [path.parent for path in tmp_path.rglob("*.toml")] == [library.folder] * (
        len(names) + 1
    )
    assert [
        reopened(library).find(name, creatures=True).name for name in names
    ] == names


def test_what_could_not_be_read_again_is_not_kept(library):
    with pytest.raises(Refusal, match="cannot keep Newt: hp is required"):
        library.keep("Newt", "creature", {}, replace=False)
    assert not library.folder.exists()


def test_a_broken_file_is_skipped_and_named(library):
    drop_in(library, "bad.toml", creatures("Newt") + "rf = 1")
    drop_in(library, "good.TOML", creatures("Toad"))
    (library.folder / "folder.toml").mkdir()
    assert library.problems == []
    assert library.find("toad", creatures=True).own
    assert library.problems == [
        f'{library.folder / "bad.toml"}: line 4: no key "rf": did you mean ref?'
    ]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("m", "Mutant"),
        ("r", "Raider"),
        ("cra", "Fridge Crab"),
        ("ro", "Valet Robot"),
        ("craw", "Crawlspace Halfling"),
        ("troll", "Overpass Troll"),
    ],
)
def test_the_levelled_set_takes_over_no_short_name(library, typed, name):
    assert library.find(typed, creatures=True).name == name


def test_only_new_and_changed_files_are_parsed_again(library, monkeypatch):
    drop_in(library, "newt.toml", creatures("Newt"))
    drop_in(library, "toad.toml", creatures("Toad"))
    drop_in(library, "gone.toml", creatures("Gone"))
    newt = library.find("Newt", creatures=True)
    toad = library.folder / "toad.toml"
    before = toad.stat()
    toad.write_text(creatures("Frog"))
    os.utime(toad, ns=(before.st_atime_ns, before.st_mtime_ns))
    (library.folder / "gone.toml").unlink()
    drop_in(library, "eft.toml", creatures("Eft"))

    later, parsed = reopened(library), []
    parse = later._own_items
    monkeypatch.setattr(later, "_own_items", lambda t: parsed.append(t) or parse(t))
    own = [item for item in later.search("", creatures=True) if item.own]
    assert [item.name for item in own] == ["Eft", "Frog", "Newt"]
    assert own[2] == newt
    assert parsed == [creatures("Eft"), creatures("Frog")]


@pytest.mark.parametrize("damage", ["", "[]", '{"reader": 1}', "\0\0"])
def test_a_damaged_index_is_made_again(library, damage):
    library.keep("Newt", "creature", {"hp": 2}, replace=False)
    (index,) = state_folder().rglob("umerica.json")
    index.write_text(damage)
    assert reopened(library).find("Newt", creatures=True).fields["hp"] == 2


def test_of_many_only_the_refused_are_left_out(library):
    newt, toad = (Keepsake(name, "creature", {"hp": 2}) for name in ("Newt", "Toad"))
    ((refused, why),) = library.keep_all([newt, newt, toad], replace=False)
    assert refused == newt and "already has Newt" in str(why)
    assert library.find("Toad", creatures=True).own
