import os
import string
import time

from tests.support.table import begin_attack, finish_attack
from tests.support.terminal import ENTER, ESCAPE


def test_two_screens_show_each_others_entries(fight, start):
    one, two = start("play", "ambush"), start("play", "ambush")
    two.wait_for("Meg is up")
    begin_attack(one)
    finish_attack(one)
    two.wait_for("Meg hits Orc for 4.  17+2 = 19")
    two.send("n")
    one.wait_for("Orc is up, then Zed")
    one.send("u")
    two.wait_for(lambda text: "· Meg is up" in text and "Orc is up" not in text)


def test_a_rolled_hit_lands_though_its_target_has_changed(fight, start):
    terminal = start("play", "ambush")
    begin_attack(terminal)
    fight.do("remove orc")
    terminal.wait_for("another terminal changed the fight: ")
    fight.do("undo")
    terminal.wait_for("checked again")
    fight.do("set orc ac_bonus=15")
    terminal.wait_for("0→15")
    terminal.send(f"4{ENTER}")
    terminal.wait_for("Meg hits Orc for 4.  17+2 = 19 vs AC 10")
    fight.refresh()
    assert fight.state.combatants["orc"].sheet.hp == 33


def test_a_change_under_an_open_attack_is_announced(fight, start):
    terminal = start("play", "ambush")
    begin_attack(terminal)
    fight.do("set orc ac_bonus=15")
    terminal.wait_for("another terminal changed the fight")


def test_a_stale_next_skips_nobody(fight, start):
    terminal = start("play", "ambush")
    terminal.wait_for("Meg is up")
    # The key waits for the lock while another terminal passes the turn. A busy
    # machine may take the key only after showing that turn, which proves nothing, so
    # it is tried again more slowly.
    for pause in (0.3, 1, 3):
        with fight.save.journal.locked():
            terminal.send("n")
            time.sleep(pause)
            fight.do("next")
        if "not done" in terminal.wait_for(
            lambda text: "next was not done" in text or "Zed is up, then" in text
        ):
            break
        fight.do("undo")
        fight.do("undo")
        terminal.wait_for("Meg is up, then Orc")
    terminal.wait_for(
        lambda text: "next was not done" in text and "Orc is up, then Zed" in text
    )
    fight.refresh()
    assert fight.state.active == "orc"


def test_damage_under_an_open_screen_is_reported(fight, start):
    terminal = start("play", "ambush", size=(200, 24))
    terminal.wait_for("Meg is up")
    with fight.path.open("r+b") as file:
        os.pwrite(file.fileno(), b"\xc1", fight.save.index.offsets[3] + 40)
    damaged = fight.path.read_bytes()
    terminal.wait_for("after entry 2")
    terminal.send("nu\x03")
    terminal.finish()
    assert b"a fault in tracker" not in terminal.received
    assert fight.path.read_bytes() == damaged


def test_the_watch_screen_ignores_every_key_that_could_do_anything(
    fight, start, tmp_path
):
    def files():
        return {
            path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()
        }

    before, terminal = files(), start("watch", "ambush", cwd=tmp_path)
    terminal.wait_for("q quit")
    screen = terminal.text
    its_own = "jkq?TI"  # to look around, and to change how it is drawn
    letters = [key for key in string.printable if key not in its_own]
    controls = [chr(code) for code in range(32) if chr(code) not in f"\x03\x11{ESCAPE}"]
    function_keys = [f"\x1bO{key}" for key in "PQRS"] + [
        f"\x1b[{code}~" for code in range(1, 25)
    ]
    click, paste = (
        "\x1b[<0;10;3M\x1b[<0;10;3m",
        "\x1b[200~Imp: Init +1; AC 10; hp 3\x1b[201~",
    )
    terminal.send(
        "".join(
            [*letters, *controls, *function_keys, click, paste, f":next{ENTER}", "j"]
        )
    )
    terminal.wait_for("Zed ─")
    terminal.send("k")
    terminal.wait_for(lambda text: text == screen)
    assert files() == before
    terminal.send("q")
    assert terminal.finish() == 0


def test_share_keeps_a_watcher_current_until_it_is_stopped(fight, start, tmp_path):
    feed = tmp_path.resolve() / "feed"
    sharer = start("share", "ambush", feed)
    sharer.wait_for("Sharing until stopped")
    watcher = start("watch", feed)
    watcher.wait_for("Meg is up")
    fight.do("attack meg orc hit=17 dmg=4")
    watcher.wait_for("Meg hits Orc for 4.  17+2 = 19")
    assert "Lurker" not in watcher.received.decode() + feed.read_text()
    assert "/37" not in watcher.received.decode() + feed.read_text()
    fight.do("reveal lurker")
    watcher.wait_for("Lurker")
    sharer.send("\x03")
    assert sharer.finish() == 0


def test_play_can_share(fight, start, tmp_path):
    feed = tmp_path.resolve() / "feed"
    terminal = start("play", "ambush", "--share", feed)
    terminal.wait_for("Sharing.")
    watcher = start("watch", feed)
    watcher.wait_for("Meg is up")
    terminal.send("nq")
    assert terminal.finish() == 0
    watcher.wait_for("Orc is up, then Zed")
