"""The log in brief: what leads, what is dim, and what is kept for the details."""

import pytest

from tests.support.keys import Keys
from tracker.core.text import Span, paragraphs, plain, say
from tracker.ui.widgets.log_row import in_brief, in_full

CAST = (
    "add Meg hp=9 side=party init=18",
    "weapon Meg axe damage=1d8",
    "add Orc hp=9 ac=12 init=5",
    "weapon Orc club damage=1d6",
)


def brief(fight):
    rows = fight.timeline.entry(len(fight.timeline)).rows
    return [
        plain(part).replace("\xa0", " ") for row in rows for part in in_brief(row, 200)
    ]


@pytest.mark.parametrize(
    ("system", "commands", "row"),
    [
        (
            "umerica",
            ["attack Meg Orc hit=15 dmg=3"],
            "Meg hits Orc for 3.  15 vs AC 12",
        ),
        ("umerica", ["attack Meg Orc hit=2"], "Meg misses Orc.  2 vs AC 12"),
        (
            "umerica",
            ["damage Orc 8", "attack Meg Orc hit=15 dmg=3"],
            "Meg hits Orc for 3. ✗ Orc dies.  15 vs AC 12",
        ),
        (
            "umerica",
            ["wear Meg vest rating=1", "next", "attack Orc Meg hit=15 dmg=4 soak=1"],
            "Orc hits Meg for 3. ▼ Meg loses vest",
        ),
        (
            "plain",
            ["effect Orc stone takes=half", "attack Meg Orc hit=15 dmg=6"],
            "Meg hits Orc for 3.  15 vs AC 12",
        ),
        (
            "umerica",
            ["effect Orc stone takes=half", "attack Meg Orc hit=15 dmg=6"],
            "Meg hits Orc. Damage to Orc is halved",
        ),
    ],
)
def test_a_blow_leads_with_the_damage_really_taken(new_fight, system, commands, row):
    (shown,) = brief(new_fight(*CAST, "start", *commands, system=system))
    assert shown.startswith(row)


@pytest.mark.parametrize(("roll", "is_shown"), [(10, True), (3, False)])
def test_a_hopeless_offer_is_kept_for_the_details(saves, new_fight, roll, is_shown):
    fight = new_fight(*CAST, "set Meg luck=12", "start", f"attack Meg Orc hit={roll}")
    offer = f"{12 - roll} Luck would hit"
    assert (offer in brief(fight)[0]) == is_shown
    assert offer in Keys(saves, fight.path).press("l").text


@pytest.mark.parametrize(
    ("credit", "is_shown"),
    [
        ("(ann: hit 17 typed, dmg 3 rolled)", False),
        ("(by ann)", False),
        ("(ann: mod=5, hit 17 typed)", True),
        ("(ann: took back hit 3, hit 17 typed)", True),
    ],
)
def test_only_a_players_plain_dice_are_a_detail(credit, is_shown):
    (row,) = paragraphs([say("It is done."), say(Span(credit, "dim"), joins=True)])
    assert (credit in plain(*in_brief(row, 80))) == is_shown
    assert credit in plain(*in_full(row, 80))


def test_a_turn_is_a_mark_and_the_log_browser_has_its_row(saves, new_fight):
    fight = new_fight(*CAST, "start", "next", "attack Orc Meg hit=2")
    gm = Keys(saves, fight.path)
    assert "Orc is up." not in gm.text
    assert "»Orc misses Meg." in gm.text
    assert "Orc is up." in gm.press("l").text


def test_initiative_is_a_table_with_the_highest_first(new_fight):
    cast = ("add Meg hp=9 side=party", "add Orc hp=9")
    table, rule = brief(new_fight(*cast, "start meg.init=4 orc.init=17"))
    assert table.split() == ["Initiative", "17", "Orc", "4", "Meg"]
    assert rule.startswith("── Round 1 ──")
