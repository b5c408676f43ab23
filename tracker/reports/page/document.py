"""The page put together: one file, with its style, its script and its data."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files
from string import Template

from tracker.fight import Fight
from tracker.fight.player_filter import PlayerFilter
from tracker.reports.page.data import replay_data
from tracker.reports.page.markup import literal
from tracker.reports.page.prose import log_html, recap_html
from tracker.reports.page.steps import Recorder
from tracker.reports.recap import recap_of

_SCRIPTS = (
    "replay.js",
    "board.js",
    "timeline.js",
    "place.js",
    "log.js",
    "follow.js",
    "main.js",
)
_REFRESH_WITHOUT_SCRIPT = (
    '<noscript><meta http-equiv="refresh" content="15"></noscript>'
)
_NEWS = re.compile(rb'(<span id="news"[^>]*>)[^<]*')


@cache
def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="ascii")


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _policy(code: dict[str, str], *, shared: bool) -> str:
    """Only our own script and style run, and a shared page may only read its origin."""
    allowed = {name: f"'sha256-{_digest(source)}'" for name, source in code.items()}
    rules = [
        "default-src 'none'",
        f"script-src {allowed['early']} {allowed['script']}",
        f"style-src {allowed['style']}",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
    ]
    if shared:
        rules += ["connect-src 'self'", "frame-src file:"]
    return "; ".join(rules)


def with_news(page: bytes, news: str) -> bytes:
    """A finished page with other news in its heading, such as "Live"."""
    return _NEWS.sub(lambda found: found[1] + literal(news).encode(), page, count=1)


class Page:
    """The page of one fight. Asked again, it works out only the new entries."""

    def __init__(self, fight: Fight, *, for_players: bool) -> None:
        self._fight = fight
        self._for_players = for_players
        self._recorder = Recorder(fight.system, fight.timeline, for_players=for_players)

    def html(self, *, shared: bool = False, news: str = "") -> str:
        """All ASCII, so that no console or web server can misread its encoding."""
        system = self._fight.system
        timeline = self._fight.timeline
        player = PlayerFilter(system, timeline) if self._for_players else None
        steps = self._recorder.steps()
        fight = {
            "title": literal(self._fight.title),
            "game": literal(system.title),
            "log": log_html(steps),
            "recap": recap_html(recap_of(system, timeline, player)),
            "data": replay_data(system, steps, for_players=self._for_players),
        }
        code = {
            "early": _asset("early.js"),
            "script": "\n".join(map(_asset, _SCRIPTS)),
            "style": _asset("page.css"),
        }
        # By this a shared page tells whether the fight has moved on.
        edition = _digest("".join(fight.values()))
        page = Template(_asset("page.html")).substitute(
            fight | code,
            shared=f' data-shared="{edition}"' if shared else "",
            refresh=_REFRESH_WITHOUT_SCRIPT if shared else "",
            policy=_policy(code, shared=shared),
            audience="Players' view" if player else "GM's view, with secrets",
            news=literal(news),
        )
        return page.encode("ascii", "xmlcharrefreplace").decode("ascii")
