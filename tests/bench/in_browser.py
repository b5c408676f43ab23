"""Measures the replay page."""

import time
from statistics import median

from scripts.browser import is_installed, pose_as, start_browser
from tests.bench import on_screen
from tests.bench.rows import KEY_MS
from tests.bench.table import row, time_row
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


def slowest_key_while_sharing(save):
    shared = save.with_name("shared.html")
    keys = on_screen.session(save, options=("--share", shared)).keys
    return max(press.seconds for press in keys.values())


def page_rows(fights):
    size = export(fights.short).stat().st_size
    row("The replay page of 300 entries", size / 1e3, " KB", 300)
    opening = "Opening the page of 10,000 entries"
    if is_installed():
        row(opening, opening_time(export(fights.long)), " s", 2)
    else:
        print(f"| {opening} | needs Chromium | ≤ 2 s | |")
    slowest = slowest_key_while_sharing(fights.copy(fights.short))
    time_row("The worst key while a page is shared", slowest, limit_ms=KEY_MS)
