"""Measures the replay page."""

import time
from statistics import median

from scripts.browser import is_installed, pose_as, start_browser
from tests.bench.table import row
from tracker.fight import Fight
from tracker.reports.page.document import Page

_AFTER_A_PAINT = "requestAnimationFrame(() => setTimeout(arguments[0]))"


def export(save):
    """The GM's page, which is the larger."""
    page = save.with_suffix(".html")
    with Fight(save, writable=False) as fight:
        page.write_text(Page(fight, for_players=False).html(), encoding="ascii")
    return page


def opening_time(page, times=5):
    """From asking for the file until its first moment is painted."""
    seconds = []
    with start_browser() as browser:
        pose_as(browser)
        for _ in range(times):
            browser.get("about:blank")
            began = time.perf_counter()
            browser.get(page.as_uri())
            browser.execute_async_script(_AFTER_A_PAINT)
            seconds.append(time.perf_counter() - began)
            assert browser.find_element("id", "turn").text
    return median(seconds)


def page_rows(short, long):
    row(
        "The replay page of 300 entries", export(short).stat().st_size / 1e3, " KB", 300
    )
    if is_installed():
        row("Opening the page of 10,000 entries", opening_time(export(long)), " s", 2)
    else:
        print("| Opening the page of 10,000 entries | needs Chromium | ≤ 2 s | |")
