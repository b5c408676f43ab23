"""The replay page, used in a real Chromium."""

import time
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from scripts.browser import DESKTOP, PHONE, is_installed, pose_as, start_browser
from scripts.page_picture import play_out
from tests.support.pages import HOSTILE, SKIRMISH, hostile_fight, page_of
from tests.support.random_play import SYSTEMS, play_randomly
from tests.support.terminal import eventually, need, unix_only
from tracker.core.text import plain
from tracker.fight import Fight
from tracker.fight.rows import titled
from tracker.reports.page import prose
from tracker.table.feed import FeedWriter

pytestmark = unix_only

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


class Reader:
    def __init__(self, browser, folder):
        self.browser = browser
        self.run = browser.execute_script
        self.path = folder / "page.html"

    def visit(self, address):
        self.browser.get("about:blank")
        self.browser.get(address)

    def open(self, fight, *, player=False, at=""):
        self.path.write_text(page_of(fight, player=player), encoding="ascii")
        self.visit(self.path.as_uri() + at)

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])]"
        return self.run(f"{script}.map((node) => node.textContent)", selector)

    def text(self, selector):
        return " ".join(self.texts(selector))

    def click(self, name):
        self.find(f'button[aria-label="{name}"]').click()
        return self.entry

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()
        return self.entry

    @property
    def entry(self):
        script = "return document.querySelector('#log [aria-current]').dataset.number"
        return int(self.run(script))

    def complaints(self):
        return [row["message"] for row in self.browser.get_log("browser")]


@pytest.fixture(scope="module")
def browser():
    need("Debian's chromium and chromium-driver", is_installed())
    with start_browser() as started:
        yield started


@pytest.fixture
def reader(browser, tmp_path):
    pose_as(browser)
    reader = Reader(browser, tmp_path)
    yield reader
    browser.get("about:blank")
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
        "Round 2: Orc went down": 14,
        "Next broken armor": 10,
    }
    assert {name: reader.click(name) for name in stops} == stops
    assert "lid" in reader.text(".sheet .changed")
    assert "destroyed" in reader.text(".sheet .changed")


def test_the_timeline_and_the_log_are_ways_to_a_moment(reader, skirmish):
    timeline = reader.find("#place")
    timeline.click()
    assert reader.entry == 11
    assert timeline.get_attribute("aria-valuetext") == "Round 1, entry 11 of 15"
    assert reader.text("#strengths") == "party 20 hit points foes 10 hit points "
    assert reader.press(Keys.RIGHT) == 12
    reader.find("#e8").click()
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
    reader.run("navigator.clipboard.writeText = (text) => (window.copied = text)")
    reader.find("#link").click()
    assert reader.run("return window.copied") == f"{reader.path.as_uri()}#e8"
    reader.open(skirmish, at="#e999")
    assert reader.entry == 7


def test_a_chosen_sheet_leads_and_keeps_the_focus(reader, skirmish):
    reader.find("#roster li:last-child button").send_keys(Keys.ENTER)
    reader.press(Keys.RIGHT)
    assert reader.texts(".sheet bdi") == ["Lurker", "Orc", "Meg"]
    assert "Lurker" in reader.browser.switch_to.active_element.accessible_name


@pytest.mark.parametrize("system", SYSTEMS)
def test_it_draws_what_the_program_worked_out(reader, new_fight, system):
    fight = new_fight(system=system)
    list(play_randomly(fight, seed=2, commands=120))
    reader.open(fight)
    for position in range(len(fight.timeline), 0, -9):
        state = fight.timeline.state(position)
        number = fight.timeline.entry(position).number
        reader.run(f"document.getElementById('e{number}').click()")
        everyone = list(state.in_order())
        assert reader.texts("#roster .name") == [titled(who) for who in everyone]
        headlines = [fight.system.headline(who.sheet) for who in everyone]
        assert reader.texts("#roster .headline") == headlines
        if state.active:
            active = state.combatants[state.active]
            rows = fight.system.panel(state, active, None, 30)
            assert reader.text("#roster [aria-current] .name") == titled(active)
            assert set(map(plain, rows)) <= set(reader.texts(".sheet p"))


def test_a_long_log_is_shown_a_part_at_a_time(reader, new_fight, monkeypatch):
    monkeypatch.setattr(prose, "_ENTRIES_IN_A_LIST", 10)
    reader.open(new_fight(*(f"log Line {number}." for number in range(35))))
    assert not reader.find("#e35").is_displayed()
    reader.find("#later").click()
    assert reader.entry == 21
    assert reader.find("#e35").is_displayed()
    reader.find("#earlier").click()
    assert reader.entry == 10


def test_a_fight_with_no_entries(reader, new_fight):
    reader.open(new_fight())
    ActionChains(reader.browser).send_keys("n ").perform()
    assert "Nothing has happened yet." in reader.find("main").text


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


def test_nothing_moves_for_one_who_asks_for_less_motion(reader, skirmish):
    moving = "return getComputedStyle(document.querySelector('.changed')).animationName"
    reader.press(Keys.RIGHT)
    assert reader.run(moving) == "none"
    pose_as(reader.browser, motion="no-preference")
    assert reader.run(moving) != "none"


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
    assert reader.texts("img, main a, main script") == []
    assert reader.run("return document.documentElement.scrollWidth") == PHONE[0]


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
    following = new_fight("add Zed hp=3", "add Bo hp=3", "say Dawn.", name="camp")
    FeedWriter(following.path, reader.path).close()
    eventually(lambda: reader.text("#said") == "Dawn.")
    assert (reader.text("h1"), reader.text("#news")) == ("camp", "Live")
    assert all("Failed to load" in complaint for complaint in reader.complaints())
