"""Every prompt and dialog survives whatever another terminal does under it."""

import pytest

from tests.support.keys import Keys
from tracker.fight import Fight

FIGHT = (
    "add Meg side=party hp=20 init=15 luck=9",
    "weapon meg pipe damage=1d6",
    "weapon meg knife damage=1d4",
    "wear meg vest 2",
    "add Rat count=3 hp=9 init=10",
    "start",
    "attack meg r1 hit=9",
)
# The keys that open each, parted by bars.
OPENERS = [
    *[
        "a",
        "A",
        "B",
        "c",
        "d",
        "s",
        "D",
        "e",
        "w",
        "i",
        "W",
        "K",
        "/",
        "l",
        "o",
        "E",
        "F",
        "C",
        "P",
        "R",
        "?",
        "+",
        ":",
        "<enter>",
    ],
    "a|<tab>|r2",
    "a|<enter>",
    "a|<enter>|19|<enter>",
    "j|A",
    "n|g",
    "j| |j| |d",
    "/|r",
    "w|<down>|<enter>",
    "l|e",
    "l|v",
    "l|i",
    "l|/|a",
    "l|i|wield|<enter>",
    "c|pr",
    "w|+|<enter>",
    "P|clear|<enter>",
    "l|k|k|v",
    "+|Zed|<enter>",
    "P|wear|<enter>",
]
CHANGES = {
    "the one it is about leaves": ["remove meg"],
    "the others leave": ["remove Rat"],
    "all is undone": ["undo"] * len(FIGHT),
    "the gear goes": ["void 4 reroll", "void 3 reroll"],
}
AFTERWARDS = ["<backspace>", "<down>", "<tab>", "<right>", "1", "<enter>", "<enter>"]


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
@pytest.mark.parametrize("ticks", [True, False], ids=["noticed", "unnoticed"])
def test_it_survives(saves, new_fight, change, ticks, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fight = new_fight(*FIGHT)
    for number, opener in enumerate(OPENERS):
        path = tmp_path / f"copy-{number}.msgpack"
        fight.copy_to(path)
        gm = Keys(saves, path).press(*opener.split("|"))
        assert gm.stack.top is not gm.screen, opener
        with Fight(path) as other:
            for command in change:
                other.do(command)
        if ticks:
            gm.stack.tick()
        assert len(gm.press(*AFTERWARDS).rows) == 24
        gm.press(*["<escape>"] * 4)
        assert gm.stack.layers == [gm.screen], opener
        gm.stack.quit()
