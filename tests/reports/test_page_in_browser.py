"""The replay page, used in a real Chromium and a real Firefox."""

import re
import time
from contextlib import ExitStack, closing
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from selenium.webdriver import Keys

from scripts.browser import BROWSERS, DESKTOP, PHONE, pose_as
from scripts.page_picture import play_out
from tests.support.browsers import Visitor, running
from tests.support.pages import HOSTILE, SKIRMISH, hostile_fight, page_of
from tests.support.random_play import SYSTEMS, play_randomly
from tests.support.terminal import eventually, unix_only
from tracker.core.text import plain
from tracker.fight import Fight
from tracker.hosting.feed import FeedWriter
from tracker.reports.page import document as prose

pytestmark = unix_only
# For tests that need Chromium's own switches, or that no browser could change.
in_chromium = pytest.mark.parametrize("browser", ["chromium"], indirect=True)

# The least ratio of contrast between any text in sight and what lies behind it.
LEAST_CONTRAST = """
const light = (colour) => {
  const [r, g, b] = colour.match(/[\\d.]+/g).map((part) => part / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
  return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
};
const behind = (node) => {
  const colour = getComputedStyle(node).backgroundColor;
  return colour.startsWith("rgba") ? behind(node.parentNode) : colour;
};
const hasText = (node) => [...node.childNodes].some((child) => child.data?.trim());
return Math.min(...[...document.querySelectorAll("body *")]
  .filter((node) => node.checkVisibility() && hasText(node))
  .map((node) => light(getComputedStyle(node).color) / light(behind(node)))
  .map((ratio) => Math.max(ratio, 1 / ratio)));
"""


class Reader(Visitor):
    def __init__(self, browser, folder):
        super().__init__(browser)
        self.path = folder / "page.html"

    def open(self, fight, *, player=False, at=""):
        self.path.write_text(page_of(fight, player=player), encoding="ascii")
        self.visit(self.path.as_uri() + at)

    def click(self, name):
        self.find(f'button[aria-label="{name}"]').click()
        return self.entry

    def press(self, *keys):
        self.type(*keys)
        return self.entry

    @property
    def entry(self):
        script = "return document.querySelector('#log [aria-current]').dataset.number"
        return int(self.run(script))

    def copy_link(self):
        self.run("navigator.clipboard.writeText = (text) => (window.copied = text)")
        self.find("#link").click()
        return self.run("return window.copied")


@pytest.fixture(scope="module")
def browsers():
    """Gives the browser of that name, which is started once."""
    with ExitStack() as started:
        yield cache(lambda name: started.enter_context(running(name)))


@pytest.fixture(params=BROWSERS)
def browser(request, browsers):
    return browsers(request.param)


@pytest.fixture
def reader(browser, tmp_path):
    pose_as(browser)
    reader = Reader(browser, tmp_path)
    yield reader
    reader.leave()
    assert reader.complaints() == []


@pytest.fixture
def skirmish(reader, new_fight):
    fight = new_fight(*SKIRMISH)
    reader.open(fight)
    return fight


def test_keys_step_by_entry_turn_and_round(reader, skirmish):
    assert reader.entry == 7
    assert reader.text("#turn") == "Round 1 Meg is up then Orc"
    assert reader.press(Keys.RIGHT) == 8
    assert "Meg hits Orc" in reader.find("#said").text
    assert reader.texts(".row.changed .headline") == ["HP 5/9"]
    assert [reader.press(key) for key in "nnNrRrr"] == [9, 11, 9, 12, 7, 12, 15]
    assert reader.press(Keys.LEFT) == 14
    assert reader.press(Keys.HOME, Keys.LEFT) == 1
    assert reader.texts("#roster .name") == ["Meg"]
    assert reader.press(Keys.END, Keys.RIGHT) == 15


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_buttons_step_and_jump(reader, new_fight, size):
    pose_as(reader.browser, size)
    reader.open(new_fight(*SKIRMISH))
    stops = {
        "Next entry": 8,
        "Next turn": 9,
        "Next round": 12,
        "Previous turn": 11,
        "Previous entry": 10,
        "Previous round": 7,
        "Next fall": 14,
        "Next critical": 13,
        "Next broken armor": 10,
    }
    assert {name: reader.click(name) for name in stops} == stops
    assert "lid" in reader.text(".sheet .changed")
    assert "destroyed" in reader.text(".sheet .changed")
    assert reader.click("Round 2: Orc went down") == 14


def test_the_timeline_and_the_log_are_ways_to_a_moment(reader, skirmish):
    timeline = reader.find("#place")
    timeline.click()
    assert reader.entry == 11
    assert timeline.get_attribute("aria-valuetext") == "Round 1, entry 11 of 15"
    assert reader.text("#strengths") == "party 20 hit points foes 10 hit points "
    assert reader.press(Keys.RIGHT) == 12
    reader.find("[data-number='8']").click()
    assert reader.entry == 8


def test_it_plays_pauses_and_stops_at_the_end(reader, skirmish):
    reader.press(" ")
    assert reader.find("#play").accessible_name == "Pause"
    eventually(lambda: reader.entry > 7)
    paused_at = reader.press(" ")
    reader.press("+++")
    time.sleep(0.3)
    assert reader.entry == paused_at
    reader.click("Play")
    eventually(lambda: reader.find("#play").accessible_name == "Play")
    assert reader.entry == 15


def test_the_address_is_a_link_to_the_moment(reader, skirmish):
    reader.press("c")
    eventually(lambda: reader.browser.current_url.endswith("#e13"))
    reader.visit(reader.browser.current_url)
    assert reader.entry == 13
    reader.run("location.hash = 'e8'")
    eventually(lambda: reader.entry == 8)
    assert reader.copy_link() == f"{reader.path.as_uri()}#e8"
    reader.open(skirmish, at="#e999")
    assert reader.entry == 7


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_a_link_opens_on_the_moment_and_not_on_the_result(reader, new_fight, size):
    pose_as(reader.browser, size)
    reader.open(new_fight(*SKIRMISH, *["say On and on."] * 40), at="#e13")
    time.sleep(0.2)  # for a browser that scrolls late
    assert (reader.entry, reader.run("return scrollY")) == (13, 0)
    assert reader.sees("#said")
    reader.run("location.hash = 'e40'")
    eventually(lambda: reader.entry == 40)
    assert reader.run("return scrollY") == 0


@pytest.mark.parametrize("way_back", ["history", "scrolling", "link"])
def test_the_keys_and_the_place_outlast_the_recap(reader, skirmish, way_back):
    reader.press("c")
    reader.find("#to-recap").click()
    assert reader.sees(".outcome")
    if way_back == "history":
        reader.browser.back()
    elif way_back == "scrolling":
        reader.run("scrollTo(0, 0)")
    else:
        reader.find("#to-replay").click()
    eventually(lambda: reader.sees("#turn"))
    assert reader.press(Keys.LEFT, Keys.LEFT) == 11
    reader.press("-", " ")
    assert reader.find("#play").accessible_name == "Pause"
    paused_at = reader.press(" ")
    reader.find("#to-recap").click()
    reader.browser.refresh()
    assert reader.entry == paused_at


@pytest.fixture
def swarm(new_fight):
    """Twelve rats attack, and the last one kills Meg."""
    return new_fight(
        "add Meg side=party hp=35 init=1",
        "add Bo side=party hp=90 init=2",
        "add Rat count=12 hp=1 init=20",
        "start",
        "attack rat Meg hit=15 dmg=3",
    )


@pytest.mark.parametrize("size", [DESKTOP, PHONE, (360, 640)])
def test_a_groups_attack_shows_the_fall_and_the_last_blow(reader, swarm, size):
    pose_as(reader.browser, size)
    reader.open(swarm)
    reader.press(Keys.END)
    assert "Rat 12 dropped Meg" in reader.text("#marked")
    assert reader.sees("#marked .mark")
    assert "Rat 12" in reader.texts("#said p")[-1]
    assert reader.sees("#said p")


@in_chromium
@pytest.mark.parametrize("player", [False, True])
def test_a_copy_has_one_name_throughout(reader, swarm, player):
    swarm.do("attack Bo r6 hit=19 dmg=3")
    reader.open(swarm, player=player)
    reader.press(Keys.END)
    for part in ("#roster", "#said", "#marked", "#log", "#story"):
        assert "Rat 6" in reader.text(part)
        assert "r6" not in reader.text(part)


def test_the_list_follows_the_turn_while_it_has_the_focus(reader, new_fight):
    pose_as(reader.browser, PHONE)
    reader.open(new_fight("add Rat count=20 hp=1 init=9", "start", *["next"] * 15))
    reader.find("#roster button").click()
    reader.press(Keys.END)
    reader.run("document.getElementById('order').scrollIntoView()")
    assert reader.text("#roster [aria-current] .name") == "Rat 16"
    assert reader.sees("#roster [aria-current]")


def test_marks_that_would_overlap_share_a_button(reader, new_fight):
    pose_as(reader.browser, PHONE)
    reader.open(new_fight(*SKIRMISH, *["say On and on."] * 150))
    button = reader.find("#marks button")
    assert len(reader.texts("#marks i")) == 3
    assert "lid broke" in button.accessible_name
    assert "Orc went down" in button.accessible_name
    visited = []
    for _ in range(4):
        button.click()
        visited.append(reader.entry)
    assert visited == [10, 13, 14, 10]


def test_a_chosen_sheet_leads_and_keeps_the_focus(reader, skirmish):
    reader.find("#roster li:last-child button").send_keys(Keys.ENTER)
    reader.press(Keys.RIGHT)
    assert reader.texts(".sheet bdi") == ["Lurker", "Orc", "Meg"]
    assert "Lurker" in reader.browser.switch_to.active_element.accessible_name


@in_chromium
@pytest.mark.parametrize("system", SYSTEMS)
def test_it_draws_what_the_program_worked_out(reader, new_fight, system):
    fight = new_fight(system=system)
    list(play_randomly(fight, seed=2, commands=120))
    reader.open(fight)
    for position in range(len(fight.timeline), 0, -9):
        state = fight.timeline.state(position)
        number = fight.timeline.entry(position).number
        reader.run(f"document.querySelector('[data-number=\"{number}\"]').click()")
        everyone = list(state.in_order())
        assert reader.texts("#roster .name") == [who.name for who in everyone]
        headlines = [fight.system.headline(who.sheet) for who in everyone]
        assert reader.texts("#roster .headline") == headlines
        if state.active:
            active = state.combatants[state.active]
            rows = fight.system.panel(state, active, None, fight.system.panel_width)
            assert reader.text("#roster [aria-current] .name") == active.name
            assert set(map(plain, rows)) <= set(reader.texts(".sheet p"))


def test_a_long_log_is_shown_a_part_at_a_time(reader, new_fight, monkeypatch):
    monkeypatch.setattr(prose, "_ENTRIES_IN_A_LIST", 10)
    reader.open(new_fight(*(f"log Line {number}." for number in range(35))))
    assert not reader.find("[data-number='35']").is_displayed()
    reader.find("#later").click()
    assert reader.entry == 21
    assert reader.find("[data-number='35']").is_displayed()
    reader.find("#earlier").click()
    assert reader.entry == 10


def test_a_fight_with_no_entries(reader, new_fight):
    reader.open(new_fight())
    reader.type("n ")
    assert "Nothing has happened yet." in reader.find("main").text


@in_chromium
def test_without_javascript_the_log_and_the_recap_can_be_read(reader, new_fight):
    switch = partial(
        reader.browser.execute_cdp_cmd, "Emulation.setScriptExecutionDisabled"
    )
    switch({"value": True})
    try:
        reader.open(new_fight(*SKIRMISH), player=True)
        text = reader.find("main").text
        assert not reader.find("#controls").is_displayed()
    finally:
        switch({"value": False})
    for words in ("Meg hits Orc", "The dust settles.", "Orc went down", "lid broke"):
        assert words in text


@in_chromium
def test_a_screen_reader_finds_landmarks_names_and_a_live_region(reader, skirmish):
    tree = reader.browser.execute_cdp_cmd("Accessibility.getFullAXTree", {})["nodes"]
    heard = {
        (node["role"]["value"], node["name"]["value"])
        for node in tree
        if not node["ignored"] and "name" in node
    }
    regions = {name.capitalize() for role, name in heard if role == "region"}
    assert regions >= {"Replay controls", "Initiative", "Sheets", "Log", "Recap"}
    assert {"banner", "main", "navigation"} <= {role for role, _ in heard}
    for role in ("button", "slider", "combobox", "link", "image"):
        assert (role, "") not in heard
    assert not any("■" in name for _, name in heard)
    assert reader.find("#said").aria_role == "status"


@in_chromium
def test_tab_reaches_every_control_and_shows_where_it_is(reader, skirmish):
    reached = set()
    for _ in range(24):
        reader.press(Keys.TAB)
        focused = reader.browser.switch_to.active_element
        if focused.tag_name != "body":
            assert focused.value_of_css_property("outline-style") == "solid"
            reached.add(focused.accessible_name)
    assert reached >= {"Copy link", "Timeline of health", "Play", "Next fall", "End"}
    reader.press("?")
    assert reader.find("#keys").is_displayed()
    reader.press(Keys.ESCAPE)
    assert not reader.find("#keys").is_displayed()


@in_chromium
def test_nothing_moves_for_one_who_asks_for_less_motion(reader, skirmish):
    moving = "return getComputedStyle(document.querySelector('.changed')).animationName"
    reader.press(Keys.RIGHT)
    assert reader.run(moving) == "none"
    pose_as(reader.browser, motion="no-preference")
    assert reader.run(moving) != "none"


@in_chromium
@pytest.mark.parametrize("system", SYSTEMS)
def test_it_fits_and_is_legible_at_any_size(reader, example, system):
    with Fight(example(system)) as fight:
        play_out(fight, rounds=3)
        reader.open(fight)
    reader.press("c")
    grounds = set()
    for size in (DESKTOP, PHONE, (320, 568), (844, 390)):
        for scheme in ("light", "dark"):
            pose_as(reader.browser, size, scheme)
            assert reader.run("return document.documentElement.scrollWidth") <= size[0]
            assert reader.run(LEAST_CONTRAST) >= 4.5
            grounds.add(reader.find("body").value_of_css_property("background-color"))
    assert len(grounds) == 2


def test_names_stay_text(reader, new_fight):
    pose_as(reader.browser, PHONE)
    fight = hostile_fight(new_fight)
    reader.open(fight)
    reader.press(Keys.END)
    assert reader.browser.title == fight.title
    for text in HOSTILE[:-1]:
        for part in ("#roster .name", "#roster .tag", ".sheet p", "#log", "#story"):
            assert text in reader.text(part)
    assert reader.texts("img, main a:not(#to-replay), main script") == []
    assert reader.run("return document.documentElement.scrollWidth") <= PHONE[0]


@in_chromium
def test_the_policy_stops_a_script_that_got_in(reader, skirmish):
    page = reader.path.read_text(encoding="ascii")
    intruder = "<script>document.title = 'taken'</script></body>"
    reader.path.write_text(page.replace("</body>", intruder), encoding="ascii")
    reader.visit(reader.path.as_uri())
    assert reader.browser.title == skirmish.title
    (complaint,) = reader.complaints()
    assert "Content Security Policy" in complaint


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *words):
        pass


@pytest.fixture(params=["file", "http"])
def address(request, reader):
    if request.param == "file":
        yield reader.path.as_uri()
        return
    handler = partial(Quiet, directory=reader.path.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/page.html"
        server.shutdown()


def test_a_shared_page_follows_unless_the_reader_steps_back(reader, new_fight, address):
    fight = new_fight()
    with closing(FeedWriter(fight.path, reader.path)) as writer:

        def play(*commands):
            for command in commands:
                fight.do(command)
            writer.update()

        reader.visit(address)
        play(*SKIRMISH)
        eventually(lambda: "The dust settles." in reader.text("#said"))
        held = reader.click("Previous entry")
        play("say A horn sounds.")
        eventually(lambda: "A horn sounds." in reader.text("#log"))
        assert reader.entry == held
        focused = reader.browser.switch_to.active_element
        assert focused.accessible_name == "Previous entry"
        reader.find("#last").click()
        play("undo", "damage Meg 5")
        eventually(lambda: "HP 15/20" in reader.text("#roster"))
        assert "horn" not in reader.text("main")

    reader.path.unlink()
    eventually(lambda: "Out of reach" in reader.text("#news"))
    reader.press(Keys.LEFT)
    following = new_fight(
        "add Zed hp=3", "add Bo hp=3", "start", "say Dawn.", name="camp"
    )
    FeedWriter(following.path, reader.path).close()
    eventually(lambda: reader.text("#said") == "Dawn.")
    assert (reader.text("h1"), reader.text("#news")) == ("camp", "Live")
    assert all("Failed to load" in complaint for complaint in reader.complaints())


@pytest.fixture
def live(reader, new_fight):
    """A shared fight, open from the disk. Gives a function that plays on and waits."""
    rounds = [(f"say Horn {number}.", "next", "next") for number in range(12)]
    fight = new_fight(
        *SKIRMISH[:5],
        "add Rat hp=9 init=1",
        "start",
        "damage Rat 1",
        "damage Rat 1",
        "damage Rat 9",
        *["say Hush."] * 5,
        *(command for each in rounds for command in each),
    )
    edition = partial(reader.run, "return document.documentElement.dataset.shared")
    with closing(FeedWriter(fight.path, reader.path)) as writer:

        def play(*commands):
            before = edition()
            for command in commands:
                fight.do(command)
            writer.update()
            eventually(lambda: edition() != before)

        play.writer = writer
        reader.visit(reader.path.as_uri())
        yield play


def test_a_live_reader_stays_on_the_same_entry_through_corrections(reader, live):
    def seen():
        script = """
        const entry = document.querySelector("#log [aria-current]");
        const top = Math.round(entry.getBoundingClientRect().top);
        return [entry.previousElementSibling.textContent, entry.textContent, top];
        """
        return reader.run(script)

    reader.press(*[Keys.LEFT] * 16)
    horn, words, top = seen()
    assert (horn, words) == ("Horn 6.", "Orc is up.")
    for correction in ("void 12", "insert 14 say Hark.", "hide Rat", "undo"):
        live(correction)
        assert seen() == [horn, words, pytest.approx(top, abs=1)]
    reader.browser.refresh()
    assert seen()[:2] == [horn, words]


def test_only_latest_makes_a_live_reader_follow_again(reader, live):
    held = reader.press(Keys.LEFT)
    live("undo")
    live("say Dusk.", "say Night.")
    assert reader.entry == held
    reader.find("#last").click()
    live("say Dawn.")
    assert reader.text("#said") == "Dawn."


def test_a_link_to_a_shared_page_outlasts_a_correction(reader, live):
    reader.press(*[Keys.LEFT] * 5)
    link = reader.copy_link()
    live("void 12", "void 13")
    reader.visit(link)
    assert reader.text("#said") == "Horn 10."


def test_the_page_says_that_sharing_has_stopped(reader, live):
    assert reader.text("#news") == "Live"
    live.writer.run(ticks=())
    eventually(lambda: reader.text("#news") == "Sharing has stopped")


def test_the_page_notices_that_its_writer_was_killed(reader, live):
    page = reader.path.read_bytes()
    reader.path.write_bytes(re.sub(rb'written="\d+"', b'written="1"', page))
    reader.browser.refresh()
    eventually(lambda: reader.text("#news") == "Sharing seems to have stopped")
    live("say Back again.")
    eventually(lambda: reader.text("#news") == "Live")
