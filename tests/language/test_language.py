import pytest

from tests.support.facts import about, order, said
from tracker.core.errors import Refusal
from tracker.language.completion import complete
from tracker.language.parser import parse, spell

CAST = (
    "add Meg hp=9 side=party",
    "weapon Meg pipe damage=1d6",
    "add Megan hp=9",
    "add Mutant count=4 hp=4",
)


@pytest.mark.parametrize(
    "name",
    [
        "Zoë [/] [d20]",
        "O'Neil \\ Jr",
        'Bob "Ox" Lee',
        "a=b",
        "hidden",
        "#1",
        "x, y",
        "龍",
    ],
)
def test_names_are_kept_as_typed_and_can_be_typed_again(new_fight, name):
    fight = new_fight()
    fight.do(spell(fight.commands["add"], {"name": name, "hp": "5"}))
    assert name in said(
        fight.do(spell(fight.commands["damage"], {"targets": name, "amount": "1"}))
    )
    assert about(fight, name)["hp"] == 4


def test_control_characters_are_dropped(new_fight):
    assert about(new_fight('add "E\x1b[31mvil\x9b\u202e" hp=1'), "E[31mvil")


def test_an_accent_matches_however_it_is_encoded(new_fight):
    assert (
        about(new_fight("add Zoe\u0308 hp=5", "damage zo\xeb 1"), "Zo\xeb")["hp"] == 4
    )


def test_any_letter_case(new_fight):
    assert (
        about(new_fight(*CAST, "ATTACK MEG M1 WITH=PIPE HIT=15 Dmg=3"), "m1")["hp"] == 1
    )


@pytest.mark.parametrize(
    ("targets", "labels"),
    [
        ("meg", ["meg"]),
        ("mega", ["megan"]),
        ("mutant", ["m1", "m2", "m3", "m4"]),
        ("m2-m3,meg", ["m2", "m3", "meg"]),
        ('"mutant 2"', ["m2"]),
        ("party", ["meg"]),
    ],
)
def test_targets(new_fight, targets, labels):
    fight = new_fight(*CAST)
    assert (
        parse(f"hide {targets}", fight.commands, fight.state)[0].args["targets"]
        == labels
    )


def test_a_group_leaves_out_its_dead(new_fight):
    fight = new_fight(*CAST, "damage m1 4", "damage Mutant 1")
    assert [about(fight, label)["hp"] for label in order(fight)[2:]] == [0, 3, 3, 3]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("atack Meg m1", "did you mean attack"),
        ("attack Mge m1", "did you mean Meg"),
        ("attack me m1", "could be meg, megan"),
        ("attack Meg m1 saok=2", "did you mean soak"),
        ("attack Meg m1 with=pype", "did you mean pipe"),
        ("attack Meg m1 hit=21", "cannot be rolled on a d20"),
        ("attack Meg m1 hit=2 hit=3", "twice"),
        ("attack Meg", "needs TARGETS"),
        ("add Cave Bear hp=5", "double quotes"),
        ("add Orc hp=5 hiden", "did you mean hidden"),
        ('add "Orc hp=5', "not closed"),
        ("add Orc", "needs hp="),
        ("add Orc hp=5 zed.init=3", "nobody has the label"),
        ("add Orc hp=5 side=pary", "did you mean party"),
        ("add Orc hp=5 count=1001", "1,000"),
        ("add Orc hp=5 count=995", "limited to 1,000"),
        (f"add {'x' * 81} hp=5", "80 characters"),
        (f"log {'x' * 4096}", "4,096"),
        ("add Orc hp=101d6", "100 dice"),
        ("roll d1001", "1,000 sides"),
        ("damage Meg 1000001", "1,000,000"),
        ("set Meg ref=" + "9" * 3000, "1,000,000"),
        ("damage Meg -1", "negative"),
        ("rule armour=classic", "did you mean armor"),
        ("wear Meg tank 4", "natural or special"),
        ("void 99", "no entry 99"),
        ("insert 1 undo", "cannot be inserted"),
        ("amend 1", "needs a change"),
    ],
)
def test_bad_input_gets_the_likely_fix_and_changes_nothing(new_fight, command, message):
    fight = new_fight(*CAST)
    before = fight.path.read_bytes()
    with pytest.raises(Refusal, match=message):
        fight.do(command)
    assert fight.path.read_bytes() == before


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("att", ["attack"]),
        ("attack meg", ["meg", "megan"]),
        ("attack meg m1 with=p", ["with=pipe"]),
        ("attack meg m1 so", ["soak="]),
        ("condition m1 pr", ["prone"]),
        ("hide m1,mega", ["m1,megan"]),
        ("insert 3 wea", ["weapon", "wear"]),
    ],
)
def test_completion(new_fight, typed, words):
    fight = new_fight(*CAST)
    assert complete(typed, fight.commands, fight.state).words == words


@pytest.mark.parametrize("system", ["umerica", "five-by-five", "plain"])
def test_every_example_in_the_help_runs(new_fight, system):
    numbers = {
        "umerica": "hp=30 level=0 luck=18",
        "five-by-five": "out_at=9",
        "plain": "hp=30",
    }[system]
    fight = new_fight(
        f"add Meg side=party init=9 {numbers}",
        f"add Mutant count=3 init=2 {numbers}",
        system=system,
    )
    umerica_gear = (
        "wear Meg vest 2",
        "corrode Meg",
        "weapon Meg gun ammo=1 max_ammo=6",
        "set Meg caster=wizard strength=10",
        "spell Meg spark",
        "add Abbot hp=9 side=party init=1 caster=cleric",
    )
    gear = umerica_gear if system == "umerica" else ()
    purse = (f"add Bo side=party init=3 {numbers}", "count Meg silver 20")
    for command in ("weapon Meg knife", "condition Meg prone", *gear, *purse, "start"):
        fight.do(command)
    examples = [spec.example for spec in fight.commands.values() if spec.example]
    needed_first = {
        "body": "damage Meg 30",
        "don": "stow Meg knife",
        "use": "power m1 spit damage=1d4",
    }
    for example in examples:
        first = needed_first.get(example.split()[0])
        if first:
            fight.do(first)
        assert fight.do(example, preview=True).text
        if first:
            fight.do("undo")
    assert len(examples) > 20


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("damage Meg 1", "no longer in the fight"),
        ("attack m1 Megan hit=15 megan.dmg=3", "did you mean m1.dmg"),
        ("attack m1 Megan m2.hit=20", "not for m2"),
        ("start m1.init=3 m2.init=18", "share one init roll"),
        ("amend 4 hp=2 m1.init=2 m1.init=3", "twice"),
        ("corrode Megan lose=vest", "nothing to choose"),
        ("set Megan hp=20 max_hp=10", "above max_hp"),
        ("clear Megan prone", "no condition"),
    ],
)
def test_what_could_be_misread_is_refused(new_fight, command, message):
    with pytest.raises(Refusal, match=message):
        new_fight(*CAST, "remove Meg", command)


def test_a_group_answers_for_each_member_and_a_later_word_names_someone(new_fight):
    fight = new_fight(
        *CAST, 'add "Reed Hound" hp=20', "attack Mutant hou mutant.hit=15 mutant.dmg=2"
    )
    assert about(fight, "Reed Hound")["hp"] == 12
