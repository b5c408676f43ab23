"""`python -m scripts.page_picture` makes the manual's picture of the replay page."""

import base64
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from selenium.webdriver import ActionChains

from scripts.browser import DESKTOP, pose_as, start_browser
from scripts.examples import EXAMPLES, build
from tracker.core.errors import Refusal
from tracker.core.sides import winner
from tracker.fight import Fight
from tracker.fight.rows import likely_target
from tracker.reports.page.document import Page

PICTURE = Path(__file__).parent.parent / "docs" / "replay-page.webp"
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


def _picture_of(page: Path) -> bytes:
    width, height = DESKTOP
    whole = {"x": 0, "y": 0, "width": width, "height": height, "scale": 1}
    with start_browser() as browser:
        pose_as(browser, DESKTOP, "dark")
        browser.get(page.as_uri())
        ActionChains(browser).send_keys("dx").perform()
        shot = browser.execute_cdp_cmd(
            "Page.captureScreenshot", {"format": "webp", "quality": 75, "clip": whole}
        )
    return base64.b64decode(shot["data"])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for kind in ("DATA", "CONFIG", "STATE"):
            os.environ[f"XDG_{kind}_HOME"] = folder
        page = Path(folder, "page.html")
        with Fight(build(EXAMPLES / "overpass-ambush.txt", Path(folder))) as fight:
            play_out(fight)
            page.write_text(Page(fight, for_players=False).html(), encoding="ascii")
        PICTURE.write_bytes(_picture_of(page))


if __name__ == "__main__":
    main()
