"""What the replay page holds, and what it must not."""

from contextlib import suppress
from importlib.metadata import EntryPoint
from random import Random

import pytest

from tests.bench.fights import long_fight
from tests.support.darts import Darts
from tests.support.keys import Keys
from tests.support.pages import HOSTILE, SKIRMISH, Parsed, hostile_fight, page_of
from tests.support.random_play import SYSTEMS, play_randomly
from tests.support.terminal import run_tracker
from tracker.core.errors import Refusal
from tracker.core.text import Span, line, plain
from tracker.engine import systems
from tracker.fight import Fight
from tracker.fight.players.filter import PlayerFilter
from tracker.fight.rows import has_acted
from tracker.reports.escaping import line_html
from tracker.reports.page.document import Page
from tracker.reports.page.steps import Cards, Recorder

ARMING = {
    "umerica": ("weapon Orc cleaver damage=1d8", "wear Orc hide 2"),
    "five-by-five": ("weapon Orc cleaver rank=Ma", "set Orc armor=Ma"),
    "plain": ("weapon Orc cleaver damage=1d8", "set Orc ac=17"),
}


def steps_of(fight, *, player=False):
    return Recorder(fight.system, fight.timeline, for_players=player).steps()


@pytest.mark.parametrize("player", [False, True])
def test_export_prints_the_page_whatever_the_encoding(new_fight, monkeypatch, player):
    fight = new_fight(*SKIRMISH, "say Zoë → 竜")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    audience = [] if player else ["--gm"]
    done = run_tracker("export", fight.path, "--format", "HTML", *audience)
    assert done.stdout.strip() == page_of(fight, player=player).strip()
    assert "Zoë → 竜" in "".join(Parsed(done.stdout).texts.values())
    assert ("Lurker" in done.stdout) is not player


def twin(new_fight, system, *, secrets):
    """The same fight to the players. Each secret is a command at the same moment."""
    health = "out_at" if system == "five-by-five" else "hp"
    fight = new_fight(system=system, name="twin")
    public = (
        f"add Meg side=party {health}=20 init=15",
        f"add Orc {health}={secrets['health']} init=10",
        "start",
        "damage Meg 2",
        "next",
        "condition Orc prone rounds=3",
        "next",
        "damage Meg 1",
        "next",
        "next",
        "say It goes on.",
    )
    for number, command in enumerate(public):
        fight.do(command)
        while command in ("start", "next") and _is_a_secret_turn(fight.state):
            fight.do("next")
        for secret in secrets.get(number, ()):
            fight.do(secret.format(health=health))
    pages = (page_of(fight, player=True), page_of(fight))
    fight.close()
    fight.path.unlink()
    return pages


def _is_a_secret_turn(state):
    return state.combatants[state.active].hidden


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("initiative", [20, 12, 1])
def test_fights_that_differ_only_in_secrets_give_the_same_bytes(
    new_fight, system, initiative
):
    secrets = {
        "health": 31,
        0: [f"add Lurker {{health}}=5 init={initiative} hidden", "note Meg cursed"],
        1: ["add Spy {health}=9 side=cult init=2 hidden", *ARMING[system]],
        3: ["damage Lurker 2", "count Orc rage 3", "note Orc a coward"],
        5: ["effect Meg hex takes=half from=frost hidden", "damage Spy 9"],
        7: ["damage Meg 7", "undo", "condition Lurker prone"],
        10: ["note Orc flees", "remove Spy"],
    }
    plain_page, plain_gms = twin(new_fight, system, secrets={"health": 12})
    secret_page, secret_gms = twin(new_fight, system, secrets=secrets)
    assert secret_page == plain_page
    assert secret_gms != plain_gms
    assert all(word in secret_gms for word in ("Lurker", "cleaver", "coward", "hex"))


def test_someone_revealed_appears_from_then_and_what_was_seen_stays(new_fight):
    fight = new_fight(*SKIRMISH, "reveal Lurker")
    seen = [
        "lurker" in [card.label for card in step.board.cards]
        for step in steps_of(fight, player=True)
    ]
    assert seen == [False] * (len(seen) - 1) + [True]
    fight.do("hide Orc")
    steps = steps_of(fight, player=True)
    assert any("orc" in step.named for step in steps)
    assert "orc" not in [card.label for card in steps[-1].board.cards]
    fight.do("hide Lurker")
    assert "Lurker" not in page_of(fight, player=True)


def test_a_critical_by_someone_hidden_is_not_marked_as_one(new_fight):
    fight = new_fight(*SKIRMISH[:7], "attack Lurker Meg hit=20")
    assert "critical" in [mark.kind for mark in steps_of(fight)[-1].marks]
    marks = steps_of(fight, player=True)[-1].marks
    assert "critical" not in [mark.kind for mark in marks]


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("player", [False, True])
def test_a_page_kept_up_through_any_play_equals_a_new_one(new_fight, system, player):
    fight = new_fight(system=system)
    page = Page(fight, for_players=player)
    for count, _ in enumerate(play_randomly(fight, seed=3, commands=90)):
        if count % 11 == 10:
            with suppress(Refusal):
                verb = "hide" if count % 2 else "reveal"
                fight.do(f"{verb} {next(iter(fight.state.combatants))}")
        kept = page.html()
        if count % 5 == 0:
            assert kept == page_of(fight, player=player)
    assert len(fight.timeline) > 30


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_step_shows_the_cards_of_its_own_moment(new_fight, system):
    fight = new_fight(system=system)
    list(play_randomly(fight, seed=5, commands=150))
    for position, step in enumerate(steps_of(fight), 1):
        state = fight.timeline.state(position)
        assert step.board.cards == Cards(fight.system).of(state, None)
        acted = {who.label for who in state.in_order() if has_acted(state, who)}
        assert set(step.board.acted) == acted


def play_with_secrets(fight, seed):
    """Random play, in which people hide, appear and time each other's conditions."""
    rng = Random(seed)
    for _ in play_randomly(fight, seed=seed, commands=100):
        who = rng.choice([*fight.state.combatants, "nobody"])
        extras = (f"hide {who}", f"reveal {who}", f"condition {who} dazed rounds=2")
        with suppress(Refusal):
            fight.do(rng.choice([*extras, "next", "next"]))


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("seed", [1, 2])
def test_what_is_remembered_equals_what_a_new_filter_gives(new_fight, system, seed):
    fight = new_fight(system=system)
    play_with_secrets(fight, seed)
    remembering = PlayerFilter(fight.system, fight.timeline)
    cards = Cards(fight.system)
    for position in range(len(fight.timeline) + 1):
        kept = remembering.at(position)
        new = PlayerFilter(fight.system, fight.timeline, position)
        assert kept.state._replace(removed={}) == new.state._replace(removed={})
        assert list(kept.state.removed) == list(new.state.removed)
        assert cards.of(kept.state, kept) == Cards(fight.system).of(new.state, new)


def test_an_entry_filters_only_those_whom_it_changed(saves, monkeypatch):
    filtered = []
    known = PlayerFilter.known

    def counted(self, who, state):
        filtered.append(who.label)
        return known(self, who, state)

    with Fight(long_fight(saves, combatants=40, entries=300)) as fight:
        monkeypatch.setattr(PlayerFilter, "known", counted)
        steps_of(fight, player=True)
    assert 40 < len(filtered) < 2 * 300


def test_the_recap_explains_only_columns_that_it_has(new_fight):
    fight = new_fight(*SKIRMISH)
    assert "Dealt and taken count" in page_of(fight)
    assert "Dealt" not in page_of(fight, player=True)
    assert "Taken counts" in page_of(fight, player=True)


def test_the_players_last_step_is_what_they_see_now(new_fight):
    fight = new_fight(*SKIRMISH, "add Rat hp=8", "set Rat hp=1")
    view = PlayerFilter(fight.system, fight.timeline).view("")
    rat = steps_of(fight, player=True)[-1].board.cards[-1]
    assert [rat.headline] == [row.cells[0] for row in view.rows if row.label == "rat"]
    assert plain(rat.headline) == "badly hurt"


def test_an_add_on_sheet_that_depends_on_others_is_kept_current(new_fight, monkeypatch):
    def panel(self, state, who, against, width):
        return [line(f"{len(list(state.fighters()))} play in round {state.round}")]

    darts = EntryPoint("darts", "tests.support.darts:Darts", "tracker.systems")
    monkeypatch.setitem(systems._installed(), "darts", darts)
    monkeypatch.setattr(Darts, "panel", panel)
    commands = ("add Pat side=party init=5", "add Bo", "reveal Bo", "start")
    fight = new_fight(*commands, system="darts")
    for player in (False, True):
        lines = Parsed(page_of(fight, player=player)).data["lines"]
        sheets = [runs[0][0] for runs in lines if runs and "play" in runs[0][0]]
        assert sheets == ["1 play in round 0", "2 play in round 0", "2 play in round 1"]


def test_a_voided_entry_is_struck_for_the_gm_and_gone_for_players(new_fight):
    fight = new_fight(*SKIRMISH, "void 15")
    assert Parsed(page_of(fight)).texts["e15"].startswith("[void] The dust settles.")
    assert "dust" not in page_of(fight, player=True)


@pytest.mark.parametrize("player", [False, True])
def test_names_and_notes_make_no_tag_or_attribute(new_fight, player):
    page = page_of(hostile_fight(new_fight), player=player)
    hostile = Parsed(page)
    usual = Parsed(page_of(new_fight(*SKIRMISH), player=player))
    assert set(hostile.tags) <= set(usual.tags)
    assert hostile.attributes <= usual.attributes
    for tag in ("script", "a", "style"):
        assert hostile.tags.count(tag) == usual.tags.count(tag)
    assert "<!--" not in page
    assert hostile.texts["title"].strip() == "it's $title &lt;b&gt;"
    assert HOSTILE[0] in [runs[0][0] for runs in hostile.data["lines"] if runs]


def test_a_strangers_spans_carry_no_control_and_no_style_of_their_own():
    span = Span("a\u202eb\u2067c\u200fd\x1b[0m\ud800", 'bad " onclick=x unseen')
    assert line_html((span,)) == '<span class="bad">abcd[0m</span>'


def test_300_entries_take_at_most_300_kb(saves):
    with Fight(long_fight(saves, combatants=30, entries=300)) as fight:
        assert len(page_of(fight)) <= 300_000


def test_the_summary_offers_the_players_page(saves, new_fight, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fight = new_fight(*SKIRMISH, name="bridge")
    gm = Keys(saves, fight.path).press("EW", "<enter>")
    written = (tmp_path / "bridge.html").read_text(encoding="ascii")
    assert written.strip() == page_of(fight, player=True).strip()
    assert "the players' version" in gm.footer


@pytest.mark.parametrize(
    ("name", "start"), [("a", "# "), ("a.HTML", "<!DOCTYPE"), ("a.json", "{")]
)
def test_the_screen_writes_no_secret_unless_asked(
    saves, new_fight, tmp_path, monkeypatch, name, start
):
    folder = tmp_path / "out"
    folder.mkdir()
    monkeypatch.chdir(folder)
    gm = Keys(saves, new_fight(*SKIRMISH).path).press("Ew", name, "<enter>")
    (public,) = folder.iterdir()
    assert public.read_text(encoding="utf-8").startswith(start)
    assert "Lurker" not in public.read_text(encoding="utf-8")
    gm.press("Ew", f"gm-{name}", "<tab>", "<tab>", " ", "<enter>")
    (secret,) = folder.glob("gm-*")
    assert "Lurker" in secret.read_text(encoding="utf-8")
    assert "the GM's version" in gm.footer


def test_an_entry_draws_only_the_sheets_that_it_changed(saves, monkeypatch):
    drawn = []
    panel = PlayerFilter.panel

    def counted(self, who):
        drawn.append(who.label)
        return panel(self, who)

    with Fight(long_fight(saves, combatants=40, entries=300)) as fight:
        monkeypatch.setattr(PlayerFilter, "panel", counted)
        steps_of(fight, player=True)
    assert 20 < len(drawn) < 2 * 300
