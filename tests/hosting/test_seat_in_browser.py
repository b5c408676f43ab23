"""A seat in Chromium and Firefox at a phone's size, against the real host."""

import pytest
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

from scripts.browser import BROWSERS, PHONE, pose_as
from tests.support.browsers import Visitor, running
from tests.support.random_play import SYSTEMS
from tests.support.terminal import eventually, unix_only
from tracker.fight import Session
from tracker.hosting.invitations import revoke
from tracker.hosting.table import bring_table_to

pytestmark = unix_only

# As after a phone's sleep, the socket looks open, but the clock is far on.
SLEEP = """
const [now, Socket] = [window.Date.now, window.WebSocket];
let slept = 0;
window.Date.now = () => now() + (window.woke ? slept : (slept += 60000));
window.WebSocket = function (address) {
  window.woke = true;
  return new Socket(address);
};
window.WebSocket.OPEN = Socket.OPEN;
"""


class Phone(Visitor):
    def reads(self, words, selector="body"):
        eventually(lambda: words in self.text(selector), patience=60)

    def button(self, words):
        """Waits for the button that has these words, or begins with them."""
        path = f"//button[not(@disabled)][bdi='{words}']"

        def found():
            try:
                shown = self.browser.find_elements(By.XPATH, path)
                self._found = next((x for x in shown if x.is_displayed()), None)
            except StaleElementReferenceException:
                return None
            return self._found

        eventually(found, patience=60)
        return self._found

    def tap(self, *buttons):
        for words in buttons:
            self.button(words).click()


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    with running(request.param) as browser:
        pose_as(browser, PHONE)
        yield browser


@pytest.fixture
def phone(browser):
    phone = Phone(browser)
    phone.complaints()
    yield phone
    phone.leave()


def log_of(fight):
    return " ".join(fight.do("history 99").text)


def test_a_round_in_each_game_beside_a_seat_on_ssh(table, phone, new_fight):
    """The page follows the table from each fight into the next."""
    table.host_with_page()
    phone.visit(table.link("ann"))
    phone.reads("You are seated")
    assert "#" not in phone.browser.current_url
    for system in SYSTEMS:
        health = "out_at=90" if system == "five-by-five" else "hp=90"
        fight = new_fight(
            f"add Meg side=party player=ann init=15 {health}",
            f"add Zed side=party player=bob init=10 {health}",
            f"add Orc init=5 {health}",
            "start",
            system=system,
            name=f"next-{system}",
        )
        bring_table_to(fight.path)
        phone.reads(fight.title, "h1")
        assert phone.browser.title == f"Your turn! {fight.title}"
        phone.tap("Attack", "Orc", "Roll the rest")
        phone.button("End turn")
        assert phone.sees("#choices summary")
        phone.tap("End turn")
        phone.reads("Zed is up")
        said = "<img src=x onerror=alert(1)>"
        done = table.ssh("bob", input=f"attack zed orc\nsay {said}\nnext\n")
        assert done.returncode == 0
        phone.reads("Orc is up")
        fight.do("attack orc meg")
        fight.do("next")
        phone.reads("Round 2", "#turn")
        assert said in phone.text("#scroller") and not phone.texts("img")
        assert "by ann: Meg" in log_of(fight) and "by bob: Zed" in log_of(fight)
    assert phone.run("return document.documentElement.scrollWidth") <= PHONE[0]
    assert phone.run("return performance.getEntriesByType('resource').length") == 0
    assert phone.complaints() == []


def test_a_question_outlasts_a_race_a_killed_host_and_a_sleep(table, phone, ambush):
    ambush.do("set orc hp=90")
    table.host_with_page(ambush.path)
    phone.visit(table.link("ann"))
    phone.tap("Attack", "Orc")
    ambush.refresh()
    gm = Session(ambush)

    # The second tap of a double tap lands where the next question's 2 is.
    face = phone.button("17")
    assert face.find_element(By.XPATH, "..").accessible_name == "The face of your d20"
    ActionChains(phone.browser, duration=0).double_click(face).perform()
    phone.reads("Meg rolls damage", "#call")
    table.process.kill()
    phone.reads("Out of touch", "#status")
    table.host_with_page()
    eventually(lambda: not phone.text("#status"), patience=60)

    phone.run(SLEEP)
    eventually(lambda: phone.run("return window.woke") and not phone.text("#status"))

    phone.button("1")
    phone.find("#asking").send_keys(Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER)
    phone.reads("Meg hits Orc: 17+2", "#scroller")
    assert ambush.refresh() and ambush.state.combatants["orc"].sheet.health[0] == 87

    # The GM answers first, and the player's prompt moves on to the next blow.
    gm.begin("attack orc meg hit=19 dmg=5")
    phone.reads("Your roll!", "#call")
    gm.answer("4")
    phone.button("End turn")

    phone.browser.refresh()
    phone.button("End turn")
    revoke("ann")
    phone.reads("ended or replaced", "#status")
    assert "Meg" not in phone.text("body > :not(script)")
