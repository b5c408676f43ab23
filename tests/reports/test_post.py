"""What a post tells, and what it keeps from the players."""

from importlib.metadata import EntryPoint

import pytest

from tests.support.saves import talk
from tracker.engine import systems
from tracker.fight import Fight
from tracker.reports.post import FORMATS, post_maker, post_of

CAST = (
    "add Meg hp=20 side=party init=18",
    "wear Meg vest 3",
    "add Orc hp=30 init=9",
    "start",
)
HIT = "attack Meg Orc hit=15 dmg=3"  # entry 5


def text_of(fight, **options):
    (text,) = post_maker(fight, **options)().parts("text")
    return text


def news(fight, **options):
    return text_of(fight, **options).partition("Order in")[0].strip().splitlines()


def play(fight, *commands):
    for command in commands:
        if command == "POST":
            fight.mark_posted(fight.moment, "text")
        else:
            fight.do(command)
    return fight


def test_the_play_since_the_mark_and_then_the_fight_as_it_stands(new_fight):
    fight = play(new_fight(*CAST), "POST", HIT, "next")
    play(fight, "attack Orc Meg hit=14 dmg=3 soak=1", "next")
    play(fight, "effect Meg bless attack=1 rounds=2", "effect Orc prone")
    assert text_of(fight) == (
        "Round 1, continued\n"
        "- Meg hits Orc: 15, 3 damage.\n"
        "- Orc hits Meg, 2 damage after soak 1. "
        "Meg loses a step of vest (3→2), Armor d5→d4.\n\n"
        "Round 2\n"
        "- Meg: bless (attack +1) for 2 rounds.\n"
        "- Orc: prone.\n\n"
        "Order in round 2\n"
        "- Meg: HP 18/20, AC 10, armor d4 (vest 2/3); "
        "bless (attack +1, 2 rounds left)\n"
        "- Orc: hurt; prone\n\n"
        "Meg is up. Orc is next."
    )


def test_other_games(new_fight, monkeypatch):
    five = new_fight("add Cy side=party armor=Jo karma=2", system="five-by-five")
    assert "- Cy: Wounds 0/4, armor JoA, 1 defense left, Karma 2" in text_of(five)
    darts = EntryPoint("darts", "tests.support.darts:Darts", "tracker.systems")
    monkeypatch.setitem(systems._installed(), "darts", darts)
    add_on = new_fight("add Al side=party", "add Bo", "reveal Bo", system="darts")
    assert "- Al: 20/20\n- Bo: unhurt" in text_of(add_on)


def test_an_empty_fight(new_fight):
    assert text_of(play(new_fight(), "POST")) == "Nobody is in the fight."


WAS = "Meg hits Orc: 15, 3 damage."
CORRECTED = ["- Corrected: Meg hits Orc: 15, 2 damage.", f"- It was: {WAS}"]


@pytest.mark.parametrize(
    ("commands", "told"),
    [
        (["amend 5 dmg=2"], CORRECTED),
        (["amend 5 dmg=1", "amend 5 dmg=2"], CORRECTED),
        (["amend 5 dmg=2", "undo"], []),
        (["void 5"], [f"- Voided: {WAS}"]),
        (["void 5", "POST", "undo"], [f"- Inserted: {WAS}"]),
        (["undo", "undo"], [f"- Undone: {WAS}", "- Undone: Orc is up."]),
        (["undo", "undo", "redo", "redo"], []),
        (["insert 5 condition Orc dazed"], ["- Inserted: Orc: dazed."]),
        (["insert 5 set Orc ac=12"], []),
        (["insert 5 note Orc a spy"], []),
        (["hide Orc"], []),
        (["undo", "undo", "hide Orc"], None),
    ],
)
def test_what_was_posted_and_has_changed_is_told_once(new_fight, commands, told):
    fight = play(new_fight(*CAST, HIT, "next"), "POST", *commands)
    if told is None:
        assert "Undone: Meg hits someone" in text_of(fight)
        assert "Orc" not in text_of(fight)
    else:
        assert news(fight)[1:] == told
    assert news(play(fight, "POST")) == []


def test_a_correction_of_what_was_never_posted_is_just_the_play(new_fight):
    fight = play(new_fight(*CAST), "POST", HIT, "amend 5 dmg=2")
    assert news(fight) == ["Round 1, continued", "- Meg hits Orc: 15, 2 damage."]


def test_a_redo_before_posted_talk_is_play(new_fight):
    fight = new_fight(*CAST, HIT, "undo")
    talk(fight, "Hello")
    assert news(play(fight, "POST", "redo")) == ["Round 1, continued", f"- {WAS}"]


def test_since_and_earlier_marks(new_fight):
    fight = play(new_fight(*CAST), "POST", HIT, "POST")
    assert news(fight, since=4) == ["Round 1, continued", f"- {WAS}"]
    assert news(fight, back=1) == news(fight, since=4)
    assert news(fight, back=2) == news(fight, since=0)
    assert news(play(fight, "void 5"), since=5)[1:] == [f"- Voided: {WAS}"]


def test_the_mark_is_what_was_told_whatever_another_writer_does(new_fight):
    fight = new_fight(*CAST)
    post = post_of(fight)
    with Fight(fight.path) as other:
        other.do(HIT)
    fight.mark_posted(post.reaches, "md")
    with Fight(fight.path) as later:
        assert news(later) == ["Round 1, continued", f"- {WAS}"]
        assert (later.last_number, later.post_format) == (5, "md")
        assert "whole" in later.save.verify()


def test_fights_that_differ_only_in_secrets_give_the_same_bytes(new_fight):
    """A step that starts with `?` is played in one fight alone."""
    steps = (
        "add Meg hp=20 side=party init=18",
        "add Orc hp=30 init=9",
        "weapon Meg axe damage=1d10",
        "?add Lurker hp=9 init=20 hidden",
        "?add Sniper hp=9 init=12 hidden",
        "?set Orc ac=13",
        "?wear Orc plate 3",
        "?note Orc a spy",
        "start",
        "?next",
        "POST",
        "attack Meg Orc hit=15 dmg=9 soak=2",
        "next",
        "?attack Sniper Orc hit=2",
        "?next",
        "?effect Meg curse saves=-2 hidden",
        "next",
        "?next",
        "condition Meg dazed",
        "?note Orc last",
        "POST",
        "?insert {last} note Meg soon",
        "?amend {attack} soak=3",
        "POST",
        "amend {attack} dmg=8",
        "insert {attack} condition Orc dazed",
        "POST",
        "next",
        "?next",
        "next",
        "?next",
        "POST",
        "undo",
        "undo",
        "?undo",
        "?undo",
        "POST",
    )

    def posts(with_secrets):
        fight = new_fight()
        numbers = {}
        for step in steps:
            if step == "POST":
                yield [post_of(fight).parts(format) for format in FORMATS]
            if with_secrets or not step.startswith("?"):
                play(fight, step.removeprefix("?").format(**numbers))
                numbers["last"] = fight.last_number
            if step.startswith("attack"):
                numbers["attack"] = fight.last_number

    for secretive, open_handed in zip(posts(True), posts(False), strict=True):
        assert secretive == open_handed


def test_one_who_appears_brings_no_corrections(new_fight):
    fight = new_fight(*CAST, "add Sniper hp=9 init=1 hidden", "damage Sniper 1", HIT)
    play(fight, "POST", "insert 6 set Sniper ac=3", "reveal Sniper")
    assert "Corrections" not in text_of(fight)
    assert "Sniper takes" not in text_of(fight)


def fits(parts):
    return all(0 < len(part.encode("utf-16-le")) <= 4_000 for part in parts)


def test_discord_splits_between_entries(new_fight):
    fight = new_fight(*CAST, "add Rat count=20 hp=99")
    play(fight, "POST", *["damage Rat 1"] * 12)
    parts = post_of(fight).parts("discord")
    assert len(parts) > 2
    assert fits(parts)
    assert [part.count("takes damage") % 20 for part in parts] == [0] * len(parts)
    assert sum(part.count("takes damage") for part in parts) == 240


def test_discord_splits_what_is_longer_than_a_message(new_fight):
    fight = new_fight(*CAST, "add Rat count=300 hp=9", "damage Rat 1")
    talk(fight, "*" * 1_500 + " 🎲@" * 600)
    parts = post_of(fight).parts("discord")
    whole = "\n".join(parts)
    assert fits(parts)
    assert (whole.count("\\*"), whole.count("🎲@\u200b")) == (1_500, 600)
    assert (whole.count("takes damage"), whole.count(" Rat:** hurt")) == (300, 300)


def test_a_hidden_turn_after_someone_is_passed_over_leaves_no_mark(new_fight):
    cast = ("add Meg hp=9 side=party init=9", "add Bo hp=9 side=party init=7")
    play = ("start", "effect Bo stunned skip rounds=1", "next")
    alone = new_fight(*cast, "add Orc hp=9 init=3", *play, "next")
    spy = ("add Orc hp=9 init=3", "add Spy hp=9 init=5 hidden")
    assert text_of(new_fight(*cast, *spy, *play, "next", "next")) == text_of(alone)
    alone = new_fight(*cast, *play)
    assert text_of(new_fight(*cast, spy[1], *play, "next")) == text_of(alone)
