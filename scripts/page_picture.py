"""`python -m scripts.page_picture` makes the manual's pictures of the web pages."""

import base64
import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By

from scripts.browser import DESKTOP, PHONE, Browser, pose_as, start_browser
from scripts.examples import EXAMPLES, build
from tracker.core.errors import Refusal
from tracker.core.sides import winner
from tracker.fight import Fight, Session
from tracker.fight.rows import likely_target
from tracker.hosting.invitations import invite
from tracker.reports.page.document import Page

DOCS = Path(__file__).parent.parent / "docs"
_MOST_ROUNDS = 14


def play_out(fight: Fight, rounds: int = _MOST_ROUNDS) -> None:
    """Everyone attacks in turn, until one side has won."""
    fight.do("start")
    while fight.state.round <= rounds:
        attacker = fight.state.active or ""
        with suppress(Refusal):
            fight.do(f"attack {attacker} {likely_target(fight.state, attacker)}")
        if winner(fight.state):
            return
        fight.do("next")


def _keep_picture(browser: Browser, name: str) -> None:
    shot = browser.execute_cdp_cmd(
        "Page.captureScreenshot", {"format": "webp", "quality": 75}
    )
    (DOCS / f"{name}.webp").write_bytes(base64.b64decode(shot["data"]))


def _picture_the_replay(browser: Browser, fight: Fight) -> None:
    play_out(fight)
    page = fight.path.with_suffix(".html")
    page.write_text(Page(fight, for_players=False).html(), encoding="ascii")
    pose_as(browser, DESKTOP, "dark")
    browser.get(page.as_uri())
    ActionChains(browser).send_keys("dx").perform()
    _keep_picture(browser, "replay-page")


def _picture_a_seat(browser: Browser, fight: Fight) -> None:
    for command in ("set meg player=ann", "start"):
        fight.do(command)
    while fight.state.active != "meg":
        fight.do("next")
    gm = Session(fight)
    host = [sys.executable, "-m", "tracker", "host", str(fight.path)]
    anywhere = ["--listen=127.0.0.1:0", "--web=127.0.0.1:0"]
    with subprocess.Popen([*host, *anywhere], stdout=subprocess.PIPE) as hosting:
        try:
            told = (re.search(rb"http://\S+", row) for row in hosting.stdout or ())
            site = next(filter(None, told))[0].decode()
            browser.implicitly_wait(60)
            browser.get(f"{site}/#{invite('ann').link_secret}")
            for scheme, command, shown in (
                ("light", "attack meg toll", "to hit"),
                ("dark", "attack m1 meg hit=19 dmg=5 soak=1", "picks"),
            ):
                pose_as(browser, PHONE, scheme)
                gm.begin(command)
                browser.find_element(By.XPATH, f"//h2[contains(., '{shown}')]")
                _keep_picture(browser, f"seat-{scheme}")
                gm.roll_the_rest()
        finally:
            hosting.terminate()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("DATA", "CONFIG", "STATE"):
            os.environ[f"XDG_{kind}_HOME"] = folder
        for picture in (_picture_the_replay, _picture_a_seat):
            place = Path(tempfile.mkdtemp(dir=folder))
            save = build(EXAMPLES / "overpass-ambush.txt", place)
            with start_browser() as browser, Fight(save) as fight:
                picture(browser, fight)


if __name__ == "__main__":
    main()
